#pragma once

#include "client/core/model/account.h"
#include "client/core/model/environment.h"
#include "client/core/net/connection.h"

#include <QElapsedTimer>
#include <QThread>

namespace sotto::core {

/// What a task that succeeded has to show. Each kind fills in its own fields.
struct FileTaskResult {
    crypto::Digest sha256;
    QString path;
    QByteArray content;
};

struct FileTaskObserver {
    /// Bytes of the file, about ten times a second while anything moves.
    std::function<void(qint64 done)> progressed;
    /// The task will try again by itself.
    std::function<void(const Error& cause)> heldUp;
    Callback<FileTaskResult> finished;
};

/// One upload or download: the part that keeps a connection of its own logged in. It runs on an
/// FileTaskThread and touches no profile.
class FileTask : public QObject {
public:
    FileTask(const Environment& environment, const Account& account);

protected:
    /// The first call on the task's thread.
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
    void finish(const Result<FileTaskResult>& outcome);

private:
    friend class FileTaskThread;

    void retryNow(const protocol::ServerAddress& server);
    void hangUp();

    const crypto::Provider& m_crypto;
    const Network& m_network;
    protocol::ServerAddress m_server;
    QByteArray m_authority;
    QByteArray m_certificate;
    SecretBytes m_signingKey;

    FileTaskObserver m_observer;
    Connection::Pointer m_connection;
    bool m_loggedIn = false;
    QTimer m_retry{this};
    int m_failures = 0;
    QTimer m_steady{this};
    QElapsedTimer m_sinceReport;
};

/// Runs one task, on a thread of its own if its network allows that. The observer is called on the thread
/// that made this object, and may destroy it; that ends the task, and nothing is called afterwards.
class FileTaskThread : QObject {
public:
    FileTaskThread(std::unique_ptr<FileTask> task, const FileTaskObserver& observer);
    ~FileTaskThread() override;

    /// The server can be reached again, perhaps at a new address. Connects anew, since what the present
    /// connection has yet to bring may be from before a restore.
    void retryNow(const protocol::ServerAddress& server);

private:
    QThread m_thread;
    FileTask* m_task;
};

} // namespace sotto::core
