sotto_tests(LINKS sotto_core sotto_test_support PROGRAMS sotto-server sotto-cli LINUX_ONLY keychain)
