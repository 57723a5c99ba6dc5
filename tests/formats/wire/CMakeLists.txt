sotto_library(sotto_test_wire PUBLIC sotto_test_server_support sotto_core)
sotto_program(sotto-record-wire LINKS sotto_test_wire)
set_target_properties(sotto-record-wire PROPERTIES EXCLUDE_FROM_ALL ON)
