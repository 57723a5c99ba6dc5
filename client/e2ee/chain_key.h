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
};

/// A used chain key must not stay in the HMAC, where it would give away a deleted message key. It is
/// overwritten with the chain's next, which opens nothing earlier. So a run of messages on one chain takes
/// one keying each.
class ChainStepper {
public:
    explicit ChainStepper(const crypto::Provider& crypto) : m_hmac(crypto.hmac()) { forget(); }

    /// Steps past message `chain.number`, and gives its key.
    MessageKey advance(Chain& chain);
    /// For when chains are erased.
    void forget() { hold(ChainKey()); }

private:
    void hold(const ChainKey& key);

    std::unique_ptr<crypto::Hmac> m_hmac;
    ChainKey m_held;
};

} // namespace sotto::e2ee
