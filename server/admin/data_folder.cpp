#include "server/admin/data_folder.h"

#include "server/admin/wording.h"
#include "server/storage/folder_shelf.h"

#include <QDeadlineTimer>
#include <QStandardPaths>
#include <QThread>

#include <fcntl.h>
#include <sys/file.h>

#include <filesystem>

namespace sotto::server {

QString DataFolder::defaultPath() {
    const DataFolder service(u"/var/lib/sotto-server"_s);
    if (QFile::exists(service.databasePath()) || service.isNode())
        return service.path();
    return QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + u"/sotto-server"_s;
}

Result<> DataFolder::create() {
    std::error_code error;
    std::filesystem::create_directories(QDir(m_path).filesystemPath(), error);
    if (error) {
        return refusal(u"Cannot create %1: %2. Choose another folder with --data."_s.arg(
            m_path, QString::fromStdString(error.message())));
    }
    if (QDir(m_path).isEmpty(QDir::AllEntries | QDir::Hidden | QDir::System | QDir::NoDotAndDotDot))
        QFile::setPermissions(m_path, QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner);
    return {};
}

Result<> DataFolder::becomeNode(const ClusterSources& sources) const {
    auto saved = sources.save(clusterPath());
    // Root may be acting on the folder of the service's user.
    const QFileInfo folder(m_path);
    if (saved && ::geteuid() == 0 &&
        ::lchown(QFile::encodeName(clusterPath()).constData(), folder.ownerId(), folder.groupId()) != 0)
        return refusal(u"Cannot give %1 to the folder's owner. Do so with chown."_s.arg(clusterPath()));
    return saved;
}

Result<bool> DataFolder::tryLock() {
    if (const auto opened = open(); !opened)
        return opened.error();
    if (::flock(m_descriptor.get(), LOCK_EX | LOCK_NB) == 0)
        return true;
    if (errno == EWOULDBLOCK)
        return false;
    return refusal(
        u"Cannot lock %1: %2. Keep the data on a local disk."_s.arg(m_path, qt_error_string(errno)));
}

Result<std::unique_ptr<SqliteStore>> DataFolder::openStore(qint64 maxSize) const {
    const bool usable = ::access(QFile::encodeName(databasePath()).constData(), R_OK | W_OK) == 0;
    if (!usable && errno != ENOENT && errno != ENOTDIR)
        return refusal(u"%1 belongs to another user or is read-only. Run this as its owner."_s.arg(m_path));
    if (!usable) {
        return refusal(
            u"No server has run in %1. Start one with \"sotto-server run\", or name its folder with --data."_s
                .arg(m_path));
    }
    auto store = SqliteStore::open(databasePath(), maxSize);
    return store ? std::move(store) : storageRefusal(store.error(), databasePath());
}

Result<std::unique_ptr<FileStore>> DataFolder::openFiles(qint64 maxDatabaseSize) const {
    auto store = openStore(maxDatabaseSize);
    if (!store)
        return store.error();
    return std::make_unique<FileStore>(*std::move(store), std::make_unique<FolderShelf>(filesPath()));
}

Result<QString> DataFolder::socketPath() {
    if (const auto opened = open(); !opened)
        return opened.error();
    return u"/proc/self/fd/%1/admin.sock"_s.arg(m_descriptor.get());
}

Result<> DataFolder::open() {
    if (!m_descriptor)
        m_descriptor =
            Descriptor(::open(QFile::encodeName(m_path).constData(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    if (!m_descriptor)
        return refusal(
            u"Cannot open %1: %2. Check --data and who owns it."_s.arg(m_path, qt_error_string(errno)));
    return {};
}

bool retryBriefly(const std::function<bool()>& attempt) {
    for (const QDeadlineTimer deadline(1s); !attempt(); QThread::msleep(20)) {
        if (deadline.hasExpired())
            return false;
    }
    return true;
}

} // namespace sotto::server
