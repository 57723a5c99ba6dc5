add_subdirectory(driver)

sotto_tests(WIDGETS LINKS sotto_gui_driver sotto_bench_archive PROGRAMS sotto sotto-cli sotto-server)
