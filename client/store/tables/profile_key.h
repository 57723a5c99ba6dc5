#pragma once

#include "common/base/secret.h"

namespace sotto::store {

/// All that a profile seals is under keys that derive from this one.
using ProfileKey = Secret<32, struct ProfileKeyRole>;

} // namespace sotto::store
