#include "client/store/profile_folder.h"

#include "common/sql/network_disk.h"

#include <QDir>
#include <QStandardPaths>

namespace sotto::store {

QString ProfileFolder::defaultPath() {
    return QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/sotto"_L1;
}

Result<std::shared_ptr<ProfileFolder>> ProfileFolder::lock(const QString& path) {
    const QString absolute = QDir(path).absolutePath();
    QDir().mkpath(QFileInfo(absolute).path());
    const auto created = platform::makePrivateFolder(absolute);
    if (!created)
        return created.error();
    if (sql::isOnNetworkDisk(absolute)) {
        if (*created)
            QDir().rmdir(absolute);
        return Error{ErrorCode::NetworkDisk, absolute};
    }
    auto lock = platform::FolderLock::take(absolute);
    if (!lock || !*lock)
        return lock ? Error{ErrorCode::ProfileInUse, absolute} : lock.error();
    return std::shared_ptr<ProfileFolder>(new ProfileFolder(absolute, std::move(*lock), *created));
}

ProfileFolder::ProfileFolder(QString path, std::unique_ptr<platform::FolderLock> lock, bool created)
    : m_path(std::move(path)), m_lock(std::move(lock)), m_created(created) {}

ProfileFolder::~ProfileFolder() {
    if (m_created)
        QDir().rmdir(m_path);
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
    return platform::renameDurably(joiningFile(), profileFile());
}

void ProfileFolder::abandonJoin() const {
    for (const QLatin1StringView suffix : {"-wal"_L1, "-shm"_L1, "-journal"_L1, ""_L1})
        QFile::remove(joiningFile() + suffix);
    QDir(m_path + "/joining.files"_L1).removeRecursively();
}

} // namespace sotto::store
