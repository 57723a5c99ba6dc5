find_package(Qt6Keychain REQUIRED)
sotto_library(sotto_core PUBLIC sotto_store sotto_e2ee sotto_pictures Qt6::Network PRIVATE Qt6Keychain::Qt6Keychain)
