#include "server/admin/commands.h"
#include "server/admin/wording.h"

#include <QTemporaryDir>

#include <fcntl.h>
#include <sys/stat.h>

namespace sotto::server {
namespace {

bool syncPath(const QString& path) {
    const Descriptor file(::open(QFile::encodeName(path).constData(), O_RDONLY | O_CLOEXEC));
    return file && ::fsync(file.get()) == 0;
}

/// Has `produce` write a file beside `target`, and gives it that name once it is whole and on disk.
Result<> writeAtomically(const QString& target, const std::function<Result<>(const QString&)>& produce) {
    const QString folder = QFileInfo(target).absolutePath();
    const auto cannotWrite = [&](const QString& reason) {
        return refusal(u"Cannot write %1: %2. Check that folder, and its free space."_s.arg(target, reason));
    };
    const QTemporaryDir scratch(folder + u"/.sotto-partial-XXXXXX"_s);
    if (!scratch.isValid())
        return cannotWrite(scratch.errorString());
    const QString draft = scratch.filePath(u"server.db"_s);
    if (auto produced = produce(draft); !produced)
        return produced;
    if (!syncPath(draft) ||
        ::rename(QFile::encodeName(draft).constData(), QFile::encodeName(target).constData()) != 0 ||
        !syncPath(folder))
        return cannotWrite(qt_error_string(errno));
    return {};
}

Result<> verifyBackup(const QString& path) {
    // An empty file would open as a new database.
    const auto store = QFile(path).size() > 0 ? SqliteStore::open(path) : ErrorCode::Damaged;
    if (!store)
        return store.error();
    bool hasAuthority = false;
    if (auto read =
            (*store)->read([&] { hasAuthority = static_cast<bool>((*store)->settings().authority()); });
        !read)
        return read;
    return hasAuthority ? (*store)->checkIntegrity() : ErrorCode::Damaged;
}

Result<> copyBackup(const QString& backup, const QString& draft, const QString& folder) {
    if (QFile source(backup); !source.copy(draft))
        return refusal(u"Cannot copy %1: %2. Check the free space."_s.arg(backup, source.errorString()));
    QFile::setPermissions(draft, QFile::ReadOwner | QFile::WriteOwner);
    if (const auto verified = verifyBackup(draft); !verified)
        return storageRefusal(verified.error(), backup);
    // Root may be restoring into the folder of the service's user.
    struct stat owner = {};
    if (::geteuid() == 0 && (::stat(QFile::encodeName(folder).constData(), &owner) != 0 ||
                             ::chown(QFile::encodeName(draft).constData(), owner.st_uid, owner.st_gid) != 0))
        return refusal(u"Cannot give the data to the owner of %1. Restore as that user."_s.arg(folder));
    return {};
}

} // namespace

Result<> backUp(Invocation& call) {
    const QFileInfo target(call.operand);
    const auto store = call.folder.openStore();
    if (!store)
        return store.error();
    if (target.exists() || target.isSymLink())
        return refusal(u"%1 exists already. Choose a new file name for the backup."_s.arg(call.operand));
    if (QFileInfo(target.absolutePath()) == QFileInfo(call.folder.path()) &&
        target.fileName().startsWith("server."_L1))
        return refusal(
            u"%1 could be taken for the server's own file. Choose another name."_s.arg(call.operand));
    return writeAtomically(target.absoluteFilePath(), [&](const QString& draft) {
        const auto copied = (*store)->copyTo(draft);
        if (copied.is(ErrorCode::DiskFull))
            return Result<>(refusal(u"There is no room for %1. Put it on another disk."_s.arg(call.operand)));
        return copied ? copied : storageRefusal(copied.error(), call.folder.databasePath());
    });
}

Result<> restore(Invocation& call) {
    if (const QFileInfo backup(call.operand); !backup.isFile() || !backup.isReadable())
        return refusal(
            u"Cannot read the file %1. Give one that \"sotto-server backup\" made."_s.arg(call.operand));
    const QDir folder(call.folder.path());
    const bool existed = folder.exists();
    if (auto created = call.folder.create(); !created)
        return created;
    const auto locked = call.folder.tryLock();
    if (!locked)
        return locked.error();
    if (!*locked || !folder.entryList({u"server.db*"_s}).isEmpty()) {
        return refusal(
            u"%1 is not empty: it holds a server's data. Move that away, or choose another folder."_s.arg(
                folder.path()));
    }
    auto restored = writeAtomically(call.folder.databasePath(), [&](const QString& draft) {
        return copyBackup(call.operand, draft, folder.path());
    });
    if (!restored && !existed)
        QDir().rmdir(folder.path());
    return restored;
}

} // namespace sotto::server
