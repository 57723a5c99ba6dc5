sotto_library(sotto_platform_desktop PUBLIC sotto_base PRIVATE Qt6::DBus)
