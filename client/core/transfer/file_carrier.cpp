#include "client/core/transfer/file_carrier.h"

#include "client/core/transfer/download.h"
#include "client/core/transfer/tag_log.h"
#include "client/core/transfer/upload.h"

#include <QFileInfo>
#include <QTemporaryDir>

namespace sotto::core {

struct FileCarrier::Job {
    Job(FileCarrier& owner, Callback<FileTaskResult> callback)
        : carrier(owner), done(std::move(callback)),
          cause{ErrorCode::Unreachable, owner.m_account.server.toString()} {
        deadline.setSingleShot(true);
        connect(&deadline, &QTimer::timeout, &deadline, [this] { end(Error(cause)); }, Qt::QueuedConnection);
    }

    void run(std::unique_ptr<FileTask> task, qint64 size) {
        const auto progressed = [this, size](qint64 bytes) {
            deadline.start();
            Q_EMIT carrier.progressed(bytes, size);
        };
        const auto heldUp = [this](const Error& error) { cause = error; };
        thread.emplace(std::move(task),
                       FileTaskObserver{progressed, heldUp, [this](const Result<FileTaskResult>& taskResult) {
                                            end(taskResult);
                                        }});
        deadline.start(carrier.m_patience);
    }

    /// From the event loop, like every other outcome.
    void fail(const Error& error) {
        cause = error;
        deadline.start(0);
    }

    void end(const Result<FileTaskResult>& outcome) {
        const Callback<FileTaskResult> callback = std::move(done);
        carrier.m_job.reset();
        callback(outcome);
    }

    FileCarrier& carrier;
    Callback<FileTaskResult> done;
    Error cause;
    QTimer deadline;
    /// Holds an upload's TagLog.
    std::optional<QTemporaryDir> scratch;
    std::optional<FileTaskThread> thread;
};

FileCarrier::FileCarrier(const Environment& environment, const Account& account,
                         std::chrono::milliseconds patience)
    : m_environment(environment), m_account(account), m_patience(patience) {}

FileCarrier::~FileCarrier() = default;

void FileCarrier::upload(const QString& path, Callback<e2ee::FileBody> done) {
    const auto upload = std::make_shared<store::StoredUpload>();
    m_job = std::make_unique<Job>(
        *this, [upload, done = std::move(done)](const Result<FileTaskResult>& taskResult) {
            done(taskResult ? Result<e2ee::FileBody>(toFileBody(*upload, taskResult->sha256))
                            : taskResult.error());
        });
    const auto source = platform::DiskFile::openSource(path);
    const QTemporaryDir& scratch = m_job->scratch.emplace();
    if (!source || !scratch.isValid()) {
        m_job->fail(source ? Error{ErrorCode::Storage, scratch.errorString()} : source.error());
        return;
    }
    const platform::DiskFile::Status status = source->status();
    const QString tags = scratch.filePath(u"tags"_s);
    if (const auto created = TagLog::create(tags, status); !created) {
        m_job->fail(created.error());
        return;
    }
    *upload = {
        .name = QFileInfo(path).fileName(), .path = path, .size = status.size, .modified = status.modified};
    drawFileKey(m_environment.crypto, *upload);
    m_job->run(std::make_unique<Upload>(m_environment, m_account, *upload, tags), status.size);
}

void FileCarrier::download(const e2ee::FileBody& file, const QString& path, Callback<> done) {
    m_job = std::make_unique<Job>(
        *this, [path, done = std::move(done)](const Result<FileTaskResult>& taskResult) {
            QFile saved(taskResult ? taskResult->path : QString());
            if (!taskResult)
                done(taskResult.error());
            else if (QFileInfo(saved) != QFileInfo(path) && !saved.rename(path))
                done(Error{ErrorCode::FileUnwritable, path + ": "_L1 + saved.errorString()});
            else
                done({});
        });
    QFile::remove(path);
    Download::Plan plan{file, QFileInfo(path).absolutePath()};
    plan.file.name = QFileInfo(path).fileName();
    m_job->run(std::make_unique<Download>(m_environment, m_account, std::move(plan)), file.size);
}

} // namespace sotto::core
