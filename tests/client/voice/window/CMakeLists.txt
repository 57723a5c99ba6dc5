sotto_tests(WIDGETS LINKS sotto_gui_driver sotto_bench_speech PROGRAMS sotto-server sotto-cli)
