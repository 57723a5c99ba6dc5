add_subdirectory(driver)

sotto_tests(WIDGETS LINKS sotto_gui_driver sotto_bench_archive PROGRAMS sotto sotto-cli sotto-server LINUX_ONLY desktop)

if(NOT LINUX)
    return()
endif()
find_package(Qt6 REQUIRED COMPONENTS DBus)
target_link_libraries(test.client.gui.desktop PRIVATE Qt6::DBus)

# Where a program in tests/bin looks for the decoders.
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/tests/lib")
file(CREATE_LINK "${PROJECT_BINARY_DIR}/bin" "${PROJECT_BINARY_DIR}/tests/lib/sotto" SYMBOLIC)
