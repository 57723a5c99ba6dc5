#pragma once

// Rebuilds a single server's database without the envelopes that are damaged. Failures are worded.

#include "server/setup/data_folder.h"

namespace sotto::server {

/// Reads every page and every envelope. Fails with Damaged, unworded.
Result<> checkThoroughly(SqliteStore& store);

/// Whether repairDatabase() would change anything. It does all the work but the last step, so a server may
/// run meanwhile.
Result<bool> rehearseRepair(const DataFolder& folder);

/// The folder is locked, and this process has no connection to its database. Gives a line that says what was
/// done, or nothing if there was no damage.
Result<std::optional<QString>> repairDatabase(const DataFolder& folder);

Error beyondRepair(const DataFolder& folder);

} // namespace sotto::server
