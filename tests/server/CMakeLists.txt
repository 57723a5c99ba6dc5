add_subdirectory(support)
add_subdirectory(bench)
add_subdirectory(cluster)
sotto_tests(LINKS sotto_test_server_support sotto_server_commands PROGRAMS sotto-server)

# These bound the server's memory, and AddressSanitizer would hold back 256 MiB of what it frees.
set_tests_properties(server.faults server.files PROPERTIES
    ENVIRONMENT_MODIFICATION "ASAN_OPTIONS=string_append::quarantine_size_mb=1")
