#pragma once

#include "client/core/api/types.h"
#include "common/protocol/server_address.h"

#include <QObject>

namespace sotto::core {

class Courier;
class GroupUpkeep;

class Session;
class TeamSync;

/// The connection to the server, and how far mail has come in both directions.
class Connectivity : public QObject {
    Q_OBJECT

public:
    Connectivity(Session& session, Courier& courier, GroupUpkeep& upkeep, TeamSync& team);

    /// Connects, and from then on tries again after each failure.
    void start();
    /// Skips the rest of the wait before the next attempt.
    void retryNow();
    const ConnectionStatus& status() const;
    bool isOnline() const;
    protocol::ServerAddress serverAddress() const;
    /// Stores a new address, as typed, once this profile's own server has answered there.
    void moveTo(const QString& address, std::chrono::milliseconds timeout, Callback<> done);
    /// Answers once the server has made durable all that was sent before.
    void sync(Callback<> done);

    /// All that was waiting on the server when this connection began has been taken in.
    bool isCaughtUp() const;
    /// It is online, all in the outbox has been stored or is held up, and no group waits for an answer of the
    /// server.
    bool isIdle() const;
    /// Why something of that conversation cannot leave now.
    std::optional<Error> holdUp(const QString& conversation) const;

Q_SIGNALS:
    void statusChanged(const sotto::core::ConnectionStatus& status);
    /// Bytes came from the server.
    void heard();
    void caughtUp();
    void idle();

private:
    Session& m_session;
    Courier& m_courier;

    GroupUpkeep& m_upkeep;
    TeamSync& m_team;
};

} // namespace sotto::core
