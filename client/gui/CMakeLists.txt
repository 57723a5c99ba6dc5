find_package(Qt6 REQUIRED COMPONENTS LinguistTools Multimedia)
pkg_check_modules(HUNSPELL REQUIRED IMPORTED_TARGET hunspell)
pkg_check_modules(QRENCODE REQUIRED IMPORTED_TARGET libqrencode)

sotto_library(sotto_gui WIDGETS
    PUBLIC sotto_core sotto_voice sotto_platform_desktop Qt6::Widgets Qt6::Network Qt6::Multimedia
    PRIVATE sotto_passphrase Qt6::Concurrent Qt6::Svg PkgConfig::QRENCODE PkgConfig::HUNSPELL)
add_dependencies(sotto_gui sotto-picture-decoder sotto-stream-decoder)

file(GLOB icons CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/resources/icons/*.svg")
qt_add_resources(sotto_gui icons BASE "${PROJECT_SOURCE_DIR}/resources" PREFIX / FILES ${icons})

find_file(SOTTO_EMOJI_LIST emoji-test.txt PATHS /usr/share/unicode/emoji REQUIRED)
set_source_files_properties("${SOTTO_EMOJI_LIST}" PROPERTIES QT_RESOURCE_ALIAS emoji-test.txt)
qt_add_resources(sotto_gui emoji PREFIX / FILES "${SOTTO_EMOJI_LIST}")

# docs/users/guide.md says how to bring a catalogue up to date.
file(GLOB catalogues CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/resources/translations/*.ts")
qt_add_translations(sotto_gui TS_FILES ${catalogues} RESOURCE_PREFIX /translations LRELEASE_OPTIONS -silent)

sotto_program(sotto WIDGETS LINKS sotto_gui)
