#pragma once

#include "client/passphrase/source.h"
#include "common/crypto/rsa_key_file.h"

namespace sotto::rsa {

/// The half of a key that a command needs. A private key holds both.
enum class KeyHalf : std::uint8_t { Public, Private };

/// `-` is standard input.
Result<crypto::RsaKeyFile> readKey(const QString& path, KeyHalf needed,
                                   const passphrase::Source& passphrases);

} // namespace sotto::rsa
