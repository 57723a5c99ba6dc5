#include "client/core/api/backups.h"

#include "client/core/api/export.h"
#include "client/core/enrol/backup_file.h"
#include "client/core/enrol/snapshot.h"
#include "client/platform/disk.h"
#include "client/platform/process.h"

#include <QFileInfo>
#include <QSaveFile>

namespace sotto::core {
namespace {

/// Replaces `path`, for its owner alone, only if `fill` and every write succeed.
Result<> writeWhole(const Context& context, const QString& path,
                    const std::function<Result<>(QSaveFile&)>& fill) {
    if (QFileInfo(path).canonicalFilePath() ==
        QFileInfo(context.folder).canonicalFilePath() + "/profile.db"_L1)
        return Error{ErrorCode::FileUnwritable, path + ": it is the profile itself"_L1};
    QSaveFile file(path);
    if (!file.open(QIODevice::WriteOnly))
        return unwritable(file);
    if (!platform::keepPrivate(file))
        return Error{ErrorCode::FileUnwritable, path + ": "_L1 + qt_error_string()};
    if (auto filled = fill(file); !filled)
        return filled;
    // commit() overlooks a failure of its own flush and sync.
    if (!file.flush())
        return unwritable(file);
    if (const auto failure = platform::syncFile(file))
        return Error{ErrorCode::FileUnwritable, path + ": "_L1 + *failure};
    if (!file.commit())
        return unwritable(file);
    platform::syncFolder(QFileInfo(path).absolutePath());
    return {};
}

} // namespace

Backups::Backups(const Context& context, Conversations& conversations)
    : m_context(context), m_conversations(conversations) {}

Result<qint64> Backups::write(const QString& path, const SecretBytes& passphrase) {
    if (!m_context.account.isPrimary())
        return ErrorCode::NotPrimary;
    // What a backlog has just left free in the heap would come on top of Argon2's memory.
    platform::releaseFreeMemory();
    if (auto checked = m_context.profile.checkPassphrase(passphrase); !checked)
        return checked.error();
    qint64 damagedFiles = 0;
    const auto written = writeWhole(m_context, path, [&](QSaveFile& file) -> Result<> {
        const auto key = writeBackupHeader(m_context.crypto, file, passphrase);
        if (!key)
            return key.error();
        // A damaged index could leave rows out without a sign, and an archive cannot start over.
        if (auto examined = m_context.profile.examine(); !examined)
            return examined;
        return m_context.profile.readOnce([&](Tx tx) {
            ArchiveWriter archive(m_context.crypto, *key, file);
            archive.add(encodeIdentity(m_context.account).view());
            damagedFiles = writeSnapshot(tx, m_context, archive, SnapshotUse::Restore);
            return archive.finish();
        });
    });
    if (!written)
        return written.error();
    return damagedFiles;
}

Result<> Backups::exportConversation(const QString& name, const QString& path, ExportFormat format) {
    return writeWhole(m_context, path,
                      [&](QSaveFile& file) { return exportTo(file, m_conversations, name, format); });
}

} // namespace sotto::core
