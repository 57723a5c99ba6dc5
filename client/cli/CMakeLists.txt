sotto_library(sotto_cli PUBLIC sotto_core)
sotto_program(sotto-cli LINKS sotto_cli)
