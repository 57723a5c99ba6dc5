sotto_tests(WIDGETS LINKS sotto_pictures sotto_test_support PROGRAMS sotto-cli sotto-server)
