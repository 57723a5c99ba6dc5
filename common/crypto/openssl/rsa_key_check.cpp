#include "common/crypto/rsa_key_check.h"

#include "common/crypto/openssl/handles.h"

#include <openssl/bn.h>
#include <openssl/core_names.h>

namespace sotto::crypto {
namespace {

using BigNumber = openssl::Handle<BIGNUM, BN_clear_free>;

constexpr BN_ULONG LowestExponent = 65537;
constexpr int MaxExponentBits = 32;

BigNumber keyNumber(const openssl::Key& key, const char* name) {
    BIGNUM* number = nullptr;
    openssl::succeeded(EVP_PKEY_get_bn_param(key.get(), name, &number) == 1);
    return BigNumber(number);
}

std::optional<int> bitsIfSane(const openssl::Key& key) {
    const int bits = EVP_PKEY_get_bits(key.get());
    if (bits < MinRsaBits || bits > MaxRsaBits)
        return std::nullopt;
    const BigNumber modulus = keyNumber(key, OSSL_PKEY_PARAM_RSA_N);
    const BigNumber exponent = keyNumber(key, OSSL_PKEY_PARAM_RSA_E);
    const bool sane = modulus && exponent && BN_is_odd(modulus.get()) == 1 &&
                      BN_is_odd(exponent.get()) == 1 && BN_num_bits(exponent.get()) <= MaxExponentBits &&
                      BN_get_word(exponent.get()) >= LowestExponent;
    return sane ? std::optional(bits) : std::nullopt;
}

bool primesGiveModulus(const openssl::Key& key) {
    const BigNumber modulus = keyNumber(key, OSSL_PKEY_PARAM_RSA_N);
    const BigNumber p = keyNumber(key, OSSL_PKEY_PARAM_RSA_FACTOR1);
    const BigNumber q = keyNumber(key, OSSL_PKEY_PARAM_RSA_FACTOR2);
    const BigNumber product(BN_new());
    const openssl::Handle<BN_CTX, BN_CTX_free> scratch(BN_CTX_secure_new());
    return modulus && p && q && product && scratch &&
           BN_mul(product.get(), p.get(), q.get(), scratch.get()) == 1 &&
           BN_cmp(product.get(), modulus.get()) == 0;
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
    if (!key || !primesGiveModulus(key) ||
        openssl::toDer<SecretBytes>(i2d_PrivateKey, key.get()).view() != der)
        return std::nullopt;
    return bitsIfSane(key);
}

} // namespace sotto::crypto
