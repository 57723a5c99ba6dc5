#pragma once

#include "common/sql/database.h"

namespace sotto::sql {

/// Adds every row of `table` in `from` to the same table in `to`, in bounded memory. `columns` are separated
/// by commas. Both databases are in a transaction, and may be of different kinds.
void copyTable(Database& from, Database& to, const QString& table, const QString& columns);

} // namespace sotto::sql
