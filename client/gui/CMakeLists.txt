pkg_check_modules(HUNSPELL REQUIRED IMPORTED_TARGET hunspell)
pkg_check_modules(QRENCODE REQUIRED IMPORTED_TARGET libqrencode)

sotto_library(sotto_gui WIDGETS
    PUBLIC sotto_core sotto_hardware sotto_platform_desktop Qt6::Widgets Qt6::Network
    PRIVATE sotto_passphrase Qt6::Concurrent Qt6::Svg PkgConfig::QRENCODE PkgConfig::HUNSPELL)
add_dependencies(sotto_gui sotto-picture-decoder sotto-stream-decoder)

file(GLOB icons CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/resources/icons/*.svg")
qt_add_resources(sotto_gui icons BASE "${PROJECT_SOURCE_DIR}/resources" PREFIX / FILES ${icons})

find_file(SOTTO_EMOJI_LIST emoji-test.txt PATHS /usr/share/unicode/emoji NO_CMAKE_FIND_ROOT_PATH REQUIRED)
set_source_files_properties("${SOTTO_EMOJI_LIST}" PROPERTIES QT_RESOURCE_ALIAS emoji-test.txt)
qt_add_resources(sotto_gui emoji PREFIX / FILES "${SOTTO_EMOJI_LIST}")

# docs/users/guide.md says how to bring a catalogue up to date.
file(GLOB catalogues CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/resources/translations/*.ts")
# Not qt_add_translations(), because the Qt that is built for Windows has no lrelease.
find_program(SOTTO_LRELEASE lrelease HINTS /usr/lib/qt6/bin REQUIRED)
foreach(catalogue IN LISTS catalogues)
    get_filename_component(name "${catalogue}" NAME_WE)
    add_custom_command(OUTPUT ${name}.qm DEPENDS "${catalogue}" VERBATIM
        COMMAND "${SOTTO_LRELEASE}" -silent "${catalogue}" -qm ${name}.qm)
    list(APPEND compiled "${CMAKE_CURRENT_BINARY_DIR}/${name}.qm")
endforeach()
qt_add_resources(sotto_gui translations PREFIX /translations BASE "${CMAKE_CURRENT_BINARY_DIR}" FILES ${compiled})

sotto_program(sotto WIDGETS LINKS sotto_gui)
# No console opens with it, and main() gets its arguments as the other programs do.
set_target_properties(sotto PROPERTIES WIN32_EXECUTABLE ON qt_no_entrypoint ON)
