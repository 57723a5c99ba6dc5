sotto_bench_suite(LINKS sotto_bench_specimens sotto_server_registry)

# Valgrind is optional, so that the programs build without it.
find_path(SOTTO_VALGRIND_INCLUDE_DIR valgrind/callgrind.h)
if(SOTTO_VALGRIND_INCLUDE_DIR)
    target_include_directories(sotto_bench_callgrind SYSTEM PRIVATE "${SOTTO_VALGRIND_INCLUDE_DIR}")
    target_compile_definitions(sotto_bench_callgrind PRIVATE SOTTO_HAS_VALGRIND)
endif()

string(TOUPPER "${CMAKE_BUILD_TYPE}" type)
string(STRIP "${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${type}}" flags)
target_compile_definitions(sotto_bench_callgrind PRIVATE
    SOTTO_COMPILER="${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION} ${flags}")
