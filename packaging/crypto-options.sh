# shellcheck shell=bash disable=SC2034
# What every build of Sotto's own OpenSSL and mbedTLS has in common.

# Qt, libpq and libnats load OpenSSL too, so only what none of them uses is left out.
openssl_omits=(no-tests no-apps no-docs no-module no-legacy no-dynamic-engine no-quic no-cmp no-cms no-ts no-slh-dsa
    no-ec2m no-aria no-camellia no-idea no-sm2 no-sm3 no-sm4 no-mdc2 no-argon2)

# Locks, and no private copy of each buffer, which only a caller in another process would need.
configure_mbedtls() {
    sed -i -E 's@^//(#define MBEDTLS_(THREADING_C|THREADING_PTHREAD|PSA_ASSUME_EXCLUSIVE_BUFFERS))$@\1@' \
        include/mbedtls/mbedtls_config.h
}
