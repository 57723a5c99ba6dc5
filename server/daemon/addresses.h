#pragma once

#include "server/net/endpoint.h"
#include "server/setup/config.h"

namespace sotto::server {

/// `option` is the one that chose the port, and `reason` an errno.
Error portRefusal(const Endpoint& endpoint, QLatin1StringView option, int reason);
/// Waits briefly for a server that is stopping.
Result<ListeningSocket> claimPort(const Endpoint& endpoint, QLatin1StringView option);
/// Where clients are told to connect.
protocol::ServerAddress publicAddressFor(const Config& config);

} // namespace sotto::server
