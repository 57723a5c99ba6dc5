sotto_tests(WIDGETS LINKS sotto_gui_driver sotto_bench_voice PROGRAMS sotto-server sotto-cli)
