sotto_tests(LINKS sotto_base)
