find_package(ICU 70 REQUIRED COMPONENTS uc i18n)
pkg_check_modules(MD4C REQUIRED IMPORTED_TARGET md4c)
sotto_library(sotto_text PUBLIC sotto_protocol PRIVATE ICU::uc ICU::i18n PkgConfig::MD4C)
