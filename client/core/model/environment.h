#pragma once

#include "common/base/clock.h"
#include "common/crypto/provider.h"

namespace sotto::core {

class Network;

/// TLS 1.3 over TCP, through the system's proxy if it has one.
const Network& tlsNetwork();

/// What the core takes from the program around it. All three outlive everything that is given them.
struct Environment {
    const crypto::Provider& crypto;
    const Clock& clock;
    const Network& network = tlsNetwork();
};

} // namespace sotto::core
