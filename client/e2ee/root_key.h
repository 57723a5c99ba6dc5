#pragma once

#include "client/e2ee/chain_key.h"

namespace sotto::e2ee {

using RootKey = Secret<32, struct RootKeyRole>;

struct RatchetStep {
    RootKey root;
    Chain chain;
};

/// The Diffie-Hellman ratchet, which also takes in `kemSecret` unless that is null. Nothing if `theirs` is of
/// low order.
std::optional<RatchetStep> stepRoot(const crypto::Provider& crypto, const RootKey& root,
                                    const crypto::X25519KeyPair& ours, const crypto::X25519Public& theirs,
                                    const crypto::KemSecret* kemSecret);

} // namespace sotto::e2ee
