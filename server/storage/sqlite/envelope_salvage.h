#pragma once

// Tells sound envelopes from damaged ones in an SQLite database. For use inside transactions.

#include "common/sql/database.h"

namespace sotto::server {

/// A sound one has a header that names the device in whose mailbox it lies. Only that device can tell whether
/// the rest is whole.
bool allEnvelopesAreSound(sql::Database& database);

/// Copies each sound envelope that can be read, and gives the number of the others that it found a trace of.
qint64 salvageEnvelopes(sql::Database& from, sql::Database& to);

} // namespace sotto::server
