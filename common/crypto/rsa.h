#pragma once

#include "common/base/result.h"
#include "common/crypto/types.h"

namespace sotto::crypto {

// Keys travel and are stored as PKCS#1 DER. Signatures are RSASSA-PSS with SHA-256, MGF1-SHA-256 and a
// 32-byte salt; encryption is RSAES-OAEP with SHA-256 and MGF1-SHA-256. One thread uses an object at a time.

/// The longest plaintext that a key of `bits` encrypts.
constexpr qsizetype oaepCapacity(int bits) {
    return ((bits + 7) / 8) - (2 * Digest::Size) - 2;
}

class RsaPublicKey {
public:
    virtual ~RsaPublicKey() = default;

    virtual int bits() const = 0;
    [[nodiscard]] virtual bool verify(ByteView message, ByteView signature) const = 0;
    /// Fails with TooLarge past oaepCapacity().
    virtual Result<QByteArray> encrypt(ByteView plaintext, ByteView label) const = 0;
};

class RsaPrivateKey {
public:
    virtual ~RsaPrivateKey() = default;

    virtual int bits() const = 0;
    virtual SecretBytes privateDer() const = 0;
    virtual QByteArray publicDer() const = 0;
    virtual QByteArray sign(ByteView message) const = 0;
    /// Says nothing about which check failed.
    virtual std::optional<SecretBytes> decrypt(ByteView ciphertext, ByteView label) const = 0;
};

} // namespace sotto::crypto
