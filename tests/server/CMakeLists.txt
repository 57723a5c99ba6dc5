add_subdirectory(support)
sotto_tests(LINKS sotto_test_server_support sotto_server_admin PROGRAMS sotto-server sotto-bench)
