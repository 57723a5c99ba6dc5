pkg_check_modules(NATS REQUIRED IMPORTED_TARGET libnats)
sotto_library(sotto_server_cluster PUBLIC sotto_server_voice PRIVATE PkgConfig::NATS)
