sotto_tests(LINKS sotto_bench_speech sotto_bench_footage sotto_hardware sotto_test_support
    PROGRAMS sotto-server sotto-cli sotto-bench LINUX_ONLY bench camera switchboard video_path)
if(LINUX)
    target_link_libraries(test.client.voice.switchboard PRIVATE sotto_bench_voice sotto_server_voice sotto_test_server_support)
    target_link_libraries(test.client.voice.video_path PRIVATE sotto_server_voice)
    add_subdirectory(window)
endif()
