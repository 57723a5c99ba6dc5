#pragma once

#include "server/routing/request.h"

namespace sotto::server {

/// Fills a slot unless it is filled, and answers with what it holds.
void claimSlot(Node& node, const Request& request, const QJsonObject& fields);

} // namespace sotto::server
