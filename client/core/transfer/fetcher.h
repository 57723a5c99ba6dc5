#pragma once

#include "client/core/transfer/downloads.h"

namespace sotto::core {

class Changes;

/// Sees to it that the profile has a sound copy of each file that it should keep. It walks the stored
/// attachments, oldest first, at each login and from wherever a new one appears, so it holds no queue.
class Fetcher : public QObject {
    Q_OBJECT

public:
    using Tx = store::Transaction<store::AttachmentStore, store::PeerStore>;

    Fetcher(const Context& context, Session& session, Changes& changes, ServerFiles& server,
            FileRecords& fileRecords, Downloads& downloads);

    void setMode(Fetching mode);
    /// Walks again from the attachment of this row on.
    void revisit(qint64 row = 0);
    bool isIdle() const;

Q_SIGNALS:
    void heldUp(const sotto::Error& cause);
    void idle();

private:
    void noteEntries(const QList<Entry>& entries);
    void stop();
    void step();
    Result<std::optional<Attachment>> findWork();
    bool needsWork(const store::StoredAttachment& record, qint64 limit);
    bool isWelcome(Tx tx, const Attachment& attachment);
    void probe(const Attachment& attachment);
    void download(const Attachment& attachment);
    void handleFailure(const Error& cause);
    void retryBy(WallTime time);

    const Context& m_context;
    Session& m_session;
    ServerFiles& m_server;
    FileRecords& m_fileRecords;
    Downloads& m_downloads;
    AttachmentIndexer m_indexer{m_context};
    Fetching m_mode = Fetching::InBackground;

    QTimer m_step;
    QTimer m_retry;
    /// The last row that the walk has passed. Nothing once it has ended.
    std::optional<qint64> m_cursor;
    /// The sizes of the files that are being fetched or asked for, by row.
    std::map<qint64, qint64> m_running;
    /// The bytes of kept copies that may still be read again after this login.
    qint64 m_checkAllowance = 0;
    /// The people and groups whose files were passed over, and may be welcome once their chat changes.
    QSet<QString> m_unwelcome;
    QSet<ErrorCode> m_reported;
};

} // namespace sotto::core
