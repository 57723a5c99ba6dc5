# One folder is one library. These functions give every target the same settings.

# A target that only owns a precompiled header, for others to reuse.
function(sotto_precompiled_header name)
    cmake_parse_arguments(ARG "" "" "HEADERS;LINKS" ${ARGN})
    file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/${name}.cpp" CONTENT "")
    add_library(${name} OBJECT EXCLUDE_FROM_ALL "${PROJECT_BINARY_DIR}/${name}.cpp")
    target_link_libraries(${name} PRIVATE ${ARG_LINKS})
    target_precompile_headers(${name} PRIVATE ${ARG_HEADERS})
endfunction()

set(SOTTO_COMMON_HEADERS <algorithm> <array> <chrono> <deque> <functional> <map> <memory> <optional> <set>
    <span> <unordered_map> <variant> <vector> <QCoreApplication> <QDateTime> <QDebug> <QDir> <QHash>
    <QJsonArray> <QJsonDocument> <QJsonObject> <QObject> <QSet> <QTimer>)
sotto_precompiled_header(sotto_pch_core LINKS Qt6::Core HEADERS ${SOTTO_COMMON_HEADERS})
if(NOT SOTTO_SERVER_ONLY)
    sotto_precompiled_header(sotto_pch_widgets LINKS Qt6::Widgets HEADERS ${SOTTO_COMMON_HEADERS}
        <QAbstractItemView> <QApplication> <QBoxLayout> <QDialog> <QKeyEvent> <QLabel> <QLineEdit> <QPainter>
        <QPushButton> <QStyledItemDelegate>)
endif()

function(sotto_configure_target target widgets)
    target_include_directories(${target} PUBLIC "${PROJECT_SOURCE_DIR}")
    set_target_properties(${target} PROPERTIES AUTOMOC ON)
    if(widgets)
        target_precompile_headers(${target} REUSE_FROM sotto_pch_widgets)
    else()
        target_precompile_headers(${target} REUSE_FROM sotto_pch_core)
    endif()
endfunction()

# For a library from pkg-config, whose headers do without these flags. The precompiled headers were made without them.
function(sotto_drop_foreign_flags library)
    get_property(flags TARGET ${library} PROPERTY INTERFACE_COMPILE_OPTIONS)
    list(REMOVE_ITEM flags -pthread -D_REENTRANT -U__STRICT_ANSI__)
    set_property(TARGET ${library} PROPERTY INTERFACE_COMPILE_OPTIONS ${flags})
endfunction()

# The icon, the version and the manifest, which makes UTF-8 the encoding of arguments and of narrow paths.
function(sotto_add_windows_resources program)
    if(WIN32)
        configure_file("${PROJECT_SOURCE_DIR}/resources/windows/program.rc.in" ${program}.rc @ONLY)
        target_sources(${program} PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/${program}.rc")
    endif()
endfunction()

# sotto_library(NAME [WIDGETS] [FOR_SYSTEM] [PUBLIC libraries...] [PRIVATE libraries...])
# Builds every source in and below the current folder, except main.cpp. With FOR_SYSTEM, the only folders below it that
# count are those of the system that is built for.
function(sotto_library target)
    cmake_parse_arguments(ARG "WIDGETS;FOR_SYSTEM" "" "PUBLIC;PRIVATE" ${ARGN})
    if(ARG_FOR_SYSTEM)
        string(TOLOWER "${CMAKE_SYSTEM_NAME}" system)
        file(GLOB sources CONFIGURE_DEPENDS *.cpp *.h ${system}/*.cpp ${system}/*.h)
        if(UNIX)
            file(GLOB shared CONFIGURE_DEPENDS posix/*.cpp posix/*.h)
            list(APPEND sources ${shared})
        endif()
    else()
        file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)
    endif()
    list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
    add_library(${target} STATIC ${sources})
    target_link_libraries(${target} PUBLIC ${ARG_PUBLIC} PRIVATE ${ARG_PRIVATE})
    sotto_configure_target(${target} ${ARG_WIDGETS})
    # Not the libraries whose functions Callgrind counts: they must not be inlined into one another.
    set(counted "^sotto_(crypto|protocol|e2ee|server_registry|bench_(callgrind|specimens))$")
    if(SOTTO_UNITY AND SOTTO_SANITIZE)
        # Most of the time goes into instrumenting the same templates in each batch.
        set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 48)
    elseif(SOTTO_UNITY AND NOT target MATCHES "${counted}")
        set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 12)
    endif()
endfunction()

# sotto_program(NAME [WIDGETS] LINKS libraries...)
# Builds the current folder's main.cpp into bin/NAME.
function(sotto_program target)
    cmake_parse_arguments(ARG "WIDGETS" "" "LINKS" ${ARGN})
    add_executable(${target} main.cpp)
    target_link_libraries(${target} PRIVATE ${ARG_LINKS})
    target_compile_definitions(${target} PRIVATE SOTTO_VERSION="${PROJECT_VERSION}")
    sotto_configure_target(${target} ${ARG_WIDGETS})
    sotto_add_windows_resources(${target})
endfunction()

# sotto_tests([WIDGETS] LINKS libraries... [PROGRAMS programs...] [LINUX_ONLY names...])
# Makes one Qt Test program of each *_test.cpp in the current folder: tests/a/b/c_test.cpp is the CTest
# test a.b.c and the target test.a.b.c. PROGRAMS are the ones that these tests start.
function(sotto_tests)
    cmake_parse_arguments(ARG "WIDGETS" "" "LINKS;PROGRAMS;LINUX_ONLY" ${ARGN})
    file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
    if(NOT LINUX)
        list(JOIN ARG_LINUX_ONLY "|" names)
        list(FILTER sources EXCLUDE REGEX "/(${names})_test\\.cpp$")
        # scripts/test-windows brings Linux's server.
        list(FILTER ARG_PROGRAMS EXCLUDE REGEX "^sotto-(server|bench)$")
    endif()
    foreach(source IN LISTS sources)
        file(RELATIVE_PATH name "${PROJECT_SOURCE_DIR}/tests" "${source}")
        string(REGEX REPLACE "_test\\.cpp$" "" name "${name}")
        string(REPLACE "/" "." name "${name}")
        add_executable(test.${name} "${source}")
        target_link_libraries(test.${name} PRIVATE Qt6::Test ${ARG_LINKS})
        # Optimising them would take longer than it saves. Inlining alone is a third of the time that they take to compile.
        target_compile_options(test.${name} PRIVATE $<$<CONFIG:Release>:-Og>
            $<$<CXX_COMPILER_ID:GNU>:-fno-early-inlining>)
        # GCC turns these on with -O2, and then refuses the precompiled headers without them.
        if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 13
            AND CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
            target_compile_options(test.${name} PRIVATE "$<$<CONFIG:Release>:-munroll-only-small-loops;-mvzeroupper>")
        endif()
        target_compile_definitions(test.${name} PRIVATE SOTTO_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
        # Windows looks for a program's libraries beside it.
        if(NOT WIN32)
            set_target_properties(test.${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")
        endif()
        sotto_configure_target(test.${name} ${ARG_WIDGETS})
        # That file is empty, since a test includes its own .moc.
        set_source_files_properties("${CMAKE_CURRENT_BINARY_DIR}/test.${name}_autogen/mocs_compilation.cpp"
            PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
        sotto_add_windows_resources(test.${name})
        if(ARG_PROGRAMS)
            add_dependencies(test.${name} ${ARG_PROGRAMS})
        endif()
        add_test(NAME ${name} COMMAND test.${name})
        set_tests_properties(${name} PROPERTIES TIMEOUT 600
            SKIP_REGULAR_EXPRESSION "Totals: [0-9]+ passed, 0 failed, [1-9][0-9]* skipped"
            ENVIRONMENT "QT_QPA_PLATFORM=offscreen;LC_ALL=C.UTF-8;no_proxy=*;https_proxy=;HTTPS_PROXY=;all_proxy=;ALL_PROXY=;http_proxy=;NO_PROXY=")
    endforeach()
endfunction()
