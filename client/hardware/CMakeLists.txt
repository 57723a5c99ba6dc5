find_package(cubeb REQUIRED)
find_library(SOTTO_YUV yuv REQUIRED)
sotto_library(sotto_hardware PUBLIC sotto_voice sotto_platform_capture PRIVATE cubeb::cubeb "${SOTTO_YUV}")
