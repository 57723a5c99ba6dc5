#pragma once

// ML-KEM-768 of FIPS 203, on OpenSSL. Programs go through Provider, which supplies the random bytes.

#include "common/crypto/types.h"

#include <optional>

namespace sotto::crypto::mlkem {

QByteArray publicKeyOf(const KemSeed& seed);
/// Nothing if `publicKey` fails the standard's checks.
std::optional<KemCapsule> encapsulate(ByteView publicKey, KeyView randomness);
/// `privateKey` is a KemSeed, or the standard's expanded key. A wrong ciphertext gives a wrong secret and no
/// error. Nothing only if a length is wrong, or an expanded key fails the standard's check.
std::optional<KemSecret> decapsulate(ByteView privateKey, ByteView ciphertext);

} // namespace sotto::crypto::mlkem
