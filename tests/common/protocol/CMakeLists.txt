sotto_tests(LINKS sotto_protocol)
