#pragma once

#include "common/base/result.h"
#include "common/crypto/types.h"

namespace sotto::crypto {

/// The defaults are RFC 9106's second recommendation.
struct Argon2Cost {
    std::uint32_t memoryKib = 64 * 1024;
    std::uint32_t passes = 3;
    std::uint32_t lanes = 4;
};

/// Fails with Malformed for a cost that no version of Sotto would write, as a damaged file may hold.
Result<> argon2id(ByteView passphrase, ByteView salt, const Argon2Cost& cost, KeyOutput output);

} // namespace sotto::crypto
