sotto_bench_suite(PROGRAMS sotto-rsa)
