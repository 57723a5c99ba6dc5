# OpenSSL and mbedTLS: those that scripts/build-crypto has built, or else the system's.

set(SOTTO_OWN_CRYPTO "${PROJECT_SOURCE_DIR}/build/crypto" CACHE PATH "Where scripts/build-crypto builds")
if(LINUX AND EXISTS "${SOTTO_OWN_CRYPTO}/versions")
    set(SOTTO_CARRIES_CRYPTO ON)
    # Not cached, so that they also hold in a folder that was configured before.
    set(OPENSSL_INCLUDE_DIR "${SOTTO_OWN_CRYPTO}/include")
    set(OPENSSL_CRYPTO_LIBRARY "${SOTTO_OWN_CRYPTO}/lib/libcrypto.so")
    set(OPENSSL_SSL_LIBRARY "${SOTTO_OWN_CRYPTO}/lib/libssl.so")
    set(SOTTO_PSA_INCLUDE_DIR "${SOTTO_OWN_CRYPTO}/include")
    set(SOTTO_PSA_LIBRARY "${SOTTO_OWN_CRYPTO}/lib/libmbedcrypto.a")
    # Qt 6.4 opens "libssl.so" at run time. Only the older kind of search path leads it to this one.
    add_link_options(LINKER:--disable-new-dtags)
endif()

find_package(OpenSSL 3.5)
if(NOT OpenSSL_FOUND)
    message(FATAL_ERROR "Sotto needs OpenSSL 3.5 and mbedTLS 3.6. On Debian 12, scripts/build-crypto builds them.")
endif()
# mbedTLS 4 renames the library.
find_path(SOTTO_PSA_INCLUDE_DIR psa/crypto.h REQUIRED)
find_library(SOTTO_PSA_LIBRARY NAMES tfpsacrypto mbedcrypto REQUIRED)

# Qt and libpq ask for OpenSSL by name, and get the one that is loaded. So every program loads both of its libraries
# first, used or not, and no process holds two OpenSSLs.
add_library(sotto_openssl INTERFACE)
target_link_libraries(sotto_openssl INTERFACE OpenSSL::Crypto)
if(LINUX)
    target_link_options(sotto_openssl INTERFACE
        "-Wl,--push-state,--no-as-needed,${OPENSSL_SSL_LIBRARY},${OPENSSL_CRYPTO_LIBRARY},--pop-state")
endif()
