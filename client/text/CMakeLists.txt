find_package(ICU 70 REQUIRED COMPONENTS uc i18n)
sotto_library(sotto_text PUBLIC sotto_protocol PRIVATE ICU::uc ICU::i18n)
