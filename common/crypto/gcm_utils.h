#pragma once

#include "common/crypto/provider.h"

namespace sotto::crypto {

/// Seals values as `length | nonce | ciphertext | tag`. The length is a big-endian u32 that counts the
/// ciphertext alone, and the nonce is random. One thread uses an object at a time.
class GcmUtils {
public:
    static constexpr qsizetype Overhead = 4 + Nonce::Size + TagSize;

    /// `provider` outlives this object.
    GcmUtils(const Provider& provider, Workload workload);

    void setKey(KeyView key);
    void clearKey();

    /// Writes the result in place, in one allocation. It starts with `headroom` bytes for the caller to fill.
    QByteArray encryptAndTag(ByteView plaintext, ByteView associated, qsizetype headroom = 0);

    /// Nothing unless `sealed` is exactly one value, sealed under this key with these associated data.
    std::optional<SecretBytes> decryptAndVerify(ByteView sealed, ByteView associated);

private:
    const Provider* m_provider;
    std::unique_ptr<Gcm> m_gcm;
};

} // namespace sotto::crypto
