#pragma once

#include "common/crypto/gcm.h"

#include <openssl/types.h>

#include <memory>

namespace sotto::crypto::openssl {

std::unique_ptr<Gcm> makeGcm(const EVP_CIPHER* aes256Gcm);

} // namespace sotto::crypto::openssl
