sotto_tests(LINKS sotto_crypto OpenSSL::Crypto)
if(LINUX)
    add_subdirectory(programs)
endif()
