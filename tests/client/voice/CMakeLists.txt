sotto_tests(LINKS sotto_bench_voice sotto_server_voice sotto_test_server_support PROGRAMS sotto-server sotto-cli sotto-bench)
add_subdirectory(window)
