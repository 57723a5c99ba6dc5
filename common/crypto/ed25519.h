#pragma once

// Ed25519 of RFC 8032, on OpenSSL, for a key that must derive from a short secret.

#include "common/crypto/types.h"

namespace sotto::crypto::ed25519 {

using Seed = Secret<32, struct Ed25519SeedRole>;
using PublicKey = FixedBytes<32, struct Ed25519PublicRole>;
using Signature = FixedBytes<64, struct Ed25519SignatureRole>;

PublicKey publicKeyOf(const Seed& seed);
Signature sign(const Seed& seed, ByteView message);
[[nodiscard]] bool verify(const PublicKey& key, ByteView message, const Signature& signature);

} // namespace sotto::crypto::ed25519
