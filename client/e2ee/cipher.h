#pragma once

#include "common/crypto/gcm_utils.h"

namespace sotto::e2ee {

/// The primitives that channels work with. One serves all the channels of a thread.
struct Cipher {
    explicit Cipher(const crypto::Provider& provider)
        : crypto(provider), gcm(provider, crypto::Workload::Messages) {}

    const crypto::Provider& crypto;
    crypto::GcmUtils gcm;
};

} // namespace sotto::e2ee
