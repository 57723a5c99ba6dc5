#pragma once

#include "common/crypto/rsa.h"

#include <memory>

namespace sotto::crypto::openssl {

SecretBytes generateRsa(int bits);
std::unique_ptr<RsaPrivateKey> loadRsaPrivateKey(ByteView der);
std::unique_ptr<RsaPublicKey> loadRsaPublicKey(ByteView der);

} // namespace sotto::crypto::openssl
