sotto_library(sotto_cli PUBLIC sotto_voice sotto_passphrase)
sotto_program(sotto-cli LINKS sotto_cli)
