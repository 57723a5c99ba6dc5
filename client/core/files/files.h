#pragma once

#include "client/core/files/transfer.h"

#include <QObject>
#include <QSize>

namespace sotto::core {

class Changes;
class Composer;
class Conversations;
class Session;
struct Context;

/// Sends and saves files. Each transfer has a thread and a connection of its own, so chat never waits, and
/// goes on from where it was after a cut link. Uploads also go on by themselves after a restart.
class Files : public QObject {
    Q_OBJECT

public:
    Files(const Context& context, Session& session, Composer& composer, Conversations& conversations,
          Changes& changes);
    ~Files() override;

    /// Works offline. The message is posted when the upload is done. A small file is copied at once; a larger
    /// one must stay as it is until then. `pixels` overrides the size that an image's header gives.
    /// Fails with FileUnreadable, FileChanged, or the reason why nothing can be sent to `to`.
    Result<TransferId> send(const QString& to, const QString& path, QSize pixels = {});
    /// The same for pasted content, which never reaches the disk unsealed.
    Result<TransferId> sendBytes(const QString& to, const QString& name, const QByteArray& content,
                                 QSize pixels = {});
    /// The unfinished upload to `to` of the file that is at `path` now.
    std::optional<TransferId> findUpload(const QString& to, const QString& path) const;

    /// Saves the file of the message with this Entry::id in `folder`, under a safe name that was free.
    /// Fails with UnknownMessage or NotAFile.
    Result<TransferId> save(const QString& message, const QString& folder);
    /// The checked content of a small file, as for a preview. It is no transfer, and waits while the server
    /// cannot be reached. Fails with FileTooLarge above SmallFileSize, UnknownFile or FileDamaged.
    void fetch(const QString& message, Callback<QByteArray> done);
    /// The profile holds all of that message's file, so saving it needs no server.
    bool isKept(const QString& message) const;

    /// The unfinished ones, oldest first.
    QList<Transfer> transfers() const;
    /// Goes on with one that stopped. An upload whose file has changed starts over with the new content.
    Result<> resume(TransferId id);
    /// Removes all that it left, here and on the server.
    Result<> cancel(TransferId id);

    /// No upload or deletion is under way, apart from those that the server holds up.
    bool isIdle() const;

Q_SIGNALS:
    /// From the event loop: when one is added or changes state, and about ten times a second while it runs.
    void transferChanged(const sotto::core::Transfer& transfer);
    void idle();

private:
    struct Parts;
    std::unique_ptr<Parts> m_parts;
};

} // namespace sotto::core
