#pragma once

#include "common/base/clock.h"
#include "common/crypto/provider.h"

namespace sotto::core {

class Network;

/// TLS 1.3 over TCP, through the system's proxy if it has one.
const Network& tlsNetwork();

/// What the core takes from the program around it. It outlives everything that is given it.
struct Environment {
    const crypto::Provider& crypto;
    const Clock& clock;
    const Network& network = tlsNetwork();
    /// How many one-time prekeys it leaves with the server. Each takes a signature.
    int prekeyStock = 100;
};

} // namespace sotto::core
