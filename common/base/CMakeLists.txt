sotto_library(sotto_base PUBLIC Qt6::Core)
