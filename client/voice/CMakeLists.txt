pkg_check_modules(Sound REQUIRED IMPORTED_TARGET opus speexdsp sndfile)
pkg_check_modules(Vpx REQUIRED IMPORTED_TARGET vpx)
find_library(SOTTO_YUV yuv REQUIRED)
# scripts/setup builds it there where the system has none.
if(LINUX)
    list(APPEND CMAKE_PREFIX_PATH "${PROJECT_SOURCE_DIR}/build/local/libraries")
endif()
pkg_check_modules(Cleaning REQUIRED IMPORTED_TARGET webrtc-audio-processing-1)
sotto_drop_foreign_flags(PkgConfig::Cleaning)

sotto_library(sotto_voice PUBLIC sotto_core PRIVATE PkgConfig::Sound PkgConfig::Cleaning PkgConfig::Vpx "${SOTTO_YUV}")
add_dependencies(sotto_voice sotto-call-decoder)
