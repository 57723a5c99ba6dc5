#pragma once

#include "common/sql/statement.h"

#include <memory>

struct sqlite3;

namespace sotto::sql {

/// The last error of that connection, which may be null.
Error sqliteError(sqlite3* connection);
/// Throws Failure.
std::unique_ptr<Statement> prepareSqlite(sqlite3* connection, const QString& statement);

} // namespace sotto::sql
