sotto_library(sotto_e2ee PUBLIC sotto_protocol PRIVATE sotto_text)
