#pragma once

#include "client/core/account.h"
#include "client/core/connection.h"
#include "client/core/environment.h"

#include <QElapsedTimer>
#include <QThread>

namespace sotto::core {

/// What an errand that succeeded has to show. Each kind fills in its own fields.
struct Haul {
    crypto::Digest sha256;
    QString path;
    QByteArray content;
};

struct ErrandObserver {
    /// Bytes of the file, about ten times a second while anything moves.
    std::function<void(qint64 done)> progressed;
    /// The errand will try again by itself.
    std::function<void(const Error& cause)> heldUp;
    Callback<Haul> finished;
};

/// One upload or download: the part that keeps a connection of its own logged in. It runs on an ErrandThread
/// and touches no profile.
class Errand : public QObject {
public:
    Errand(const Environment& environment, const Account& account);

protected:
    /// The first call on the errand's thread.
    virtual void begin() = 0;
    /// After each login.
    virtual void proceed() = 0;
    virtual void take(const protocol::Frame& /*frame*/) {}
    /// Some of the connection's backlog has left.
    virtual void refill() {}

    const crypto::Provider& crypto() const { return m_crypto; }
    void connectToServer();
    /// Null unless logged in.
    Connection* connection() const { return m_loggedIn ? m_connection.get() : nullptr; }
    /// `answered` runs only if the connection lasts until the reply.
    void ask(QLatin1StringView op, const QJsonObject& fields, Callback<QJsonObject> answered);

    void report(qint64 done);
    /// Tries again later, on a new connection, if `cause` may pass, and otherwise finishes.
    void stumble(const Error& cause);
    void finish(const Result<Haul>& outcome);

private:
    friend class ErrandThread;

    void retryNow(const protocol::ServerAddress& server);
    void hangUp();

    const crypto::Provider& m_crypto;
    const Network& m_network;
    protocol::ServerAddress m_server;
    QByteArray m_authority;
    QByteArray m_certificate;
    SecretBytes m_signingKey;

    ErrandObserver m_observer;
    Connection::Pointer m_connection;
    bool m_loggedIn = false;
    QTimer m_retry{this};
    int m_failures = 0;
    QTimer m_steady{this};
    QElapsedTimer m_sinceReport;
};

/// Runs one errand, on a thread of its own if its network allows that. The observer is called on the thread
/// that made this object, and may destroy it; that ends the errand, and nothing is called afterwards.
class ErrandThread : QObject {
public:
    ErrandThread(std::unique_ptr<Errand> errand, const ErrandObserver& observer);
    ~ErrandThread() override;

    /// The server can be reached again, perhaps at a new address.
    void retryNow(const protocol::ServerAddress& server);

private:
    QThread m_thread;
    Errand* m_errand;
};

} // namespace sotto::core
