# OpenSSL and mbedTLS: those that scripts/build-crypto has built, or else the system's.

set(SOTTO_OWN_CRYPTO "${PROJECT_SOURCE_DIR}/build/crypto" CACHE PATH "Where scripts/build-crypto builds")
if(EXISTS "${SOTTO_OWN_CRYPTO}/versions")
    set(SOTTO_CARRIES_CRYPTO ON)
    # Not cached, so that they also hold in a folder that was configured before.
    set(OPENSSL_INCLUDE_DIR "${SOTTO_OWN_CRYPTO}/include")
    set(OPENSSL_CRYPTO_LIBRARY "${SOTTO_OWN_CRYPTO}/lib/libcrypto.so")
    set(OPENSSL_SSL_LIBRARY "${SOTTO_OWN_CRYPTO}/lib/libssl.so")
    set(SOTTO_PSA_INCLUDE_DIR "${SOTTO_OWN_CRYPTO}/include")
    set(SOTTO_PSA_LIBRARY "${SOTTO_OWN_CRYPTO}/lib/libmbedcrypto.a")
endif()

find_package(OpenSSL 3.5)
if(NOT OpenSSL_FOUND)
    message(FATAL_ERROR "Sotto needs OpenSSL 3.5 and mbedTLS 3.6. On Debian 12, scripts/build-crypto builds them.")
endif()
# mbedTLS 4 renames the library.
find_path(SOTTO_PSA_INCLUDE_DIR psa/crypto.h REQUIRED)
find_library(SOTTO_PSA_LIBRARY NAMES tfpsacrypto mbedcrypto REQUIRED)

# Qt and libpq ask for libssl by name at run time, and get the one that is loaded. So every program loads it at its
# start, used or not, and no process holds two OpenSSLs.
add_library(sotto_openssl INTERFACE)
target_link_libraries(sotto_openssl INTERFACE OpenSSL::Crypto
    "-Wl,--push-state,--no-as-needed,${OPENSSL_SSL_LIBRARY},--pop-state")
