#pragma once

#include "server/setup/config.h"
#include "server/setup/data_folder.h"

namespace sotto::server {

/// Makes the database and the CA if no server has run in the folder, which is locked. Otherwise it only makes
/// sure that they are still that server's. Nothing shows that a server has run until its CA is stored, so a
/// first start can be killed at any point. Failures are worded.
Result<> establishServer(const DataFolder& folder, const Config& config, const crypto::Provider& crypto);

} // namespace sotto::server
