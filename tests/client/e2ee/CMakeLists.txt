sotto_tests(LINKS sotto_e2ee)
