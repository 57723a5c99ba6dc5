find_package(Threads REQUIRED)
pkg_check_modules(LIBPQ REQUIRED IMPORTED_TARGET libpq)
find_package(CURL 7.88 REQUIRED)
sotto_library(sotto_server_storage PUBLIC sotto_server_registry sotto_sql Threads::Threads
    PRIVATE Qt6::Network Qt6::Sql PkgConfig::LIBPQ CURL::libcurl)
