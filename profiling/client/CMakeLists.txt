sotto_bench_suite(LINKS sotto_core sotto_bench_archive sotto_bench_relay Qt6::Gui
    PROGRAMS sotto-server sotto-cli sotto sotto-gui-probe)
