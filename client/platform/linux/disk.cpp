#include "client/platform/disk.h"

#include "client/platform/disk_file.h"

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

} // namespace

void syncFolder(const QString& folder) {
    std::ignore = DiskFile(openFolder(folder), folder, DiskFile::Owner::Destination).sync();
}

Result<> renameDurably(const QString& from, const QString& to) {
    const DiskFile folder(openFolder(QFileInfo(to).absolutePath()), to, DiskFile::Owner::Profile);
    if (folder.descriptor() < 0 || ::fsync(folder.descriptor()) != 0 ||
        ::rename(QFile::encodeName(from).constData(), QFile::encodeName(to).constData()) != 0 ||
        ::fsync(folder.descriptor()) != 0)
        return storageError(to);
    return {};
}

std::optional<QString> syncFile(const QFileDevice& file) {
    if (::fsync(file.handle()) == 0 || errno == EINVAL)
        return std::nullopt;
    return qt_error_string(errno);
}

void startWriteBack(const QFileDevice& file) {
    ::sync_file_range(file.handle(), 0, 0, SYNC_FILE_RANGE_WRITE);
}

void dropFromSystemCache(const QString& path) {
    if (QFile file(path); file.open(QIODevice::ReadOnly))
        ::posix_fadvise(file.handle(), 0, 0, POSIX_FADV_DONTNEED);
}

Result<bool> makePrivateFolder(const QString& path) {
    if (::mkdir(QFile::encodeName(path).constData(), S_IRWXU) == 0)
        return true;
    return errno == EEXIST ? Result<bool>(false) : storageError(path);
}

Result<std::unique_ptr<FolderLock>> FolderLock::take(const QString& folder) {
    std::unique_ptr<FolderLock> lock(new FolderLock(openFolder(folder)));
    if (lock->m_descriptor >= 0 && ::flock(lock->m_descriptor, LOCK_EX | LOCK_NB) == 0)
        return lock;
    if (errno == EWOULDBLOCK)
        return std::unique_ptr<FolderLock>();
    return storageError(folder);
}

FolderLock::~FolderLock() {
    if (m_descriptor >= 0)
        ::close(m_descriptor);
}

} // namespace sotto::platform
