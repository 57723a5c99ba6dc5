#pragma once

#include "client/core/transfer/holds.h"

namespace sotto::core {

/// What a file leaves behind, in the profile's folder and on the server, and how that goes again.
class FileRecords : public QObject {
    Q_OBJECT

public:
    using Tx = store::Transaction<store::AttachmentStore>;

    FileRecords(const Context& context, Session& session, Changes& changes, ServerFiles& server);

    QString tagLogPath(const protocol::FileId& file) const;
    /// The copy that an upload is read from, or else its TagLog.
    QString companionPath(const store::StoredUpload& upload) const;
    /// Whether a file that passes through this device anyway leaves a copy.
    bool mayKeep(qint64 size) const;

    // For these three, the files here go with the commit, and the server is told
    // as soon as it can be.
    /// Of an upload that never became a message.
    void discardUpload(Tx tx, const protocol::FileId& file);
    /// A message that names `file` is being erased. `forEveryone` says that the user deleted their own.
    void erase(Tx tx, const protocol::FileId& file, bool forEveryone);
    /// The user's upload has become `entry`.
    void notePosted(Tx tx, const Entry& entry);

    /// Records how the download of an attachment ended.
    void noteOutcome(const Attachment& attachment, const Result<>& outcome);
    Result<> drop(const std::vector<qint64>& rows);
    Result<> free(const std::vector<protocol::FileId>& files);

Q_SIGNALS:
    void statusChanged(const QString& message);
    /// From the event loop. A message that named this file has gone.
    void erased(const sotto::protocol::FileId& file);

private:
    void finishErasing();
    void eraseRecords(Tx tx, const protocol::FileId& file);

    const Context& m_context;
    ServerFiles& m_server;
    Holds m_holds;
};

/// Whether a file that was Missing is still asked for. Each miss makes the wait longer, until there is none.
bool isWorthAskingFor(const store::StoredAttachment& record);

} // namespace sotto::core
