sotto_tests(LINKS sotto_sql sotto_test_support)
