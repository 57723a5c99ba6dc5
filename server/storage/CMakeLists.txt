find_package(Threads REQUIRED)
sotto_library(sotto_server_storage PUBLIC sotto_server_registry sotto_sql Threads::Threads)
