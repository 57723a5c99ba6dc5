add_subdirectory(driver)

sotto_tests(WIDGETS LINKS sotto_gui_driver PROGRAMS sotto sotto-cli sotto-server)
