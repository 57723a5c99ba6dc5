sotto_bench_suite(LINKS sotto_core sotto_bench_archive sotto_bench_relay
    PROGRAMS sotto-server sotto-cli sotto sotto-gui-probe)
