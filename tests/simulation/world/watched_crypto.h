#pragma once

#include "common/crypto/provider.h"

namespace sotto::simulation {

/// What a run's cryptography has done. One exists at a time.
struct CryptoWatch {
    CryptoWatch();
    CryptoWatch(const CryptoWatch&) = delete;
    CryptoWatch& operator=(const CryptoWatch&) = delete;
    ~CryptoWatch();

    /// OpenSSL's primitives, with all randomness from `seed`, RSA keys from the stock, and every use of
    /// AES-GCM reported here.
    static crypto::Provider provider(quint64 seed);

    int nextRsaKey = 0;
    /// For each key and nonce, the tag of what was sealed under them. Both are hashed, to fit a long run.
    QHash<std::size_t, std::size_t> seals;
    /// How often a key and nonce sealed something else than before.
    int reusedNonces = 0;
    /// If set, it sees each attempt to open something. A failed one has no plaintext.
    std::function<void(ByteView associated, ByteView plaintext)> opened;
};

} // namespace sotto::simulation
