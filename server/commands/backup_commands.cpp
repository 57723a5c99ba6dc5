#include "server/commands/backup_file.h"
#include "server/commands/cluster_copy.h"
#include "server/commands/commands.h"
#include "server/setup/drafts.h"
#include "server/setup/repair.h"
#include "server/setup/wording.h"

#include <QTemporaryDir>

namespace sotto::server {
namespace {

struct SnapshotContents {
    QByteArray authority;
    std::vector<protocol::FileId> completeFiles;
};

/// Fails unless the database is sound, and a server's.
Result<SnapshotContents> inspectSnapshot(const QString& path) {
    const auto opened = SqliteStore::openExisting(path);
    const auto authority = opened ? authorityIn(**opened) : opened.error();
    if (!authority)
        return authority.error();
    SqliteStore& store = **opened;
    SnapshotContents contents{*authority};
    const auto read = store.read([&] { contents.completeFiles = store.files().complete(); });
    const auto sound = read ? store.checkIntegrity() : read;
    return sound ? Result<SnapshotContents>(std::move(contents)) : sound.error();
}

/// Goes on without the envelopes that are damaged, and says so.
Result<SnapshotContents> takeSnapshot(SqliteStore& store, const DataFolder& folder, const QString& snapshot) {
    const auto copied = store.copyTo(snapshot);
    if (auto whole = copied ? inspectSnapshot(snapshot) : copied.error(); !whole.is(ErrorCode::Damaged))
        return whole;
    QFile::remove(snapshot);
    const auto lost = store.salvageTo(snapshot);
    if (!lost)
        return lost.is(ErrorCode::DiskFull) ? lost.error() : beyondRepair(folder);
    printError(u"Envelopes that could not be read, and are not in the backup: %1. %2"_s.arg(
        QString::number(*lost), folder.worded({ErrorCode::Damaged, {}}).detail));
    return inspectSnapshot(snapshot);
}

/// Data that a server could run on, or that this program cannot judge, is never replaced.
bool isLostOrDamaged(const DataFolder& folder) {
    const auto store = SqliteStore::openExisting(folder.databasePath());
    const auto authority = store ? authorityIn(**store) : store.error();
    return (authority ? checkThoroughly(**store) : authority.error()).is(ErrorCode::Damaged);
}

Result<> setRemainsAside(const DataFolder& folder) {
    const QStringList remains = folder.dataEntries();
    if (remains.isEmpty())
        return {};
    const QString subfolder = nameForDamagedData();
    if (!folder.setAside(remains, subfolder))
        return cannotWrite(folder.path(), qt_error_string(errno));
    printLine(u"What was left of the old data is in %1/%2. Delete that once the server works."_s.arg(
        folder.path(), subfolder));
    return {};
}

/// The database comes last: until then, the folder shows as one that needs a restore.
Result<> installDraft(const DataFolder& draft, const DataFolder& folder) {
    Result<> result = handToOwnerOf(folder, draft);
    if (result && QFile::exists(draft.filesPath()))
        result = moveIntoPlace(draft.filesPath(), folder.filesPath());
    return result ? installDatabase(draft, folder) : result;
}

Result<> markAsRestored(const DataFolder& draft, const crypto::Provider& crypto) {
    const auto store = SqliteStore::open(draft.databasePath());
    const auto marked = store
                            ? (*store)->write([&] { (*store)->markAsRestored(crypto, SystemClock().now()); })
                            : store.error();
    return marked ? marked : storageRefusal(marked.error(), draft.databasePath());
}

Result<> restoreInto(const DataFolder& folder, const Invocation& call, const Config& config) {
    const QTemporaryDir scratch(folder.path() + ScratchName);
    if (!scratch.isValid())
        return cannotWrite(folder.path(), scratch.errorString());
    const DataFolder draft(scratch.path());
    const auto unpacked = unpackBackup(call.crypto, call.operand, draft);
    if (unpacked.is(ErrorCode::Storage))
        return cannotWrite(folder.path(), unpacked.error().detail);
    const auto contents = unpacked ? inspectSnapshot(draft.databasePath()) : unpacked.error();
    if (!contents)
        return storageRefusal(contents.error(), call.operand);

    Result<> result = markAsRestored(draft, call.crypto);
    result = result && config.cluster ? copyIntoCluster(draft, config, call.crypto) : result;
    result = result ? setRemainsAside(folder) : result;
    result = result ? folder.rememberAuthority(contents->authority) : result;
    if (!result)
        return result;
    return config.cluster ? folder.becomeNode(config.cluster->sources) : installDraft(draft, folder);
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
    if (auto copied = *cluster ? copyFromCluster(call.folder, **cluster, copy, call.crypto) : Result<>();
        !copied)
        return copied;
    const auto contents = *cluster ? inspectSnapshot(snapshot) : takeSnapshot(**store, call.folder, snapshot);
    if (contents.is(ErrorCode::DiskFull))
        return cannotWrite(call.operand, qt_error_string(ENOSPC));
    if (!contents)
        return storageRefusal(contents.error(), call.folder.databasePath());
    const QString draft = scratch.filePath(u"backup"_s);
    if (const auto packed =
            packBackup(call.crypto, snapshot, *cluster ? copy : call.folder, contents->completeFiles, draft);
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
    if (!*locked || !isLostOrDamaged(call.folder)) {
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
