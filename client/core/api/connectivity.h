#pragma once

#include "client/core/api/types.h"
#include "common/protocol/server_address.h"

#include <QObject>

namespace sotto::core {

class Courier;
class DailyBackups;
class DirectoryLog;
class GroupUpkeep;
class RoomSync;
class Session;
class TeamDuties;
class TeamSync;
struct Context;

/// The connection to the server, and how far mail has come in both directions.
class Connectivity : public QObject {
    Q_OBJECT

public:
    struct Parts {
        Session& session;
        DirectoryLog& log;
        Courier& courier;
        GroupUpkeep& upkeep;
        TeamSync& team;
        TeamDuties& duties;
        DailyBackups& backups;
        RoomSync& rooms;
    };

    Connectivity(const Context& context, const Parts& parts);

    /// Connects, and from then on tries again after each failure.
    void start();
    /// Skips the rest of the wait before the next attempt.
    void retryNow();
    const ConnectionStatus& status() const;
    bool isOnline() const;
    protocol::ServerAddress serverAddress() const;
    /// Stores a new address, as typed, or a link from `rotate-ca`, once this profile's own server has
    /// answered there.
    void moveTo(const QString& address, std::chrono::milliseconds timeout, const Callback<>& done);
    /// Answers once the server has made durable all that was sent before.
    void sync(Callback<> done);

    /// All that was waiting on the server when this connection began has been taken in.
    bool isCaughtUp() const;
    /// It is online, all in the outbox has been stored or is held up, and no group, room, record or backup
    /// waits for an answer of the server.
    bool isIdle() const;
    /// Why something of that conversation cannot leave now.
    std::optional<Error> holdUp(const QString& conversation) const;

    LogInfo log() const;
    /// After a lie, which the status gives as its cause: takes the server's log as it is now. Call retryNow()
    /// afterwards.
    Result<> forgiveLie();
    /// What has happened to the server or the account and the user has not seen, the oldest first.
    /// Changes::accountChanged() tells of more.
    Result<QList<Error>> notices();
    Result<> dismiss(const Error& notice);

Q_SIGNALS:
    void statusChanged(const sotto::core::ConnectionStatus& status);
    /// Bytes came from the server.
    void heard();
    void caughtUp();
    void idle();

private:
    const Context& m_context;
    Parts m_parts;
    /// On this connection.
    bool m_knowsTeam = false;
};

} // namespace sotto::core
