#pragma once

#include "server/net/gateway.h"

namespace sotto::server {

/// In Prometheus's text format. They are totals only, and name nobody.
QByteArray renderMetrics(Router& router, const Gateway& gateway, qint64 databaseSize);

} // namespace sotto::server
