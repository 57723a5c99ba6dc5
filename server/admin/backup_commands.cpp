#include "server/admin/backup_file.h"
#include "server/admin/cluster_copy.h"
#include "server/admin/commands.h"
#include "server/admin/wording.h"
#include "server/storage/disk.h"

#include <QDirIterator>
#include <QTemporaryDir>

// Both commands work in a scratch folder beside their target, which gets its name only once it is whole.

namespace sotto::server {
namespace {

constexpr auto ScratchName = "/.sotto-partial-XXXXXX"_L1;

Error cannotWrite(const QString& target, const QString& reason) {
    return refusal(u"Cannot write %1: %2. Check that folder, and its free space."_s.arg(target, reason));
}

Result<> moveIntoPlace(const QString& draft, const QString& target) {
    if (!syncPath(draft) || !QDir().rename(draft, target) || !syncPath(QFileInfo(target).absolutePath()))
        return cannotWrite(target, qt_error_string(errno));
    return {};
}

/// Gives the complete files that the database names. Fails unless it is sound, and a server's.
Result<std::vector<protocol::FileId>> inspectSnapshot(const QString& path) {
    // An empty file would open as a new database.
    const auto opened = QFile(path).size() > 0 ? SqliteStore::open(path) : ErrorCode::Damaged;
    if (!opened)
        return opened.error();
    SqliteStore& store = **opened;
    Result<std::vector<protocol::FileId>> files = ErrorCode::Damaged;
    const auto read = store.read([&] {
        if (store.settings().authority())
            files = store.files().complete();
    });
    const auto sound = read ? store.checkIntegrity() : read;
    return sound ? std::move(files) : sound.error();
}

/// Root may be restoring into the folder of the service's user.
bool handToOwnerOf(const QFileInfo& folder, const QString& scratch) {
    QDirIterator entries(scratch, QDir::AllEntries | QDir::NoDotAndDotDot, QDirIterator::Subdirectories);
    while (::geteuid() == 0 && entries.hasNext()) {
        if (::lchown(QFile::encodeName(entries.next()).constData(), folder.ownerId(), folder.groupId()) != 0)
            return false;
    }
    return true;
}

Result<> restoreInto(const DataFolder& folder, const Invocation& call, const Config& config) {
    const QTemporaryDir scratch(folder.path() + ScratchName);
    if (!scratch.isValid())
        return cannotWrite(folder.path(), scratch.errorString());
    const DataFolder draft(scratch.path());
    const auto unpacked = unpackBackup(call.crypto, call.operand, draft);
    if (unpacked.is(ErrorCode::Storage))
        return cannotWrite(folder.path(), unpacked.error().detail);
    if (const auto files = unpacked ? inspectSnapshot(draft.databasePath()) : unpacked.error(); !files)
        return storageRefusal(files.error(), call.operand);
    if (config.cluster) {
        const auto copied = copyIntoCluster(draft, config);
        return copied ? folder.becomeNode(config.cluster->sources) : copied;
    }
    if (!handToOwnerOf(QFileInfo(folder.path()), draft.path()))
        return cannotWrite(folder.path(), qt_error_string(errno));
    const auto moved =
        QFile::exists(draft.filesPath()) ? moveIntoPlace(draft.filesPath(), folder.filesPath()) : Result<>();
    return moved ? moveIntoPlace(draft.databasePath(), folder.databasePath()) : moved;
}

} // namespace

Result<> backUp(Invocation& call) {
    const QFileInfo target(call.operand);
    const auto cluster = call.folder.cluster();
    if (!cluster)
        return cluster.error();
    const auto store = *cluster ? std::unique_ptr<SqliteStore>() : call.folder.openStore();
    if (!store)
        return store.error();
    if (target.exists() || target.isSymLink())
        return refusal(u"%1 exists already. Choose a new file name for the backup."_s.arg(call.operand));
    const QTemporaryDir scratch(target.absolutePath() + ScratchName);
    if (!scratch.isValid())
        return cannotWrite(call.operand, scratch.errorString());

    const DataFolder copy(scratch.path());
    const QString snapshot = copy.databasePath();
    const auto copied = *cluster ? copyFromCluster(**cluster, copy) : (*store)->copyTo(snapshot);
    const auto files = copied ? inspectSnapshot(snapshot) : copied.error();
    if (files.is(ErrorCode::DiskFull))
        return cannotWrite(call.operand, qt_error_string(ENOSPC));
    if (!files)
        return storageRefusal(files.error(), call.folder.databasePath());
    const QString draft = scratch.filePath(u"backup"_s);
    if (const auto packed = packBackup(call.crypto, snapshot, *cluster ? copy : call.folder, *files, draft);
        !packed)
        return cannotWrite(call.operand, packed.error().detail);
    return moveIntoPlace(draft, target.absoluteFilePath());
}

Result<> restore(Invocation& call) {
    if (const QFileInfo backup(call.operand); !backup.isFile() || !backup.isReadable())
        return refusal(
            u"Cannot read the file %1. Give one that \"sotto-server backup\" made."_s.arg(call.operand));
    const auto config = call.config();
    if (!config)
        return config.error();
    const QDir folder(call.folder.path());
    const bool existed = folder.exists();
    if (auto created = call.folder.create(); !created)
        return created;
    const auto locked = call.folder.tryLock();
    if (!locked)
        return locked.error();
    if (!*locked || !folder.entryList({u"server.db*"_s, u"files"_s}).isEmpty()) {
        return refusal(
            u"%1 is not empty: it holds a server's data. Move that away, or choose another folder."_s.arg(
                folder.path()));
    }
    auto restored = restoreInto(call.folder, call, *config);
    if (!restored && !existed)
        QDir().rmdir(folder.path());
    return restored;
}

} // namespace sotto::server
