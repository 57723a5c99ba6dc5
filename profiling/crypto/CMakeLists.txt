sotto_bench_suite(LINKS sotto_bench_specimens OpenSSL::Crypto)

# The peers are optional, so that the programs build without them.
pkg_check_modules(Signal QUIET IMPORTED_TARGET libsignal-protocol-c)
pkg_check_modules(Olm QUIET IMPORTED_TARGET olm)
foreach(peer Signal Olm)
    if(${peer}_FOUND)
        string(TOUPPER ${peer} name)
        target_link_libraries(sotto_bench_crypto PRIVATE PkgConfig::${peer})
        target_compile_definitions(sotto_bench_crypto PUBLIC SOTTO_${name}_VERSION="${${peer}_VERSION}")
    endif()
endforeach()
