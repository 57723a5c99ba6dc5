# shellcheck shell=bash disable=SC2154,SC2191 # packaging/build-libraries sets prefix, system and host.
# How each library is built. A recipe is named after Debian's source package, and runs in its unpacked folder. It
# leaves out what Sotto does not use.

with_cmake() {
    local cross=()
    [[ $system != windows ]] || cross=(--toolchain "$packaging/windows/toolchain.cmake")
    cmake -B out -G Ninja "${cross[@]}" -DCMAKE_BUILD_TYPE=Release "-DCMAKE_INSTALL_PREFIX=$prefix" \
        "-DCMAKE_PREFIX_PATH=$prefix" -DCMAKE_INSTALL_LIBDIR:STRING=lib -DBUILD_SHARED_LIBS=ON -DBUILD_TESTING=OFF \
        -DCMAKE_{C,CXX}_FLAGS_RELEASE='-O2 -DNDEBUG -fstack-protector-strong' "$@"
    cmake --build out
    cmake --install out --strip
}

with_configure() {
    ./configure "--host=$host" "--prefix=$prefix" --disable-static --enable-shared "$@"
}

recipe_zlib() {
    $CC -O2 -shared -s -o "$prefix/bin/zlib1.dll" "-Wl,--out-implib,$prefix/lib/libz.dll.a" \
        adler32.c compress.c crc32.c deflate.c gz*.c inf*.c trees.c uncompr.c zutil.c
    cp zlib.h zconf.h "$prefix/include"
}

recipe_libpng1.6() {
    with_cmake -DPNG_STATIC=OFF -DPNG_TESTS=OFF -DPNG_TOOLS=OFF
}

recipe_libjpeg-turbo() {
    with_cmake -DENABLE_STATIC=OFF -DWITH_TURBOJPEG=OFF
}

recipe_libwebp() {
    with_cmake -DWEBP_BUILD_{ANIM_UTILS,CWEBP,DWEBP,GIF2WEBP,IMG2WEBP,VWEBP,WEBPINFO,WEBPMUX,EXTRAS}=OFF
}

recipe_openssl() {
    # Its settings would otherwise be read from a folder that any user of the computer may create.
    env -u CC -u CXX ./Configure mingw64 "--cross-compile-prefix=$host-" "--prefix=$prefix" --libdir=lib \
        '--openssldir=C:/Program Files/Common Files/SSL' -O2 shared no-autoload-config no-engine no-dso no-capieng \
        "${openssl_omits[@]}"
    make build_generated
    make install_dev
}

recipe_mbedtls() {
    configure_mbedtls
    with_cmake -DBUILD_SHARED_LIBS=OFF -DENABLE_TESTING=OFF -DENABLE_PROGRAMS=OFF -DGEN_FILES=OFF \
        -DMBEDTLS_FATAL_WARNINGS=OFF
}

recipe_sqlite3() {
    env -u CC -u CXX ./configure --disable-tcl
    make sqlite3.c
    # Debian's own choices, where they change what a query or a deletion does.
    $CC -O2 -shared -s -o "$prefix/bin/sqlite3.dll" "-Wl,--out-implib,$prefix/lib/libsqlite3.dll.a" sqlite3.c \
        -DSQLITE_{SECURE_DELETE,ENABLE_COLUMN_METADATA,ENABLE_DBSTAT_VTAB,OMIT_LOAD_EXTENSION} \
        -DSQLITE_MAX_VARIABLE_NUMBER=250000 -DSQLITE_ENABLE_MATH_FUNCTIONS
    cp sqlite3.h "$prefix/include"
}

recipe_argon2() {
    $CC -O3 -msse2 -Iinclude -c src/{argon2,core,blake2/blake2b,thread,encoding,opt}.c
    "$host-ar" rcs "$prefix/lib/libargon2.a" ./*.o
    cp include/argon2.h "$prefix/include"
}

recipe_zxcvbn-c() {
    # It takes Windows for Visual Studio.
    touch stdafx.h
    make libzxcvbn.a "CC=$CC" "AR=$host-ar" CXX_FOR_BUILD=g++
    cp libzxcvbn.a "$prefix/lib"
    cp zxcvbn.h "$prefix/include"
}

recipe_qrencode() {
    with_cmake -DWITH_TOOLS=OFF -DWITHOUT_PNG=ON
}

recipe_md4c() {
    with_cmake -DBUILD_SHARED_LIBS=OFF -DBUILD_MD2HTML_EXECUTABLE=OFF
}

recipe_simdjson() {
    with_cmake -DBUILD_SHARED_LIBS=OFF -DSIMDJSON_DEVELOPER_MODE=OFF -DSIMDJSON_ENABLE_THREADS=OFF
}

recipe_hunspell() {
    with_configure --disable-nls
    make -C src/hunspell install
    make install-pkgconfDATA
}

recipe_libzip() {
    with_cmake -DENABLE_{COMMONCRYPTO,GNUTLS,MBEDTLS,OPENSSL,WINDOWS_CRYPTO,BZIP2,LZMA,ZSTD}=OFF \
        -DBUILD_{TOOLS,REGRESS,OSSFUZZ,EXAMPLES,DOC}=OFF
}

recipe_icu() {
    local data=(source/data/in/icudt*l.dat) omits=(--disable-{tests,samples,extras,icuio,layoutex})
    mkdir -p tools out
    (cd tools && CC=gcc CXX=g++ CFLAGS=-O0 CXXFLAGS=-O0 ../source/configure "${omits[@]}" && make)
    # Sotto needs scripts, breaks and transliteration, and none of the languages' calendars, orders and names.
    LD_LIBRARY_PATH=tools/lib:tools/stubdata tools/bin/icupkg --list "${data[0]}" |
        grep -E '^(coll|curr|lang|rbnf|region|unit|zone)/|\.cnv$' >unused.lst || true
    LD_LIBRARY_PATH=tools/lib:tools/stubdata tools/bin/icupkg --ignore-deps --remove unused.lst "${data[0]}"
    cd out || return
    CXXFLAGS=-O2 ../source/configure "--host=$host" "--prefix=$prefix" "--with-cross-build=$PWD/../tools" \
        --disable-tools "${omits[@]}"
    make
    make install
}

recipe_libde265() {
    with_cmake -DENABLE_{SDL,DECODER,AVX512}=OFF
}

recipe_libheif() {
    with_cmake -DWITH_{X265,X264,OpenH264_DECODER,AOM_DECODER,AOM_ENCODER,LIBSHARPYUV,EXAMPLES,GDK_PIXBUF}=OFF \
        -DENABLE_{PLUGIN_LOADING,MULTITHREADING_SUPPORT}=OFF -DBUILD_DOCUMENTATION=OFF \
        -DCMAKE_CXX_FLAGS_RELEASE='-O1 -DNDEBUG -fstack-protector-strong'
}

# Under the LGPL, with the formats that phones and browsers write.
recipe_ffmpeg() {
    local cross=()
    [[ $system != windows ]] || cross=(--target-os=mingw32 --arch=x86_64 "--cross-prefix=$host-" --enable-w32threads)
    ./configure "${cross[@]}" "--prefix=$prefix" --enable-shared --disable-{static,debug,doc,programs,autodetect} \
        --disable-{everything,network,avdevice,avfilter} --enable-demuxer=mov,matroska,ogg,mp3,wav,flac,aac \
        --enable-parser=h264,hevc,vp8,vp9,mpeg4video,aac,mpegaudio,opus,vorbis,flac \
        --enable-decoder=h264,hevc,vp8,vp9,mpeg4,aac,mp3float,opus,vorbis,flac,alac,'pcm_*'
    make install
}

recipe_opus() {
    with_cmake
}

recipe_libogg() {
    with_cmake -DBUILD_SHARED_LIBS=OFF -DINSTALL_DOCS=OFF
}

recipe_libvorbis() {
    with_cmake -DBUILD_SHARED_LIBS=OFF
}

recipe_flac() {
    with_cmake -DBUILD_{SHARED_LIBS,CXXLIBS,PROGRAMS,EXAMPLES,DOCS}=OFF -DINSTALL_MANPAGES=OFF -DWITH_ASM=OFF \
        -DENABLE_MULTITHREADING=OFF
}

# It writes Opus only if it also has Vorbis and FLAC.
recipe_libsndfile() {
    with_cmake -DBUILD_{PROGRAMS,EXAMPLES}=OFF -DENABLE_{MPEG,CPACK}=OFF -DINSTALL_MANPAGES=OFF \
        -DCMAKE_C_FLAGS=-DFLAC__NO_DLL
}

recipe_speexdsp() {
    with_configure --disable-examples
    make install
}

recipe_cubeb() {
    with_cmake -DBUILD_{TESTS,TOOLS}=OFF -DUSE_SANITIZERS=OFF
}

recipe_abseil() {
    with_cmake -DBUILD_SHARED_LIBS=OFF -DCMAKE_CXX_STANDARD=17 -DCMAKE_CXX_FLAGS_RELEASE=-DNDEBUG
}

recipe_webrtc-audio-processing() {
    local cross=()
    if [[ $system == windows ]]; then
        cross=(--cross-file "$packaging/windows/toolchain.ini")
        # This patch of Debian's needs Linux's headers.
        ! grep -q byteswap.h webrtc/common_audio/wav_file.cc || patch -R -p1 <debian/patches/big-endian-support.patch
    else
        unset PKG_CONFIG_LIBDIR
    fi
    meson setup out "${cross[@]}" "--prefix=$prefix" --libdir=lib --default-library=static -Ddebug=false \
        -Dcpp_args=-fstack-protector-strong
    meson install -C out
}

recipe_libvpx() {
    CROSS=$host- ./configure --target=x86_64-win64-gcc "--prefix=$prefix" --enable-realtime-only \
        --disable-{vp9,examples,tools,docs,unit-tests,webm-io,libyuv,multithread}
    make install
}

recipe_libyuv() {
    $CXX -O2 -DHAVE_JPEG -Iinclude "-I$prefix/include" -c source/*.cc
    $CXX -shared -s -o "$prefix/bin/libyuv.dll" "-Wl,--out-implib,$prefix/lib/libyuv.dll.a" ./*.o "-L$prefix/lib" -ljpeg
    cp -r include/libyuv* "$prefix/include"
}

# Qt's support for screen readers needs newer forms of these headers than Debian 12's compiler has.
recipe_mingw-w64() {
    install -D --target-directory "$prefix/include/automation" mingw-w64-headers/include/uiautomation*.h
    # Its library of threads is two releases newer than the compiler's, and takes its place in the package.
    cd mingw-w64-libraries/winpthreads || return
    with_configure
    make
    cp .libs/libwinpthread-1.dll "$prefix/bin"
}

recipe_qt6-base() {
    local common=(-DQT_UNITY_BUILD=ON -DQT_BUILD_{TESTS,EXAMPLES}=OFF -DINPUT_opengl=no
        -DFEATURE_{dbus,icu,glib,zstd,brotli,gssapi,vulkan,printsupport,xml,freetype,fontconfig,androiddeployqt}=OFF
        -DFEATURE_{textodfwriter,textmarkdownreader,textmarkdownwriter,tuiotouch}=OFF -DCMAKE_DISABLE_FIND_PACKAGE_md4c=ON)
    # A cross-build takes moc and its kin from a Qt of the same version. A developer's build needs no installing.
    rm -rf "$prefix/qt-tools"
    (
        unset CC CXX PKG_CONFIG_LIBDIR
        cmake -B tools -G Ninja "${common[@]}" "-DCMAKE_INSTALL_PREFIX=$prefix/qt-tools" -DCMAKE_BUILD_TYPE=Release \
            -DCMAKE_{C,CXX}_FLAGS_RELEASE=-O0 -DQT_USE_DEFAULT_CMAKE_OPTIMIZATION_FLAGS=ON \
            -DFEATURE_{network,sql,testlib,concurrent,xcb,xkbcommon,harfbuzz,linuxfb,evdev,libinput,libudev}=OFF
        cmake --build tools
        cmake --install tools
    )
    export CPLUS_INCLUDE_PATH=$prefix/include/automation
    # GCC 12 for Windows crashes on -fstack-clash-protection, and probes large frames without it.
    with_cmake "${common[@]}" -DFEATURE_stack_clash_protection=OFF -DFEATURE_{tabletevent,graphicsview,mdiarea,dockwidget,wizard}=OFF \
        -DFEATURE_{schannel,dtls,style_windowsvista,style_windows11,networkdiskcache,networklistmanager,sql_odbc}=OFF \
        -DFEATURE_{openssl_linked,system_zlib,system_png,system_jpeg,system_sqlite}=ON \
        -DQT_USE_DEFAULT_CMAKE_OPTIMIZATION_FLAGS=ON
}

recipe_qt6-svg() {
    with_cmake -DQT_UNITY_BUILD=ON -DQT_BUILD_{TESTS,EXAMPLES}=OFF
}

recipe_qt6-imageformats() {
    with_cmake -DQT_BUILD_{TESTS,EXAMPLES}=OFF -DFEATURE_{tiff,jasper,mng}=OFF -DFEATURE_system_webp=ON
}

recipe_qtkeychain() {
    # An option of Microsoft's compiler.
    sed -i 's, /utf-8,,' qtkeychain/CMakeLists.txt
    with_cmake -DBUILD_WITH_QT6=ON -DBUILD_TRANSLATIONS=OFF
}
