add_subdirectory(wire)

find_library(SOTTO_FAKETIME libfaketimeMT.so.1 PATHS /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/faketime REQUIRED)
sotto_tests(LINKS sotto_test_wire sotto_bench_relay PROGRAMS sotto-server sotto-cli sotto-rsa)
target_compile_definitions(test.formats.releases PRIVATE SOTTO_FAKETIME="${SOTTO_FAKETIME}")
