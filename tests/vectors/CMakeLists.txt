# Others' test data is not in the repository. These tests exist where SOTTO_VECTORS names a folder that has it.
set(SOTTO_VECTORS "${PROJECT_SOURCE_DIR}/../shared/vectors" CACHE PATH "Published test vectors")
if(EXISTS "${SOTTO_VECTORS}")
    sotto_tests(LINKS sotto_e2ee sotto_test_support PROGRAMS sotto-rsa)
    set_property(SOURCE gcm_test.cpp merkle_test.cpp ml_kem_test.cpp rsautl_test.cpp sframe_test.cpp
        PROPERTY COMPILE_DEFINITIONS SOTTO_VECTORS="${SOTTO_VECTORS}")
endif()
