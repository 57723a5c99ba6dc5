sotto_tests(LINKS sotto_text)
