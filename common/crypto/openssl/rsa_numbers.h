#pragma once

#include "common/crypto/openssl/handles.h"

#include <openssl/bn.h>

namespace sotto::crypto::openssl {

using BigNumber = Handle<BIGNUM, BN_clear_free>;

/// Null if the key has no number of that name.
BigNumber keyNumber(const Key& key, const char* name);

/// Whether the modulus is odd, and the exponent odd, at least `lowestExponent` and under 2^32.
bool publicNumbersAreSane(const Key& key, BN_ULONG lowestExponent);

/// Whether the private numbers belong to the public ones. It finds damage in microseconds, where OpenSSL's
/// own check tests for primality and takes up to seconds.
bool privateNumbersAgree(const Key& key);

} // namespace sotto::crypto::openssl
