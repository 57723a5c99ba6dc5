#pragma once

#include "common/base/secret.h"

namespace sotto::simulation {

/// One of 2,400 fixed RSA-3072 keys, as PKCS#1 DER. They share their primes, which
/// are public, so they protect nothing. To generate one key would take as long as a whole run.
SecretBytes stockRsaKey(int number);

} // namespace sotto::simulation
