sotto_library(sotto_cli PUBLIC sotto_voice sotto_passphrase PRIVATE sotto_arguments)
sotto_program(sotto-cli LINKS sotto_cli)
