find_package(Qt6 REQUIRED COMPONENTS DBus)
pkg_check_modules(QRENCODE REQUIRED IMPORTED_TARGET libqrencode)

sotto_library(sotto_gui WIDGETS
    PUBLIC sotto_core Qt6::Widgets Qt6::Network Qt6::DBus
    PRIVATE Qt6::Svg PkgConfig::QRENCODE)

file(GLOB icons CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/resources/icons/*.svg")
qt_add_resources(sotto_gui icons BASE "${PROJECT_SOURCE_DIR}/resources" PREFIX / FILES ${icons})

sotto_program(sotto WIDGETS LINKS sotto_gui)
