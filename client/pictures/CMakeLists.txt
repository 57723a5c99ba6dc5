find_package(ZLIB REQUIRED)
sotto_library(sotto_pictures PUBLIC sotto_base PRIVATE ZLIB::ZLIB)
