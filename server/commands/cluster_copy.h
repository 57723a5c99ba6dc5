#pragma once

// Moves all of a server's data between a folder and a cluster's database. Failures are worded.

#include "server/setup/config.h"
#include "server/setup/data_folder.h"

namespace sotto::server {

/// In one transaction, into a database in which no server has run. `config` names the cluster, and gives
/// the settings that all its nodes share.
Result<> copyIntoCluster(const DataFolder& source, const Config& config);

/// As of one moment, into an empty folder, as a single server would keep it.
Result<> copyFromCluster(const DataFolder& node, const ClusterAddress& cluster, const DataFolder& target);

} // namespace sotto::server
