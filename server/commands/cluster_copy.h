#pragma once

// Moves all of a server's data between a folder and a cluster. Failures are worded.

#include "server/setup/config.h"
#include "server/setup/data_folder.h"

namespace sotto::server {

/// In one transaction, into a database in which no server has run. `config` names the cluster, and gives
/// the settings that all its nodes share.
Result<> copyIntoCluster(const DataFolder& source, const Config& config, const crypto::Provider& crypto);

/// As of one moment, into an empty folder, as a single server would keep it.
Result<> copyFromCluster(const DataFolder& node, const ClusterAddress& cluster, const DataFolder& target,
                         const crypto::Provider& crypto);

/// From PostgreSQL to the bucket, one file after another, so it goes on where it was cut off. Gives how many.
/// `cluster` has a bucket.
Result<qint64> moveFilesToBucket(const DataFolder& node, const ClusterAddress& cluster,
                                 const crypto::Provider& crypto);

} // namespace sotto::server
