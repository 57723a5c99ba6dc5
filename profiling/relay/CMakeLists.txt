sotto_bench_suite(LINKS sotto_server_storage Qt6::Network OpenSSL::SSL PROGRAMS sotto-server)
