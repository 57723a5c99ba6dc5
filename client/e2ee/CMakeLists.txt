find_library(SOTTO_SIMDJSON simdjson REQUIRED)
sotto_library(sotto_e2ee PUBLIC sotto_protocol "${SOTTO_SIMDJSON}" PRIVATE sotto_text)
