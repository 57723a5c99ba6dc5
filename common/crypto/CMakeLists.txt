find_library(SOTTO_ARGON2 argon2 REQUIRED)

sotto_library(sotto_crypto PUBLIC sotto_base PRIVATE sotto_openssl "${SOTTO_ARGON2}" "${SOTTO_PSA_LIBRARY}")
target_include_directories(sotto_crypto SYSTEM PRIVATE "${SOTTO_PSA_INCLUDE_DIR}")
if(WIN32)
    # Where mbedTLS gets random bytes.
    target_link_libraries(sotto_crypto PRIVATE bcrypt)
endif()
