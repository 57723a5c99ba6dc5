sotto_bench_suite(LINKS sotto_server_storage Qt6::Network OpenSSL::SSL PROGRAMS sotto-server)
target_compile_definitions(sotto_bench_relay PRIVATE SOTTO_MINIO_DIR="${PROJECT_SOURCE_DIR}/build/minio/bin"
    SOTTO_COMPARE_PEERS="${CMAKE_CURRENT_SOURCE_DIR}/compare_peers.py")
