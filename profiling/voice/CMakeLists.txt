sotto_bench_suite(LINKS sotto_bench_speech sotto_bench_relay sotto_hardware Qt6::Sql OpenSSL::Crypto PROGRAMS sotto-server)

pkg_check_modules(Resampler REQUIRED IMPORTED_TARGET speexdsp)
target_link_libraries(sotto_bench_voice PRIVATE PkgConfig::Resampler)

# Speex is optional, so that the programs build without it.
pkg_check_modules(Speex QUIET IMPORTED_TARGET speex)
if(Speex_FOUND)
    target_link_libraries(sotto_bench_voice PRIVATE PkgConfig::Speex)
    target_compile_definitions(sotto_bench_voice PUBLIC SOTTO_SPEEX_VERSION="${Speex_VERSION}")
endif()
