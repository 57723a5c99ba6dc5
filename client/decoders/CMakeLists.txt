add_subdirectory(shared)
add_subdirectory(picture)
add_subdirectory(stream)
