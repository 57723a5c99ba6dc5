add_subdirectory(shared)
add_subdirectory(call)
add_subdirectory(picture)
add_subdirectory(stream)
