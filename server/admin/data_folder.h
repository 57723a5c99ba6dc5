#pragma once

#include "server/admin/cluster_address.h"
#include "server/net/descriptor.h"
#include "server/storage/file_store.h"
#include "server/storage/sqlite_store.h"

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
    /// The database of a server that has run here. Creates nothing.
    Result<std::unique_ptr<SqliteStore>> openStore(qint64 maxSize = SqliteStore::AnySize) const;
    Result<std::unique_ptr<FileStore>> openFiles(qint64 maxDatabaseSize = SqliteStore::AnySize) const;

    /// Short enough for a Unix socket however long path() is, and valid while this object lives.
    Result<QString> socketPath();

private:
    Result<> open();

    QString m_path;
    Descriptor m_descriptor;
};

/// A server that was just killed holds its port and folder a moment longer, so this repeats `attempt` for up
/// to a second until it returns true.
bool retryBriefly(const std::function<bool()>& attempt);

} // namespace sotto::server
