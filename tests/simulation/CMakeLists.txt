add_subdirectory(world)
sotto_tests(LINKS sotto_simulation)
