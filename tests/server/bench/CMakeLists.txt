sotto_tests(LINKS sotto_test_support PROGRAMS sotto-bench)
