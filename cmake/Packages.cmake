# `cpack` in the build folder makes sotto-server.deb and sotto.deb. dpkg-shlibdeps finds the libraries that
# the programs link; the lists here add what they load at run time.

set(CPACK_GENERATOR DEB)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_PACKAGE_DIRECTORY "${PROJECT_BINARY_DIR}/packages")
set(CPACK_PACKAGE_CONTACT "Sotto maintainers")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION net)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)

set(CPACK_DEBIAN_SERVER_PACKAGE_NAME sotto-server)
set(CPACK_DEBIAN_SERVER_DESCRIPTION "The server, which stores and forwards what it cannot read.")
set(CPACK_DEBIAN_SERVER_PACKAGE_DEPENDS "systemd-standalone-sysusers | systemd-sysusers")
set(CPACK_DEBIAN_SERVER_PACKAGE_RECOMMENDS libqt6sql6-psql)
set(CPACK_DEBIAN_SERVER_PACKAGE_CONTROL_EXTRA
    "${PROJECT_SOURCE_DIR}/resources/debian/postinst" "${PROJECT_SOURCE_DIR}/resources/debian/prerm")

set(CPACK_DEBIAN_CLIENTS_PACKAGE_NAME sotto)
set(CPACK_DEBIAN_CLIENTS_DESCRIPTION "The desktop client, with sotto-cli for scripts and sotto-rsa for files.")
# Qt opens links with xdg-open, and learns the desktop's proxy from libproxy's plugins.
string(JOIN ", " CPACK_DEBIAN_CLIENTS_PACKAGE_DEPENDS qt6-qpa-plugins qt6-image-formats-plugins fonts-roboto-unhinted
    hicolor-icon-theme xdg-utils libproxy1-plugin-gsettings libproxy1-plugin-kconfig)
set(CPACK_DEBIAN_CLIENTS_PACKAGE_RECOMMENDS
    "fonts-noto-core, fonts-noto-cjk, fonts-noto-color-emoji, libsecret-1-0, qt6-translations-l10n, qt6-wayland")

include(CPack)
