add_subdirectory(registry)
add_subdirectory(storage)
add_subdirectory(routing)
add_subdirectory(net)
add_subdirectory(voice)
add_subdirectory(cluster)
add_subdirectory(admin)

sotto_program(sotto-server LINKS sotto_server_admin)
