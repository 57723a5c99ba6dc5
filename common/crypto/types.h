#pragma once

#include "common/base/secret.h"

namespace sotto::crypto {

using Digest = FixedBytes<32, struct DigestRole>;

/// A borrowed 256-bit key of any role.
using KeyView = std::span<const std::uint8_t, 32>;
using KeyOutput = std::span<std::uint8_t, 32>;

using X25519Public = FixedBytes<32, struct X25519PublicRole>;
using X25519Private = Secret<32, struct X25519PrivateRole>;
using X25519Shared = Secret<32, struct X25519SharedRole>;

struct X25519KeyPair {
    X25519Private privateKey;
    X25519Public publicKey;

    X25519KeyPair clone() const { return {privateKey.clone(), publicKey}; }
};

inline constexpr qsizetype KemPublicKeySize = 1184;
inline constexpr qsizetype KemCiphertextSize = 1088;
/// An ML-KEM-768 private key, in its short form.
using KemSeed = Secret<64, struct KemSeedRole>;
using KemSecret = Secret<32, struct KemSecretRole>;

struct KemKeyPair {
    KemSeed seed;
    QByteArray publicKey;
};

struct KemCapsule {
    QByteArray ciphertext;
    KemSecret secret;
};

} // namespace sotto::crypto
