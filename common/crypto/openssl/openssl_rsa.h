#pragma once

#include "common/crypto/oaep.h"
#include "common/crypto/rsa.h"

#include <memory>

namespace sotto::crypto::openssl {

SecretBytes generateRsa(int bits);
std::unique_ptr<RsaPrivateKey> loadRsaPrivateKey(ByteView der);
std::unique_ptr<RsaPublicKey> loadRsaPublicKey(ByteView der);
std::unique_ptr<OaepEncryptor> makeOaepEncryptor(ByteView der, OaepHash hash);
std::unique_ptr<OaepDecryptor> makeOaepDecryptor(ByteView der, OaepHash hash);

} // namespace sotto::crypto::openssl
