# libFuzzer needs Clang, so only the fuzz preset links this. Elsewhere the linter still reads it.
sotto_library(sotto_fuzz_targets PUBLIC sotto_voice sotto_rsa sotto_server_commands)
set_target_properties(sotto_fuzz_targets PROPERTIES EXCLUDE_FROM_ALL ON)
target_compile_definitions(sotto_fuzz_targets PRIVATE SOTTO_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

if(SOTTO_SANITIZE MATCHES "fuzzer-no-link")
    add_executable(sotto-fuzz "${PROJECT_BINARY_DIR}/sotto_pch_core.cpp")
    target_link_libraries(sotto-fuzz PRIVATE sotto_fuzz_targets)
    target_link_options(sotto-fuzz PRIVATE -fsanitize=fuzzer)
endif()
