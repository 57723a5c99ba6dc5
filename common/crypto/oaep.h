#pragma once

#include "common/crypto/types.h"

namespace sotto::crypto {

// RSAES-OAEP for many blocks under one key. Each object has its own copy of the key and its own context, set
// up once, so give each thread one. On mbedTLS they still take turns.

/// The hash of the label and of MGF1. SHA-1 is for formats that others have fixed.
enum class OaepHash : std::uint8_t { Sha256, Sha1 };

/// How much shorter than a block its longest plaintext is.
constexpr qsizetype oaepOverhead(OaepHash hash) {
    return (2 * (hash == OaepHash::Sha1 ? 20 : Digest::Size)) + 2;
}

class OaepEncryptor {
public:
    virtual ~OaepEncryptor() = default;

    /// `block` is as long as the modulus, and `plaintext` at least oaepOverhead() shorter.
    virtual void encrypt(ByteView plaintext, ByteView label, MutableBytes block) = 0;
};

class OaepDecryptor {
public:
    virtual ~OaepDecryptor() = default;

    /// The plaintext, at the start of `buffer`, which is as long as the modulus. Says nothing about which
    /// check failed.
    virtual std::optional<ByteView> decrypt(ByteView block, ByteView label, MutableBytes buffer) = 0;
};

} // namespace sotto::crypto
