#pragma once

// A backup or a new database is made in a scratch folder beside its place, and gets its name once it is
// whole. Failures are worded.

#include "server/setup/data_folder.h"

namespace sotto::server {

/// Follows a folder's path, to make a template for QTemporaryDir.
inline constexpr auto ScratchName = "/.sotto-partial-XXXXXX"_L1;

/// Durably. It replaces nothing.
Result<> moveIntoPlace(const QString& draft, const QString& target);
/// Durably, and in one step even if the folder has a database. The draft's connections are closed.
Result<> installDatabase(const DataFolder& draft, const DataFolder& folder);
/// Root may be working in the folder of the service's user.
Result<> handToOwnerOf(const DataFolder& folder, const DataFolder& draft);

/// A name for the subfolder that keeps what a repair or a restore has replaced.
QString nameForDamagedData();

} // namespace sotto::server
