cmake_minimum_required(VERSION 3.23)
project(Sotto VERSION 0.1.0 DESCRIPTION "A self-hosted, end-to-end-encrypted messenger" LANGUAGES CXX)

option(SOTTO_WERROR "Treat compiler warnings as errors" OFF)
include(CTest)

find_package(Qt6 6.4 REQUIRED COMPONENTS Core Network Sql Concurrent Widgets Svg)
find_package(OpenSSL 3.0 REQUIRED)
find_package(PkgConfig REQUIRED)

include(cmake/Toolchain.cmake)
include(cmake/Targets.cmake)

add_subdirectory(common/base)
add_subdirectory(common/sql)
add_subdirectory(common/crypto)
add_subdirectory(common/protocol)
add_subdirectory(server)
add_subdirectory(client/e2ee)
add_subdirectory(client/store)
add_subdirectory(client/core)
add_subdirectory(client/cli)
add_subdirectory(client/gui)
add_subdirectory(profiling)

if(BUILD_TESTING)
    add_subdirectory(tests)
endif()
