#pragma once

#include "server/net/descriptor.h"
#include "server/setup/cluster_address.h"
#include "server/storage/file_store.h"
#include "server/storage/postgres/postgres_store.h"
#include "server/storage/sqlite/sqlite_store.h"

#include <QDir>

namespace sotto::server {

/// The folder that holds all of one server's data or, for a node of a cluster, the way to it.
class DataFolder {
public:
    explicit DataFolder(const QString& path) : m_path(QDir(path).absolutePath()) {}

    /// The system service's folder if there is one that this user can read, and otherwise the user's own.
    static QString defaultPath();

    const QString& path() const { return m_path; }
    QString databasePath() const { return m_path + u"/server.db"_s; }
    QString filesPath() const { return m_path + u"/files"_s; }
    QString configPath() const { return m_path + u"/server.conf"_s; }
    QString clusterPath() const { return m_path + u"/cluster.json"_s; }
    /// Holds the CA's certificate, by which the folder knows its own data.
    QString identityPath() const { return m_path + u"/server.id"_s; }

    /// Whether anything in it shows that a server has run here. Its data must then never be made anew.
    bool hasRun() const;
    /// The names of the database, its log and the folder of files, as far as they are there.
    QStringList dataEntries() const;
    Result<> rememberAuthority(const QByteArray& certificate) const;

    bool isNode() const { return QFile::exists(clusterPath()); }
    /// Nothing unless it is a node's.
    Result<std::optional<ClusterAddress>> cluster() const {
        return ClusterAddress::resolve(ClusterSources::load(clusterPath()));
    }
    Result<> becomeNode(const ClusterSources& sources) const;

    /// With its write-ahead log.
    qint64 databaseSize() const {
        return QFile(databasePath()).size() + QFile(databasePath() + u"-wal"_s).size();
    }

    /// Makes it, for its owner alone, unless it already holds something.
    Result<> create();
    /// Keeps other servers out until this object goes. False if one is there.
    Result<bool> tryLock();
    /// Moves those entries into a subfolder. False if one is left.
    [[nodiscard]] bool setAside(const QStringList& entries, const QString& subfolder) const;

    /// The database of the server that has run here. These create nothing, and refuse a database that has
    /// lost its CA or holds another.
    Result<std::unique_ptr<PostgresStore>> openCluster(const ClusterAddress& cluster) const;
    Result<std::unique_ptr<SqliteStore>> openStore(qint64 maxSize = SqliteStore::AnySize) const;
    /// For a folder whose database openStore() has accepted.
    Result<std::unique_ptr<FileStore>> openFiles(qint64 maxDatabaseSize = SqliteStore::AnySize) const;
    /// Words a failure of the folder's database.
    Error worded(const Error& failure) const;

    /// Short enough for a Unix socket however long path() is, and valid while this object lives.
    Result<QString> socketPath();

private:
    Result<> open();
    /// Empty if it is not known.
    QByteArray rememberedAuthority() const;
    /// Fails with Damaged if the store has no CA.
    Result<> recognise(Store& store, const QString& place) const;
    bool handToOwner(const QString& file) const;

    QString m_path;
    Descriptor m_descriptor;
};

/// The CA's certificate. Fails with Damaged unless the CA is whole.
Result<QByteArray> authorityIn(Store& store);

/// A server that was just killed holds its port and folder a moment longer, so this repeats `attempt` for up
/// to a second until it returns true.
bool retryBriefly(const std::function<bool()>& attempt);

} // namespace sotto::server
