add_subdirectory(support)
add_subdirectory(bench)
add_subdirectory(cluster)
sotto_tests(LINKS sotto_test_server_support sotto_server_admin PROGRAMS sotto-server)
