find_library(SOTTO_ZXCVBN zxcvbn REQUIRED)
sotto_library(sotto_passphrase PUBLIC sotto_base PRIVATE "${SOTTO_ZXCVBN}")
