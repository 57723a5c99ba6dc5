# The headers are the same on every system. Each system has a folder of sources, and the Unix ones share posix/.
sotto_library(sotto_platform FOR_SYSTEM PUBLIC sotto_base)

add_subdirectory(capture)
add_subdirectory(confinement)
add_subdirectory(desktop)
