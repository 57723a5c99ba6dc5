sotto_tests(WIDGETS LINKS sotto_pictures sotto_test_support Qt6::Widgets PROGRAMS sotto-cli sotto-server)
