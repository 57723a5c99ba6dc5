#pragma once

// Settings, peers, conversations and groups are stored twice, since much else is of no use without them, and
// a guess at whom the user trusts or has blocked would be worse than none.

#include "client/store/mending/findings.h"

namespace sotto::store {

/// From now on, whatever this connection writes to those tables goes to the spares too.
Result<> keepSpares(sql::Database& database);

/// For use inside a transaction.
class Spares : public Table {
public:
    using Table::Table;

    /// Whether the vault's key is this profile's.
    bool anyOpens();
    /// Puts back what is damaged or missing, and makes the spares that are. Groups' changes may be many, so
    /// unless `whole`, they are only given spares if they have none.
    void mend(Findings& findings, bool whole);
};

} // namespace sotto::store
