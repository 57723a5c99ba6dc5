sotto_library(sotto_rsa PUBLIC sotto_crypto sotto_passphrase PRIVATE sotto_arguments)
sotto_program(sotto-rsa LINKS sotto_rsa)
