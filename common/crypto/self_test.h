#pragma once

#include "common/crypto/backend.h"
#include "common/crypto/routing.h"

namespace sotto::crypto {

/// Whether a started back end gives a published answer for `algorithm`. Every program pays for this at
/// start-up, so RSA, which would cost many times the rest, is left to the test suite.
[[nodiscard]] bool passesSelfTest(const Backend& backend, Algorithm algorithm);

} // namespace sotto::crypto
