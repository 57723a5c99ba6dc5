#include "client/core/files/output_file.h"

#include "client/core/files/file_name.h"

#include <QDir>
#include <QUuid>

#include <fcntl.h>
#include <unistd.h>

#include <cstdio>

namespace sotto::core {
namespace {

/// Before the umask.
constexpr mode_t OrdinaryFileMode = 0666;

} // namespace

OutputFile::OutputFile(DiskFile file, QString folder, QByteArray hiddenPath)
    : m_file(std::move(file)), m_folder(std::move(folder)), m_hiddenPath(std::move(hiddenPath)) {}

OutputFile::~OutputFile() {
    if (!m_hiddenPath.isEmpty())
        ::unlink(m_hiddenPath.constData());
}

Result<std::unique_ptr<OutputFile>> OutputFile::create(const QString& folder) {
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
    return std::unique_ptr<OutputFile>(new OutputFile(std::move(file), folder, hiddenPath));
}

Result<> OutputFile::append(ByteView bytes) {
    return m_file.stream(std::exchange(m_size, m_size + bytes.size()), bytes);
}

Result<QString> OutputFile::publish(const QString& offered) {
    if (const auto synced = m_file.sync(); !synced)
        return synced.error();
    NameRules rules;
    if (const qsizetype longest = ::fpathconf(m_file.descriptor(), _PC_NAME_MAX); longest > 0)
        rules.longest = std::min(rules.longest, longest);

    for (int copy = 1;;) {
        const QString path = QDir(m_folder).absolutePath() + u'/' + safeFileName(offered, copy, rules);
        if (takeName(QFile::encodeName(path))) {
            syncFolder(m_folder);
            return QDir::cleanPath(path);
        }
        if (errno == EEXIST)
            ++copy;
        else if (std::exchange(rules.windowsCharactersOnly, true))
            return m_file.failure();
    }
}

bool OutputFile::takeName(const QByteArray& path) const {
    if (m_hiddenPath.isEmpty()) {
        const QByteArray unnamed = "/proc/self/fd/" + QByteArray::number(m_file.descriptor());
        return ::linkat(AT_FDCWD, unnamed.constData(), AT_FDCWD, path.constData(), AT_SYMLINK_FOLLOW) == 0;
    }
    // FAT has no links, and NFS no such rename.
    return ::renameat2(AT_FDCWD, m_hiddenPath.constData(), AT_FDCWD, path.constData(), RENAME_NOREPLACE) ==
               0 ||
           (errno == EINVAL && ::link(m_hiddenPath.constData(), path.constData()) == 0);
}

} // namespace sotto::core
