sotto_library(sotto_net PUBLIC sotto_protocol Qt6::Network)
