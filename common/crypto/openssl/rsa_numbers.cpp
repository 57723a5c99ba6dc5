#include "common/crypto/openssl/rsa_numbers.h"

#include <openssl/core_names.h>

namespace sotto::crypto::openssl {
namespace {

constexpr int MaxExponentBits = 32;

BigNumber secretNumber(const Key& key, const QByteArray& name) {
    BigNumber number = keyNumber(key, name.constData());
    if (number)
        BN_set_flags(number.get(), BN_FLG_CONSTTIME);
    return number;
}

bool areInverses(const BigNumber& a, const BigNumber& b, const BigNumber& modulus, BN_CTX* scratch) {
    const BigNumber product(BN_new());
    return a && b && modulus && product &&
           BN_mod_mul(product.get(), a.get(), b.get(), modulus.get(), scratch) == 1 &&
           BN_is_one(product.get()) == 1;
}

} // namespace

BigNumber keyNumber(const Key& key, const char* name) {
    BIGNUM* number = nullptr;
    succeeded(EVP_PKEY_get_bn_param(key.get(), name, &number) == 1);
    return BigNumber(number);
}

bool publicNumbersAreSane(const Key& key, BN_ULONG lowestExponent) {
    const BigNumber modulus = keyNumber(key, OSSL_PKEY_PARAM_RSA_N);
    const BigNumber exponent = keyNumber(key, OSSL_PKEY_PARAM_RSA_E);
    return modulus && exponent && BN_is_odd(modulus.get()) == 1 && BN_is_odd(exponent.get()) == 1 &&
           BN_num_bits(exponent.get()) <= MaxExponentBits && BN_get_word(exponent.get()) >= lowestExponent;
}

bool privateNumbersAgree(const Key& key) {
    const Handle<BN_CTX, BN_CTX_free> scratch(BN_CTX_secure_new());
    const BigNumber product(BN_dup(BN_value_one()));
    require(scratch && product, "an RSA key check");
    const BigNumber e = keyNumber(key, OSSL_PKEY_PARAM_RSA_E);
    const BigNumber d = secretNumber(key, OSSL_PKEY_PARAM_RSA_D);
    for (int i = 1;; ++i) {
        const BigNumber prime = secretNumber(key, OSSL_PKEY_PARAM_RSA_FACTOR + QByteArray::number(i));
        if (!prime)
            break;
        const BigNumber exponent = secretNumber(key, OSSL_PKEY_PARAM_RSA_EXPONENT + QByteArray::number(i));
        const BigNumber& order = prime;
        if (!succeeded(BN_mul(product.get(), product.get(), prime.get(), scratch.get()) == 1 &&
                       BN_sub_word(order.get(), 1) == 1 && areInverses(e, d, order, scratch.get()) &&
                       areInverses(e, exponent, order, scratch.get())))
            return false;
    }
    return succeeded(BN_cmp(product.get(), keyNumber(key, OSSL_PKEY_PARAM_RSA_N).get()) == 0 &&
                     areInverses(secretNumber(key, OSSL_PKEY_PARAM_RSA_FACTOR2),
                                 secretNumber(key, OSSL_PKEY_PARAM_RSA_COEFFICIENT1),
                                 secretNumber(key, OSSL_PKEY_PARAM_RSA_FACTOR1), scratch.get()));
}

} // namespace sotto::crypto::openssl
