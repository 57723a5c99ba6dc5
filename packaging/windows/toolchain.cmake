# Cross-builds for 64-bit Windows with Debian's MinGW-w64, against what scripts/build-windows has built.

set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc-posix)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-posix)
set(CMAKE_RC_COMPILER x86_64-w64-mingw32-windres)
set(CMAKE_CXX_FLAGS_INIT -Wa,-mbig-obj)

cmake_path(SET SOTTO_WINDOWS NORMALIZE "${CMAKE_CURRENT_LIST_DIR}/../../build/windows")
set(CMAKE_FIND_ROOT_PATH "${SOTTO_WINDOWS}/libraries" /usr/x86_64-w64-mingw32)
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)
set(ENV{PKG_CONFIG_LIBDIR} "${SOTTO_WINDOWS}/libraries/lib/pkgconfig")
set(QT_HOST_PATH "${SOTTO_WINDOWS}/libraries/qt-tools" CACHE PATH "Qt's tools, built for this system")
