sotto_tests(LINKS sotto_test_server_support sotto_server_commands sotto_bench_voice sotto_bench_footage PROGRAMS sotto-server sotto-cli)

find_library(SOTTO_FAKETIME libfaketimeMT.so.1 PATHS /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/faketime REQUIRED)
target_compile_definitions(test.server.cluster.absence PRIVATE SOTTO_FAKETIME="${SOTTO_FAKETIME}")
