#pragma once

#include "common/base/clock.h"
#include "common/crypto/provider.h"

namespace sotto::core {

/// What the core takes from the program around it. Both outlive everything that is given them.
struct Environment {
    const crypto::Provider& crypto;
    const Clock& clock;
};

} // namespace sotto::core
