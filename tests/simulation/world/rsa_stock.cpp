// RSA_set0_key() and its kin are the short way from two primes to DER.
#define OPENSSL_SUPPRESS_DEPRECATED

#include "tests/simulation/world/rsa_stock.h"

#include "common/crypto/openssl/handles.h"

#include <openssl/rsa.h>

namespace sotto::simulation {
namespace {

using crypto::openssl::Handle;

/// (0xc0 + 4 i) * 2^1528, plus the i-th of these, is prime.
constexpr std::array PrimeOffsets{1837, 583, 47,   2255, 321,  1359, 1193, 2971,
                                  3069, 329, 3189, 2507, 1637, 97,   1263, 589};

BIGNUM* stockPrime(std::size_t index, int less = 0) {
    BIGNUM* prime = BN_new();
    BN_set_word(prime, 0xc0 + 4 * index);
    BN_lshift(prime, prime, 1528);
    BN_add_word(prime, PrimeOffsets.at(index) - less);
    return prime;
}

/// The next prime that suits every one of the stock's.
BN_ULONG exponentAfter(BN_ULONG exponent) {
    const Handle<BIGNUM, BN_free> number(BN_new());
    for (;;) {
        BN_set_word(number.get(), ++exponent);
        bool suits = BN_check_prime(number.get(), nullptr, nullptr) == 1;
        for (std::size_t index = 0; suits && index < PrimeOffsets.size(); ++index)
            suits = BN_mod_word(Handle<BIGNUM, BN_free>(stockPrime(index, 1)).get(), exponent) != 0;
        if (suits)
            return exponent;
    }
}

SecretBytes keyFromPrimes(std::size_t first, std::size_t second, BN_ULONG exponent) {
    const Handle<BN_CTX, BN_CTX_free> context(BN_CTX_new());
    const Handle<BIGNUM, BN_free> pLess(stockPrime(first, 1));
    const Handle<BIGNUM, BN_free> qLess(stockPrime(second, 1));
    const Handle<BIGNUM, BN_free> totient(BN_new());
    BIGNUM* p = stockPrime(first);
    BIGNUM* q = stockPrime(second);
    BIGNUM* n = BN_new();
    BIGNUM* e = BN_new();
    BN_set_word(e, exponent);
    BN_mul(n, p, q, context.get());
    BN_mul(totient.get(), pLess.get(), qLess.get(), context.get());
    const auto inverse = [&](const BIGNUM* of, const BIGNUM* modulus) {
        return BN_mod_inverse(nullptr, of, modulus, context.get());
    };
    const Handle<RSA, RSA_free> key(RSA_new());
    RSA_set0_crt_params(key.get(), inverse(e, pLess.get()), inverse(e, qLess.get()), inverse(q, p));
    RSA_set0_key(key.get(), n, e, inverse(e, totient.get()));
    RSA_set0_factors(key.get(), p, q);

    SecretBytes der(i2d_RSAPrivateKey(key.get(), nullptr));
    std::uint8_t* end = der.writable().data();
    i2d_RSAPrivateKey(key.get(), &end);
    return der;
}

} // namespace

SecretBytes stockRsaKey(int number) {
    static std::vector<SecretBytes> keys;
    static BN_ULONG exponent = RSA_F4 - 1;
    while (std::ssize(keys) <= number) {
        exponent = exponentAfter(exponent);
        for (std::size_t first = 0; first < PrimeOffsets.size(); ++first) {
            for (std::size_t second = 0; second < first; ++second)
                keys.push_back(keyFromPrimes(first, second, exponent));
        }
    }
    return keys[number].clone();
}

} // namespace sotto::simulation
