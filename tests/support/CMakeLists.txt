sotto_library(sotto_test_support FOR_SYSTEM PUBLIC sotto_base Qt6::Network Qt6::Test PRIVATE sotto_store Qt6::Sql)
target_compile_definitions(sotto_test_support PRIVATE SOTTO_BIN_DIR="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
