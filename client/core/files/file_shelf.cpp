#include "client/core/files/file_shelf.h"

#include <QFile>

namespace sotto::core {

FileShelf::FileShelf(const Context& context, Session& session) : m_context(context), m_session(session) {
    connect(&session, &Session::wentOnline, this, &FileShelf::deleteOnServer);
}

QString FileShelf::copyPath(const protocol::FileId& file) const {
    return m_context.folder + "/files/"_L1 + file.toHex();
}

QString FileShelf::tagLogPath(const protocol::FileId& file) const {
    return copyPath(file) + ".tags"_L1;
}

void FileShelf::discard(const protocol::FileId& file, bool uploaded) {
    if (uploaded)
        m_context.profile.transfers().addDeletion(file);
    m_context.profile.database().afterCommit([this, file, uploaded] {
        QFile::remove(copyPath(file));
        QFile::remove(tagLogPath(file));
        if (uploaded)
            QTimer::singleShot(0, this, &FileShelf::deleteOnServer);
    });
}

void FileShelf::deleteOnServer() {
    if (!m_session.isOnline())
        return;
    // Whatever fails here stays in the profile, for the next login.
    const auto files = m_context.profile.read([this]() -> Result<std::vector<protocol::FileId>> {
        return m_context.profile.transfers().deletions();
    });
    for (const protocol::FileId& file : files ? *files : std::vector<protocol::FileId>()) {
        if (m_deleting.contains(file))
            continue;
        m_deleting.insert(file);
        const auto answered = [this, file](const Result<QJsonObject>& reply) {
            if (reply) {
                std::ignore = m_context.profile.write([&]() -> Result<> {
                    m_context.profile.transfers().removeDeletion(file);
                    return {};
                });
            }
            m_deleting.remove(file);
            if (isIdle())
                Q_EMIT idle();
        };
        m_session.request(protocol::op::DeleteFile, {{u"file"_s, file.toHex()}}, answered);
    }
}

} // namespace sotto::core
