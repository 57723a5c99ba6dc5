# What `cmake --install` and the packages hold, in the components server and clients.

find_program(SOTTO_HELP2MAN help2man REQUIRED)
set(resources "${PROJECT_SOURCE_DIR}/resources")

# The manual page is the program's --help, with the sections in resources/man around it.
function(sotto_install_program program package component)
    set(page "${PROJECT_BINARY_DIR}/man/${program}.1")
    file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/man")
    # HOME keeps the builder's own folder out of the defaults that --help names.
    add_custom_command(OUTPUT "${page}" DEPENDS ${program} "${resources}/man/${program}.h2m" VERBATIM
        COMMAND ${CMAKE_COMMAND} -E env --unset=XDG_DATA_HOME "HOME=~" "PATH=$<TARGET_FILE_DIR:${program}>:$ENV{PATH}"
            "${SOTTO_HELP2MAN}" --no-info "--version-string=${PROJECT_VERSION}" "--source=Sotto ${PROJECT_VERSION}"
            "--include=${resources}/man/${program}.h2m" "--output=${page}" ${program}
        COMMAND gzip --best --no-name --keep --force "${page}"
        BYPRODUCTS "${page}.gz")
    add_custom_target(${program}-manual ALL DEPENDS "${page}")

    if(SOTTO_CARRIES_CRYPTO)
        set_target_properties(${program} PROPERTIES INSTALL_RPATH "$ORIGIN/../lib/${package}")
    endif()
    install(TARGETS ${program} COMPONENT ${component})
    install(FILES "${page}.gz" DESTINATION "${CMAKE_INSTALL_MANDIR}/man1" COMPONENT ${component})
    install(FILES "${resources}/completion/sotto.bash" RENAME ${program} COMPONENT ${component}
        DESTINATION "${CMAKE_INSTALL_DATADIR}/bash-completion/completions")
endfunction()

# What the programs of one package share.
function(sotto_install_shared package component)
    set(folder "${CMAKE_INSTALL_DATADIR}/doc/${package}")
    install(FILES LICENSE RENAME copyright DESTINATION "${folder}" COMPONENT ${component})
    install(FILES README.md SECURITY.md CONTRIBUTING.md DESTINATION "${folder}" COMPONENT ${component})
    install(DIRECTORY docs DESTINATION "${folder}" COMPONENT ${component})
    if(SOTTO_CARRIES_CRYPTO)
        install(FILES "${SOTTO_OWN_CRYPTO}/lib/libcrypto.so.3" "${SOTTO_OWN_CRYPTO}/lib/libssl.so.3"
            "${SOTTO_OWN_CRYPTO}/lib/libcrypto.so" "${SOTTO_OWN_CRYPTO}/lib/libssl.so"
            DESTINATION "lib/${package}" COMPONENT ${component})
        install(FILES "${SOTTO_OWN_CRYPTO}/LICENSE.openssl" "${SOTTO_OWN_CRYPTO}/LICENSE.mbedtls"
            "${SOTTO_OWN_CRYPTO}/versions" DESTINATION "${folder}/crypto" COMPONENT ${component})
    endif()
endfunction()

sotto_install_program(sotto-server sotto-server server)
sotto_install_shared(sotto-server server)
install(FILES "${resources}/systemd/sotto-server.service" DESTINATION lib/systemd/system COMPONENT server)
install(FILES "${resources}/systemd/sotto-server.sysusers" RENAME sotto-server.conf
    DESTINATION lib/sysusers.d COMPONENT server)

if(NOT SOTTO_SERVER_ONLY)
    foreach(program IN ITEMS sotto sotto-cli sotto-rsa)
        sotto_install_program(${program} sotto clients)
    endforeach()
    install(TARGETS sotto-call-decoder sotto-picture-decoder sotto-stream-decoder DESTINATION lib/sotto COMPONENT clients)
    sotto_install_shared(sotto clients)
    install(FILES "${resources}/desktop/org.sotto.Sotto.desktop" COMPONENT clients
        DESTINATION "${CMAKE_INSTALL_DATADIR}/applications")
    install(FILES "${resources}/desktop/org.sotto.Sotto.metainfo.xml" COMPONENT clients
        DESTINATION "${CMAKE_INSTALL_DATADIR}/metainfo")
    install(FILES "${resources}/icons/sotto.svg" RENAME org.sotto.Sotto.svg COMPONENT clients
        DESTINATION "${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps")
endif()
