find_package(Qt6Keychain REQUIRED)
find_library(SOTTO_ZIP zip REQUIRED)
sotto_library(sotto_core PUBLIC sotto_store sotto_e2ee sotto_pictures sotto_text sotto_net
    PRIVATE Qt6Keychain::Qt6Keychain "${SOTTO_ZIP}")
