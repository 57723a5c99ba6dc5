#pragma once

#include "client/core/transfer/file_records.h"
#include "client/core/transfer/file_task.h"

namespace sotto::core {

/// Gives a server that was restored from a backup the user's files that it lacks. They go from the sealed
/// copies, under their own ids, so the messages that name them stay right.
class Reuploads : public QObject {
    Q_OBJECT

public:
    using Tx = store::Transaction<store::AttachmentStore, store::MessageStore>;

    Reuploads(const Context& context, Session& session, ServerFiles& server);

    bool isIdle() const { return !m_listing && !m_thread; }

Q_SIGNALS:
    void lost(const sotto::core::ListedFile& upload);
    void moved();
    void idle();

private:
    void begin();
    Result<> compare(const std::vector<ServerFile>& listed);
    void next();
    void start(const Attachment& attachment);
    void conclude(const Attachment& attachment, const Result<>& outcome);
    void postpone();

    const Context& m_context;
    Session& m_session;
    ServerFiles& m_server;
    bool m_listing = false;
    bool m_hasUploaded = false;
    /// The rows of the files that are still to go. The newest, which the fewest have fetched, goes first.
    std::vector<qint64> m_lacking;
    std::unique_ptr<FileTaskThread> m_thread;
    QTimer m_retry;
};

} // namespace sotto::core
