sotto_tests(LINKS sotto_test_support sotto_protocol PROGRAMS sotto-server sotto-cli sotto-rsa sotto)
find_library(SOTTO_FAKETIME libfaketimeMT.so.1 PATHS /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/faketime REQUIRED)
target_compile_definitions(test.e2e.absence PRIVATE SOTTO_FAKETIME="${SOTTO_FAKETIME}")
