sotto_library(sotto_gui_driver WIDGETS PUBLIC sotto_gui sotto_test_support Qt6::DBus)
