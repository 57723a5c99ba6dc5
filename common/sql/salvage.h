#pragma once

#include "common/sql/database.h"
#include "common/sql/page_file.h"

namespace sotto::sql {

/// Copies every row that can still be found in `from` into `to`, which has the same tables and no rows, in
/// bounded memory. Pages that a damaged one has cut off from their table are found by the shape of their
/// rows.
///
/// A row of which only index entries are left becomes a stub: it has its id and what those entries hold, and
/// zero or nothing in its other columns. References between rows are not checked.
Result<> salvage(PageFile& from, Database& to);

} // namespace sotto::sql
