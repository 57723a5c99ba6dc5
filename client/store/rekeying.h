#pragma once

#include "client/store/tables/table.h"

namespace sotto::store {

/// Seals every value of a profile again under `next`, and renews the tags of what could be guessed: names and
/// accounts. The tags of random ids tell nothing, and some cannot be made again, so their key is carried
/// over. For use inside a transaction.
void rekey(sql::Database& database, Vault& present, Vault& next);

/// Gives `vault` the key that rekey() has carried over, if it ever ran. For use inside a transaction.
void loadIdTagKey(sql::Database& database, Vault& vault);

} // namespace sotto::store
