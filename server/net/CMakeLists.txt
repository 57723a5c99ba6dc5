sotto_library(sotto_server_net PUBLIC sotto_server_routing Qt6::Network PRIVATE OpenSSL::SSL)
