find_path(SOTTO_CLI11 CLI/App.hpp REQUIRED)
sotto_library(sotto_arguments PUBLIC sotto_base)
target_include_directories(sotto_arguments SYSTEM PRIVATE "${SOTTO_CLI11}")
