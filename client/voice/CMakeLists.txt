pkg_check_modules(Sound REQUIRED IMPORTED_TARGET opus speexdsp sndfile)

sotto_library(sotto_voice PUBLIC sotto_core PRIVATE PkgConfig::Sound)
