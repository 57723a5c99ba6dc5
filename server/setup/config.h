#pragma once

#include "server/net/endpoint.h"
#include "server/routing/limits.h"
#include "server/setup/cluster_address.h"

namespace sotto::server {

/// How a server runs: the defaults, then the config file, then the command line.
struct Config {
    Endpoint listen = Endpoint::everywhere(protocol::DefaultPort);
    /// For invites. A port of 0 stands for the one that the server listens on.
    std::optional<protocol::ServerAddress> host;
    std::optional<Endpoint> metrics;
    Policy policy;
    qint64 maxDatabaseSize = std::numeric_limits<qint64>::max();
    qint64 maxConnections = 100'000;
    ClusterSources clusterSources;
    /// What those resolve to. Nothing for a single server.
    std::optional<ClusterAddress> cluster;
    /// The settings that were given and that hold for a whole cluster.
    QMap<QString, QString> clusterWide;

    /// Reads lines of `key = value`; a missing file gives the defaults. A refusal names the line.
    static Result<Config> load(const QString& path);
    /// Fails with a refusal that says what the key takes.
    Result<> set(const QString& key, const QString& value);
    /// Inside a write(): stores clusterWide for all nodes, and takes over what others have stored.
    void shareWith(Store& store);
};

} // namespace sotto::server
