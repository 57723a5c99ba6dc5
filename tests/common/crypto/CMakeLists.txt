sotto_tests(LINKS sotto_crypto OpenSSL::Crypto)
add_subdirectory(programs)
