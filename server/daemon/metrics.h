#pragma once

#include "server/cluster/cluster.h"
#include "server/net/gateway.h"
#include "server/setup/data_folder.h"
#include "server/voice/switchboard.h"

namespace sotto::server {

/// In Prometheus's text format. They are totals only, and name nobody.
QByteArray renderMetrics(Router& router, const Gateway& gateway, const Switchboard& calls,
                         const DataFolder& folder, const std::optional<Cluster>& cluster);

} // namespace sotto::server
