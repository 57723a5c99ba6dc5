#pragma once

#include "tests/simulation/world/ledger.h"
#include "tests/simulation/world/world.h"

namespace sotto::simulation {

/// One line for each broken invariant. It looks only at what the clients show, in a world that has settled.
QStringList audit(World& world, const Ledger& ledger);

} // namespace sotto::simulation
