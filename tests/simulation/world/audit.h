#pragma once

#include "tests/simulation/world/ledger.h"
#include "tests/simulation/world/world.h"

namespace sotto::simulation {

/// One line for each broken invariant. It looks only at what the clients show, in a world that has settled.
QStringList audit(World& world, const Ledger& ledger);

/// Lets weeks pass, after which nothing may be left whose timer was running.
QStringList auditTimers(World& world);

} // namespace sotto::simulation
