add_executable(on-linux on_linux.cpp)
target_link_libraries(on-linux PRIVATE ws2_32)
sotto_add_windows_resources(on-linux)
add_dependencies(sotto_test_support on-linux)

sotto_tests(WIDGETS LINKS sotto_gui_driver sotto_bench_speech sotto_bench_footage PROGRAMS sotto sotto-cli sotto-rsa)
