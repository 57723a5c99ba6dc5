#pragma once

#include "client/core/model/file_places.h"
#include "client/core/model/transfer.h"
#include "client/store/transaction.h"

#include <QObject>

namespace sotto::core {

class Changes;
class Composer;
class Session;
struct Context;

/// Sends, keeps and saves files. Each transfer has a thread and a connection of its own, so chat never waits,
/// and goes on from where it was after a cut link. Uploads also go on by themselves after a restart.
class Files : public QObject {
    Q_OBJECT

public:
    using Tx = store::Transaction<>;

    Files(const Context& context, Session& session, Composer& composer, Changes& changes);
    ~Files() override;

    /// Works offline. The message is posted when the upload is done. A small file, or a picture that is
    /// cleaned, is copied at once; any other must stay as it is until then. Fails with FileUnreadable,
    /// FileChanged, the reason why nothing can be sent to `to`, or Uncleanable for a picture whose metadata
    /// cannot be removed.
    Result<TransferId> send(const QString& to, const QString& path, Metadata metadata = Metadata::Remove,
                            const FileRemarks& remarks = {});
    /// The same for pasted content, which never reaches the disk unsealed.
    Result<TransferId> sendBytes(const QString& to, const QString& name, const QByteArray& content,
                                 const FileRemarks& remarks = {});
    /// Sends the file of the message with this Entry::id again, as an upload of the user's that outlives the
    /// original. It is fetched first if need be, and a picture is cleaned as any other.
    void forward(const QString& message, const QString& to, Metadata metadata,
                 const Callback<TransferId>& done);
    /// The unfinished upload to `to` of the file that is at `path` now.
    std::optional<TransferId> findUpload(const QString& to, const QString& path) const;

    /// Saves the file of the message with this Entry::id in `folder`, under a safe name that was free.
    /// Fails with UnknownMessage or NotAFile.
    Result<TransferId> save(const QString& message, const QString& folder);
    /// The checked content of a small file, as for a preview. It is no transfer, and waits while the server
    /// cannot be reached. Fails with UnknownFile, FileDamaged, or FileTooLarge above SmallFileSize or, if it
    /// is kept, LargestShownFile.
    void fetch(const QString& message, Callback<QByteArray> done);
    /// The profile holds all of that message's file, so saving it needs no server.
    bool isKept(const QString& message) const;

    /// The unfinished ones, oldest first.
    QList<Transfer> transfers() const;
    /// Goes on with one that stopped. An upload whose file has changed starts over with the new content.
    Result<> resume(TransferId id);
    /// Removes all that it left, here and on the server.
    Result<> cancel(TransferId id);

    /// Of the message with this Entry::id. Works offline, with the retention that the last login gave.
    Result<FileStatus> status(const QString& message) const;
    /// The same for an entry that is at hand. Empty unless it has a file.
    FileStatus status(const Entry& entry) const;
    Result<LocalUsage> localUsage() const;
    /// Fails with Disconnected while offline.
    void serverUsage(Callback<ServerUsage> done);
    /// Deletes uploads of the user's from the server, by ListedFile::file. Their messages stay, and so do the
    /// copies that devices keep. Works offline; a later serverUsage() no longer lists them.
    Result<> freeUploads(const QStringList& files);
    /// Removes this device's copies, by Entry::id. One that is FileStatus::gone cannot be had again.
    Result<> dropCopies(const QStringList& messages);
    /// Reads every copy, and gives those that were damaged. They are fetched again.
    Result<QList<ListedFile>> checkCopies();

    /// The largest file that this device fetches by itself, or zero for none. Lowering it drops no copy.
    qint64 fetchLimit() const;
    Result<> setFetchLimit(qint64 bytes);
    /// For this run. It is InBackground at first.
    void setFetching(Fetching fetching);

    /// No upload or deletion is under way, apart from those that the server holds up. Downloads count
    /// only as Fetching::Awaited says.
    bool isIdle() const;

Q_SIGNALS:
    /// From the event loop: when one is added or changes state, and about ten times a second while it runs.
    void transferChanged(const sotto::core::Transfer& transfer);
    /// The status() of this message has changed, or of any if `message` is empty.
    void statusChanged(const QString& message);
    /// After an upload that leaves less than a fifth of the quota. `warning` is a FileQuotaNear.
    void quotaNear(const sotto::Error& warning);
    /// Files that are to be kept cannot be fetched now, as for DiskFull. They are tried again later.
    void fetchHeldUp(const sotto::Error& cause);
    /// A restored server lacks this upload, and this device cannot put it back.
    void uploadLost(const sotto::core::ListedFile& upload);
    /// Bytes of some file have moved, whether or not it is one of transfers().
    void moved();
    void idle();

private:
    struct Parts;
    std::unique_ptr<Parts> m_parts;
};

} // namespace sotto::core
