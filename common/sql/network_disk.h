#pragma once

#include <QString>

namespace sotto::sql {

/// Whether other computers can have the same folder open. SQLite's log needs memory that all its users share,
/// and a lock on a folder holds only on one computer.
bool isOnNetworkDisk(const QString& folder);

} // namespace sotto::sql
