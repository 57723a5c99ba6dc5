find_package(PNG REQUIRED)
pkg_check_modules(HEIF REQUIRED IMPORTED_TARGET libheif)
sotto_library(sotto_picture_decoder WIDGETS PUBLIC sotto_decoding Qt6::Widgets PRIVATE sotto_pictures PNG::PNG PkgConfig::HEIF)
sotto_program(sotto-picture-decoder WIDGETS LINKS sotto_picture_decoder)
