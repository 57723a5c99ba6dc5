#include "client/core/transfer/file_task.h"

#include "client/core/model/back_off.h"
#include "common/protocol/requests.h"

namespace sotto::core {
namespace {

constexpr auto FileTaskConnectPatience = 15s;
constexpr auto FirstFileTaskRetry = 250ms;
constexpr auto LongestFileTaskRetry = 15s;
/// A connection that ends sooner does not reset the back-off.
constexpr auto SteadyFileTask = 3s;
constexpr auto ReportInterval = 100ms;

bool mayPassForTask(ErrorCode code) {
    // UnknownDevice passes when the session has registered this device with a restored server.
    constexpr std::array Passing{ErrorCode::Unreachable, ErrorCode::Disconnected,  ErrorCode::WrongServer,
                                 ErrorCode::RateLimited, ErrorCode::ServerStorage, ErrorCode::UnknownDevice,
                                 ErrorCode::ProxyFailed, ErrorCode::BadProxy,      ErrorCode::NeedsProxy};
    return std::ranges::find(Passing, code) != Passing.end();
}

/// A function that any thread may call to have `handler` run on the thread of `receiver`.
template <typename Argument>
std::function<void(Argument)> relayedTo(QObject* receiver, const std::function<void(Argument)>& handler) {
    return [receiver, handler](Argument argument) {
        QMetaObject::invokeMethod(receiver, [handler, argument] { handler(argument); }, Qt::QueuedConnection);
    };
}

} // namespace

FileTask::FileTask(const Environment& environment, const Account& account)
    : m_crypto(environment.crypto), m_network(environment.network), m_server(account.server),
      m_authority(account.authority), m_certificate(account.certificate),
      m_signingKey(account.signingKey.clone()) {
    m_retry.setSingleShot(true);
    connect(&m_retry, &QTimer::timeout, this, &FileTask::connectToServer);
    m_steady.setSingleShot(true);
    connect(&m_steady, &QTimer::timeout, this, [this] { m_failures = 0; });
}

void FileTask::connectToServer() {
    m_retry.stop();
    m_connection =
        Connection::open(*this, m_network, m_server, {m_authority, m_certificate, m_signingKey.view()},
                         FileTaskConnectPatience);
    connect(m_connection.get(), &Connection::closed, this, &FileTask::stumble);
    connect(m_connection.get(), &Connection::received, this, [this](const protocol::Frame& frame) {
        if (m_loggedIn)
            take(frame);
    });
    connect(m_connection.get(), &Connection::wrote, this, &FileTask::refill);
    connect(m_connection.get(), &Connection::opened, this, [this] {
        ask(protocol::op::Login, {}, [this](const Result<QJsonObject>& reply) {
            if (!reply) {
                stumble(reply.error());
                return;
            }
            m_loggedIn = true;
            m_steady.start(SteadyFileTask);
            proceed();
        });
    });
}

void FileTask::ask(QLatin1StringView op, const QJsonObject& fields, Callback<QJsonObject> answered) {
    m_connection->request(op, fields, [answered = std::move(answered)](const Result<QJsonObject>& reply) {
        if (!reply.is(ErrorCode::Disconnected))
            answered(reply);
    });
}

void FileTask::report(qint64 done) {
    if (m_sinceReport.isValid() && !m_sinceReport.hasExpired(ReportInterval.count()))
        return;
    m_sinceReport.start();
    m_observer.progressed(done);
}

void FileTask::stumble(const Error& cause) {
    if (!mayPassForTask(cause.code)) {
        finish(cause);
        return;
    }
    hangUp();
    m_retry.start(backOff(m_crypto, m_failures++, FirstFileTaskRetry, LongestFileTaskRetry));
    m_sinceReport.invalidate();
    m_observer.heldUp(cause);
}

void FileTask::finish(const Result<FileTaskResult>& outcome) {
    hangUp();
    m_observer.finished(outcome);
}

void FileTask::retryNow(const protocol::ServerAddress& server) {
    m_server = server;
    if (m_retry.isActive() || m_connection) {
        hangUp();
        m_failures = 0;
        connectToServer();
    }
}

void FileTask::hangUp() {
    m_steady.stop();
    m_loggedIn = false;
    if (m_connection)
        m_connection->disconnect(this);
    m_connection.reset();
}

FileTaskThread::FileTaskThread(std::unique_ptr<FileTask> task, const FileTaskObserver& observer)
    : m_task(task.release()) {
    m_task->m_observer = {relayedTo(this, observer.progressed), relayedTo(this, observer.heldUp),
                          relayedTo(this, observer.finished)};
    if (m_task->m_network.isThreadSafe()) {
        m_task->moveToThread(&m_thread);
        connect(&m_thread, &QThread::finished, m_task, &QObject::deleteLater);
        m_thread.setObjectName(u"transfer"_s);
        m_thread.start();
    } else {
        m_task->setParent(this);
    }
    QMetaObject::invokeMethod(m_task, &FileTask::begin, Qt::QueuedConnection);
}

FileTaskThread::~FileTaskThread() {
    m_thread.quit();
    m_thread.wait();
}

void FileTaskThread::retryNow(const protocol::ServerAddress& server) {
    QMetaObject::invokeMethod(
        m_task, [task = m_task, server] { task->retryNow(server); }, Qt::QueuedConnection);
}

} // namespace sotto::core
