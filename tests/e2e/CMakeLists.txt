sotto_tests(LINKS sotto_test_support sotto_protocol PROGRAMS sotto-server sotto-cli sotto-rsa sotto)
