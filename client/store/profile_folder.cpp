#include "client/store/profile_folder.h"

#include "common/sql/network_disk.h"

#include <QDir>
#include <QStandardPaths>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

namespace sotto::store {
namespace {

Error systemError(const QString& path) {
    const int cause = errno;
    if (cause == ENOSPC)
        return {ErrorCode::DiskFull, {}};
    return {ErrorCode::Storage, path + ": "_L1 + qt_error_string(cause)};
}

} // namespace

QString ProfileFolder::defaultPath() {
    return QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/sotto"_L1;
}

Result<std::shared_ptr<ProfileFolder>> ProfileFolder::lock(const QString& path) {
    const QString absolute = QDir(path).absolutePath();
    const QByteArray native = QFile::encodeName(absolute);
    QDir().mkpath(QFileInfo(absolute).path());
    const bool created = ::mkdir(native.constData(), S_IRWXU) == 0;
    if (!created && errno != EEXIST)
        return systemError(absolute);

    if (sql::isOnNetworkDisk(absolute)) {
        if (created)
            QDir().rmdir(absolute);
        return Error{ErrorCode::NetworkDisk, absolute};
    }
    const int descriptor = ::open(native.constData(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0)
        return systemError(absolute);
    if (::flock(descriptor, LOCK_EX | LOCK_NB) != 0) {
        const Error error =
            errno == EWOULDBLOCK ? Error{ErrorCode::ProfileInUse, absolute} : systemError(absolute);
        ::close(descriptor);
        return error;
    }
    return std::shared_ptr<ProfileFolder>(new ProfileFolder(absolute, descriptor, created));
}

ProfileFolder::ProfileFolder(QString path, int descriptor, bool created)
    : m_path(std::move(path)), m_descriptor(descriptor), m_created(created) {}

ProfileFolder::~ProfileFolder() {
    if (m_created)
        QDir().rmdir(m_path);
    ::close(m_descriptor);
}

bool ProfileFolder::hasProfile() const {
    return QFile::exists(profileFile());
}

QString ProfileFolder::profileFile() const {
    return m_path + "/profile.db"_L1;
}

QString ProfileFolder::joiningFile() const {
    return m_path + "/joining.db"_L1;
}

Result<> ProfileFolder::completeJoin() const {
    const QByteArray from = QFile::encodeName(joiningFile());
    if (::rename(from.constData(), QFile::encodeName(profileFile()).constData()) != 0 ||
        ::fsync(m_descriptor) != 0)
        return systemError(profileFile());
    return {};
}

void ProfileFolder::abandonJoin() const {
    for (const QLatin1StringView suffix : {"-wal"_L1, "-shm"_L1, "-journal"_L1, ""_L1})
        QFile::remove(joiningFile() + suffix);
    QDir(m_path + "/joining.files"_L1).removeRecursively();
}

} // namespace sotto::store
