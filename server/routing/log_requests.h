#pragma once

#include "server/routing/request.h"

namespace sotto::server {

/// Proves the asker's own entry, and that the log went through the heads that they name.
void proveLog(Node& node, const Request& request, const QJsonObject& fields);
/// Tells a client that trusts an earlier CA how this one came to be.
void listAuthorities(Node& node, const Request& request);

} // namespace sotto::server
