#pragma once

#include "common/crypto/types.h"

namespace sotto::crypto {

using Nonce = FixedBytes<12, struct NonceRole>;
inline constexpr qsizetype TagSize = 16;

/// AES-256-GCM under one key at a time. One thread uses an object at a time. To seal or open
/// without a key ends the program.
class Gcm {
public:
    virtual ~Gcm() = default;

    virtual void setKey(KeyView key) = 0;
    /// Leaves no trace of the key in memory.
    virtual void clearKey() = 0;

    /// Writes ciphertext and tag to `sealed`, which is TagSize longer than `plaintext`.
    virtual void seal(const Nonce& nonce, ByteView associated, ByteView plaintext, MutableBytes sealed) = 0;

    /// `plaintext` is TagSize shorter than `sealed`, and holds zeros after a failure.
    [[nodiscard]] virtual bool open(const Nonce& nonce, ByteView associated, ByteView sealed,
                                    MutableBytes plaintext) = 0;
};

} // namespace sotto::crypto
