#pragma once

#include "common/base/bytes.h"

namespace sotto::crypto {

inline constexpr int MinRsaBits = 2048;
/// Bounds the work that someone else's key can ask of us.
inline constexpr int MaxRsaBits = 16384;

// One implementation judges keys for both back ends, so that they accept the same ones. A key is identified
// by the hash of its bytes, so it may have only one encoding. Each function gives the size of the modulus
// if `der` is canonical PKCS#1, the modulus is odd and within the limits, and the exponent is odd, at least
// 65537 and under 2^32.

std::optional<int> checkRsaPublicKey(ByteView der);
/// Also refuses a key with more than two primes, or whose numbers do not belong together.
std::optional<int> checkRsaPrivateKey(ByteView der);

} // namespace sotto::crypto
