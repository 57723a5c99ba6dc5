#include "common/crypto/rsa_key_check.h"

#include "common/crypto/openssl/rsa_numbers.h"

#include <openssl/core_names.h>

namespace sotto::crypto {
namespace {

constexpr BN_ULONG LowestExponent = 65537;

std::optional<int> bitsIfSane(const openssl::Key& key) {
    const int bits = EVP_PKEY_get_bits(key.get());
    const bool sane =
        bits >= MinRsaBits && bits <= MaxRsaBits && openssl::publicNumbersAreSane(key, LowestExponent);
    return sane ? std::optional(bits) : std::nullopt;
}

} // namespace

std::optional<int> checkRsaPublicKey(ByteView der) {
    const openssl::Key key = openssl::parseKey(d2i_PublicKey, EVP_PKEY_RSA, der);
    if (!key || openssl::toDer<QByteArray>(i2d_PublicKey, key.get()) != der)
        return std::nullopt;
    return bitsIfSane(key);
}

std::optional<int> checkRsaPrivateKey(ByteView der) {
    const openssl::Key key = openssl::parseKey(d2i_PrivateKey, EVP_PKEY_RSA, der);
    const std::optional<int> bits = key ? bitsIfSane(key) : std::nullopt;
    if (!bits || openssl::keyNumber(key, OSSL_PKEY_PARAM_RSA_FACTOR3) || !openssl::privateNumbersAgree(key) ||
        openssl::toDer<SecretBytes>(i2d_PrivateKey, key.get()).view() != der)
        return std::nullopt;
    return bits;
}

} // namespace sotto::crypto
