pkg_check_modules(Argon2 REQUIRED IMPORTED_TARGET libargon2)

sotto_library(sotto_crypto PUBLIC sotto_base PRIVATE sotto_openssl PkgConfig::Argon2 "${SOTTO_PSA_LIBRARY}")
target_include_directories(sotto_crypto SYSTEM PRIVATE "${SOTTO_PSA_INCLUDE_DIR}")
