#pragma once

#include "client/e2ee/chain_key.h"
#include "common/crypto/gcm_utils.h"

namespace sotto::e2ee {

/// The primitives that channels work with. One serves all the channels of a thread.
struct Cipher {
    explicit Cipher(const crypto::Provider& provider)
        : crypto(provider), gcm(provider, crypto::Workload::Messages), chains(provider) {}

    const crypto::Provider& crypto;
    crypto::GcmUtils gcm;
    ChainStepper chains;
};

} // namespace sotto::e2ee
