sotto_bench_suite(LINKS sotto_bench_archive sotto_bench_client PROGRAMS sotto-gui-probe)
add_subdirectory(probe)
