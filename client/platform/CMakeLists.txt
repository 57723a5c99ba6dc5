# The headers are the same on every system. Each system has a folder of sources.
file(GLOB sources CONFIGURE_DEPENDS *.h linux/*.cpp)
add_library(sotto_platform STATIC ${sources})
target_link_libraries(sotto_platform PUBLIC sotto_base)
sotto_configure_target(sotto_platform OFF)

add_subdirectory(confinement)
add_subdirectory(desktop)
