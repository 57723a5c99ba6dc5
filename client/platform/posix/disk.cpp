#include "client/platform/disk.h"

#include "client/platform/disk_file.h"
#include "client/platform/posix/flavour.h"

#include <QFileInfo>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

namespace sotto::platform {

namespace {

Error storageError(const QString& path) {
    const int cause = errno;
    if (cause == ENOSPC)
        return {ErrorCode::DiskFull, {}};
    return {ErrorCode::Storage, path + ": "_L1 + qt_error_string(cause)};
}

int openFolder(const QString& folder) {
    return ::open(QFile::encodeName(folder).constData(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
}

std::optional<FileIdentity> identityIn(const struct stat& facts) {
    return S_ISREG(facts.st_mode) ? std::optional(FileIdentity{facts.st_dev, facts.st_ino}) : std::nullopt;
}

} // namespace

void syncFolder(const QString& folder) {
    std::ignore = DiskFile(openFolder(folder), folder, DiskFile::Owner::Destination).sync();
}

Result<> renameDurably(const QString& from, const QString& to) {
    const DiskFile folder(openFolder(QFileInfo(to).absolutePath()), to, DiskFile::Owner::Profile);
    if (folder.handle() < 0 || !syncDescriptor(folder.handle()) ||
        ::rename(QFile::encodeName(from).constData(), QFile::encodeName(to).constData()) != 0 ||
        !syncDescriptor(folder.handle()))
        return storageError(to);
    return {};
}

std::optional<QString> syncFile(const QFileDevice& file) {
    if (syncDescriptor(file.handle()) || errno == EINVAL)
        return std::nullopt;
    return qt_error_string(errno);
}

void dropFromSystemCache(const QString& path) {
    if (QFile file(path); file.open(QIODevice::ReadOnly))
        letGoOfCache(file.handle(), 0, 0);
}

Result<bool> makePrivateFolder(const QString& path) {
    if (::mkdir(QFile::encodeName(path).constData(), S_IRWXU) == 0)
        return true;
    return errno == EEXIST ? Result<bool>(false) : storageError(path);
}

bool keepPrivate(QFileDevice& file) {
    // It is the user's own, so only a file system without permissions, such as FAT, gives these.
    return ::fchmod(file.handle(), S_IRUSR | S_IWUSR) == 0 || errno == EPERM || errno == ENOTSUP ||
           errno == ENOSYS;
}

std::optional<FileIdentity> identityOf(const QString& path) {
    struct stat facts{};
    return ::stat(QFile::encodeName(path).constData(), &facts) == 0 ? identityIn(facts) : std::nullopt;
}

std::optional<FileIdentity> identityOf(int descriptor) {
    struct stat facts{};
    return ::fstat(descriptor, &facts) == 0 ? identityIn(facts) : std::nullopt;
}

Result<std::unique_ptr<FolderLock>> FolderLock::take(const QString& folder) {
    std::unique_ptr<FolderLock> lock(new FolderLock(openFolder(folder)));
    if (lock->m_handle >= 0 && ::flock(lock->m_handle, LOCK_EX | LOCK_NB) == 0)
        return lock;
    if (errno == EWOULDBLOCK)
        return std::unique_ptr<FolderLock>();
    return storageError(folder);
}

FolderLock::~FolderLock() {
    if (m_handle >= 0)
        ::close(m_handle);
}

} // namespace sotto::platform
