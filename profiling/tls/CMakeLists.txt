sotto_bench_suite(LINKS sotto_bench_relay OpenSSL::SSL)
