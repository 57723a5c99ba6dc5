#pragma once

#include "common/crypto/provider.h"

namespace sotto::e2ee {

using MessageKey = Secret<32, struct MessageKeyRole>;
using ChainKey = Secret<32, struct ChainKeyRole>;

/// One direction's symmetric ratchet.
struct Chain {
    ChainKey key;
    /// The number of the message that `key` is for.
    std::uint32_t number = 0;

    Chain clone() const { return {key.clone(), number}; }
    /// Steps past message `number`, and gives its key.
    MessageKey advance(const crypto::Provider& crypto);
};

} // namespace sotto::e2ee
