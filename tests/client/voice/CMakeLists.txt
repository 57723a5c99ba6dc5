sotto_tests(LINKS sotto_bench_speech sotto_test_support PROGRAMS sotto-server sotto-cli sotto-bench
    LINUX_ONLY bench switchboard)
if(LINUX)
    target_link_libraries(test.client.voice.switchboard PRIVATE sotto_bench_voice sotto_server_voice sotto_test_server_support)
    add_subdirectory(window)
endif()
