sotto_tests(WIDGETS LINKS sotto_gui_driver sotto_bench_speech sotto_bench_footage PROGRAMS sotto-server sotto-cli)
find_package(Qt6 REQUIRED COMPONENTS DBus)
target_link_libraries(test.client.voice.window.watching PRIVATE Qt6::DBus xcb)
