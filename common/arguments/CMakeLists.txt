find_package(CLI11 2.1 REQUIRED)
sotto_library(sotto_arguments PUBLIC sotto_base PRIVATE CLI11::CLI11)
