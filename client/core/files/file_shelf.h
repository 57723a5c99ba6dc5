#pragma once

#include "client/core/session.h"
#include "client/store/transfer_store.h"

namespace sotto::core {

/// What a file leaves behind, in the profile's folder and on the server, and how that goes again.
class FileShelf : public QObject {
    Q_OBJECT

public:
    FileShelf(const Context& context, Session& session);

    /// Its sealed chunks, end to end, as far as they have come.
    QString copyPath(const protocol::FileId& file) const;
    QString tagLogPath(const protocol::FileId& file) const;
    /// Whichever of the two that upload has.
    QString companionPath(const store::StoredUpload& upload) const {
        return upload.copyHash ? copyPath(upload.file) : tagLogPath(upload.file);
    }

    /// For use inside a transaction. After the commit, its traces here go at once, and the server is told
    /// about one that we uploaded as soon as it can be.
    void discard(const protocol::FileId& file, bool uploaded);
    bool isIdle() const { return m_deleting.isEmpty(); }

Q_SIGNALS:
    void idle();

private:
    void deleteOnServer();

    const Context& m_context;
    Session& m_session;
    QSet<protocol::FileId> m_deleting;
};

} // namespace sotto::core
