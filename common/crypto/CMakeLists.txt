pkg_check_modules(Argon2 REQUIRED IMPORTED_TARGET libargon2)

# mbedTLS 2.28 ships neither a CMake package nor a pkg-config file, and 4.x renames the library.
find_path(SOTTO_PSA_INCLUDE_DIR psa/crypto.h REQUIRED)
find_library(SOTTO_PSA_LIBRARY NAMES tfpsacrypto mbedcrypto REQUIRED)

sotto_library(sotto_crypto PUBLIC sotto_base PRIVATE OpenSSL::Crypto PkgConfig::Argon2 "${SOTTO_PSA_LIBRARY}")
target_include_directories(sotto_crypto SYSTEM PRIVATE "${SOTTO_PSA_INCLUDE_DIR}")
