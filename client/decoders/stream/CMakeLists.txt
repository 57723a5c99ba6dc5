pkg_check_modules(FFMPEG REQUIRED IMPORTED_TARGET libavformat libavcodec libavutil libswscale libswresample)
sotto_library(sotto_stream_decoder PUBLIC sotto_decoding PkgConfig::FFMPEG)
sotto_program(sotto-stream-decoder LINKS sotto_stream_decoder)
