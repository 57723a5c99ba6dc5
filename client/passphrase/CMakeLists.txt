find_library(SOTTO_ZXCVBN zxcvbn REQUIRED)
sotto_library(sotto_passphrase PUBLIC sotto_platform PRIVATE "${SOTTO_ZXCVBN}")
