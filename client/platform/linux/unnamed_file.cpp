#include "client/platform/unnamed_file.h"

#include <QDir>
#include <QUuid>

#include <fcntl.h>
#include <unistd.h>

#include <cstdio>

namespace sotto::platform {

namespace {

/// Before the umask.
constexpr mode_t OrdinaryFileMode = 0666;

} // namespace

UnnamedFile::UnnamedFile(DiskFile file, QByteArray hiddenPath)
    : m_file(std::move(file)), m_hiddenPath(std::move(hiddenPath)) {}

UnnamedFile::~UnnamedFile() {
    if (!m_hiddenPath.isEmpty())
        ::unlink(m_hiddenPath.constData());
}

Result<std::unique_ptr<UnnamedFile>> UnnamedFile::create(const QString& folder) {
    const QByteArray nativeFolder = QFile::encodeName(folder);
    const bool exists = QFileInfo::exists(folder) || QDir().mkpath(folder);
    QByteArray hiddenPath;
    int descriptor =
        exists ? ::open(nativeFolder.constData(), O_TMPFILE | O_WRONLY | O_CLOEXEC, OrdinaryFileMode) : -1;
    if (exists && descriptor < 0 && errno == EOPNOTSUPP) {
        hiddenPath = nativeFolder + "/.sotto-" + QUuid::createUuid().toByteArray(QUuid::Id128);
        descriptor =
            ::open(hiddenPath.constData(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, OrdinaryFileMode);
    }
    DiskFile file(descriptor, folder, DiskFile::Owner::Destination);
    if (descriptor < 0)
        return file.failure();
    return std::unique_ptr<UnnamedFile>(new UnnamedFile(std::move(file), hiddenPath));
}

std::optional<qsizetype> UnnamedFile::longestName() const {
    const qsizetype longest = ::fpathconf(m_file.handle(), _PC_NAME_MAX);
    return longest > 0 ? std::optional(longest) : std::nullopt;
}

Result<bool> UnnamedFile::takeName(const QString& path) const {
    const QByteArray name = QFile::encodeName(path);
    const QByteArray unnamed = "/proc/self/fd/" + QByteArray::number(m_file.handle());
    // FAT has no links, and NFS no such rename.
    const bool isNamed =
        m_hiddenPath.isEmpty()
            ? ::linkat(AT_FDCWD, unnamed.constData(), AT_FDCWD, name.constData(), AT_SYMLINK_FOLLOW) == 0
            : ::renameat2(AT_FDCWD, m_hiddenPath.constData(), AT_FDCWD, name.constData(), RENAME_NOREPLACE) ==
                      0 ||
                  (errno == EINVAL && ::link(m_hiddenPath.constData(), name.constData()) == 0);
    if (!isNamed && errno != EEXIST)
        return m_file.failure();
    return isNamed;
}

} // namespace sotto::platform
