pkg_check_modules(Argon2 REQUIRED IMPORTED_TARGET libargon2)
sotto_library(sotto_simulation PUBLIC sotto_core PRIVATE Qt6::Test sotto_server_routing OpenSSL::Crypto PkgConfig::Argon2)
# For these test programs alone: see disk.cpp and watched_crypto.cpp.
target_link_options(sotto_simulation INTERFACE LINKER:--wrap=argon2id_ctx,--export-dynamic-symbol=pwrite64
    LINKER:--export-dynamic-symbol=fsync,--export-dynamic-symbol=fdatasync)
target_compile_definitions(sotto_simulation PRIVATE SOTTO_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
