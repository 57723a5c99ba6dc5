#include "server/setup/data_folder.h"

#include "common/protocol/authority_change.h"
#include "server/setup/wording.h"
#include "server/storage/disk.h"
#include "server/storage/sqlite/folder_chunk_store.h"

#include <QDeadlineTimer>
#include <QSaveFile>
#include <QStandardPaths>
#include <QThread>

#include <fcntl.h>
#include <sys/file.h>

#include <filesystem>

namespace sotto::server {
namespace {

constexpr qint64 MaxIdentitySize = 16384;

} // namespace

QString DataFolder::defaultPath() {
    const DataFolder service(u"/var/lib/sotto-server"_s);
    if (service.hasRun())
        return service.path();
    return QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + u"/sotto-server"_s;
}

bool DataFolder::hasRun() const {
    // Release 0.1 wrote no server.id, so all else that it left counts too.
    return !dataEntries().isEmpty() ||
           !QDir(m_path)
                .entryList({u"server.id"_s, u"cluster.json"_s, u"admin.sock"_s, u"before-cluster"_s},
                           QDir::AllEntries | QDir::System)
                .isEmpty();
}

QStringList DataFolder::dataEntries() const {
    return QDir(m_path).entryList({u"server.db"_s, u"server.db-*"_s, u"files"_s},
                                  QDir::AllEntries | QDir::System);
}

Result<> DataFolder::rememberAuthority(const QByteArray& certificate) const {
    if (rememberedAuthority() == certificate)
        return {};
    QSaveFile file(identityPath());
    if (file.open(QIODevice::WriteOnly) && file.write(certificate.toBase64() + '\n') > 0 && file.commit() &&
        syncPath(m_path) && handToOwner(identityPath()))
        return {};
    return cannotWrite(identityPath(), qt_error_string(errno));
}

QByteArray DataFolder::rememberedAuthority() const {
    QFile file(identityPath());
    const QByteArray text = file.open(QIODevice::ReadOnly) ? file.read(MaxIdentitySize) : QByteArray();
    const auto decoded =
        QByteArray::fromBase64Encoding(text.trimmed(), QByteArray::AbortOnBase64DecodingErrors);
    return decoded && text.endsWith('\n') ? *decoded : QByteArray();
}

Result<> DataFolder::recognise(Store& store, const QString& place) const {
    const auto found = authorityIn(store);
    if (!found)
        return found.error();
    const QByteArray own = rememberedAuthority();
    if (own.isEmpty() || own == *found)
        return {};
    QByteArrayList changes;
    if (auto read = store.read([&] { changes = store.settings().authorityChanges(); }); !read)
        return read;
    if (std::ranges::any_of(changes, [&](const QByteArray& encoded) {
            const auto change = protocol::AuthorityChange::verify(encoded);
            return change && change->previous == own;
        }))
        return {};
    return refusal(
        u"%1 holds another CA than the server that ran in %2. Go back to the right database, or put "
        "a backup into an empty one with \"sotto-server restore FILE\". If the change is meant, "
        "delete %3."_s.arg(place, m_path, identityPath()));
}

/// Root may be acting on the folder of the service's user.
bool DataFolder::handToOwner(const QString& file) const {
    const QFileInfo folder(m_path);
    return ::geteuid() != 0 ||
           ::lchown(QFile::encodeName(file).constData(), folder.ownerId(), folder.groupId()) == 0;
}

bool DataFolder::setAside(const QStringList& entries, const QString& subfolder) const {
    QDir folder(m_path);
    if (folder.mkdir(subfolder))
        handToOwner(folder.filePath(subfolder));
    return std::ranges::all_of(
        entries, [&](const QString& name) { return folder.rename(name, subfolder + u'/' + name); });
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
    if (saved && !handToOwner(clusterPath()))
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
    if (!usable && !hasRun()) {
        return refusal(
            u"No server has run in %1. Start one with \"sotto-server run\", or name its folder with --data."_s
                .arg(m_path));
    }
    auto store = SqliteStore::openExisting(databasePath(), maxSize);
    const auto own = store ? recognise(**store, databasePath()) : store.error();
    if (own.is(ErrorCode::Damaged)) {
        return refusal(
            u"A server has run in %1, but its server.db is missing, emptied or damaged. Put a backup "
            "back with \"sotto-server restore FILE\". A new server needs an empty folder, and a node "
            "needs --database and --nats."_s.arg(m_path));
    }
    return own ? std::move(store) : worded(own.error());
}

Result<std::unique_ptr<PostgresStore>> DataFolder::openCluster(const ClusterAddress& cluster) const {
    const QString place = u"PostgreSQL at "_s + cluster.database.toString();
    auto store = PostgresStore::openExisting(cluster.database);
    const auto own = store ? recognise(**store, place) : store.error();
    if (own.is(ErrorCode::Damaged)) {
        return refusal(
            u"%1 has been emptied or has lost its CA. Check the URL, or put a backup into an empty "
            "database with \"sotto-server restore FILE\". A new cluster needs an empty database and "
            "empty folders."_s.arg(place));
    }
    return own ? std::move(store) : cluster.databaseRefusal(own.error());
}

Error DataFolder::worded(const Error& failure) const {
    if (failure.code != ErrorCode::Damaged)
        return storageRefusal(failure, databasePath());
    return refusal(u"%1 is damaged. Stop the server and run \"sotto-server repair\"."_s.arg(databasePath()));
}

Result<std::unique_ptr<FileStore>> DataFolder::openFiles(qint64 maxDatabaseSize) const {
    auto store = SqliteStore::openExisting(databasePath(), maxDatabaseSize);
    if (!store)
        return worded(store.error());
    return std::make_unique<FileStore>(*std::move(store), std::make_unique<FolderChunkStore>(filesPath()));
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

Result<QByteArray> authorityIn(Store& store) {
    Result<QByteArray> certificate = ErrorCode::Damaged;
    const auto read = store.read([&] {
        if (const auto authority = store.settings().authority())
            certificate = authority->certificate();
    });
    return read ? std::move(certificate) : read.error();
}

bool retryBriefly(const std::function<bool()>& attempt) {
    for (const QDeadlineTimer deadline(1s); !attempt(); QThread::msleep(20)) {
        if (deadline.hasExpired())
            return false;
    }
    return true;
}

} // namespace sotto::server
