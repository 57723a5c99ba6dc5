# shellcheck shell=bash
# What the packages for Windows and for Linux have in common.

version=$(sed -nE 's/^project\(Sotto VERSION ([0-9.]+).*/\1/p' CMakeLists.txt)
packages=$PWD/build/packages
mkdir -p "$packages"

# start_bundle FOLDER: its licences and the list of its versions grow with each of the calls below.
start_bundle() {
    bundle=$1
    rm -rf "$bundle"
    mkdir -p "$bundle/licences"
    cp LICENSE "$bundle/licences/sotto.txt"
    cp -rL /usr/share/common-licenses "$bundle/licences"
    cp -r README.md CHANGELOG.md SECURITY.md CONTRIBUTING.md docs "$bundle"
    credited=()
}

# credit SOURCE_PACKAGE VERSION COPYRIGHT_FILE
credit() {
    credited+=("$1 $2")
    cp "$3" "$bundle/licences/$1.txt"
}

# credit_installed FILE_OR_PACKAGE...: what came from this system's packages.
credit_installed() {
    local each owner owners=() source
    for each in "$@"; do
        if [[ $each == /* ]]; then
            each=$(realpath "$each")
            # Debian 12 knows some files of /usr/lib as those of /lib.
            owner=$(dpkg-query --search "$each" 2>/dev/null || dpkg-query --search "${each#/usr}")
            each=${owner%%: *}
        fi
        owners+=("$each")
    done
    # shellcheck disable=SC2016 # dpkg-query expands it.
    while read -r owner source each; do
        credit "$source" "$each" "/usr/share/doc/$owner/copyright"
    done < <(dpkg-query --show --showformat '${Package} ${source:Package} ${source:Version}\n' "${owners[@]}")
}

# credit_built PREFIX: all that packaging/build-libraries has put there.
credit_built() {
    local stamp name number
    for stamp in "$1"/built/*; do
        read -r name number <"$stamp"
        credit "$name" "$number" "$1/licences/$name"
    done
}

# add_window_data FOLDER: the fonts, dictionaries and Qt's own texts.
add_window_data() {
    mkdir -p "$1"/{fonts,hunspell,translations}
    cp /usr/share/fonts/truetype/roboto/unhinted/RobotoTTF/Roboto-{Regular,Italic,Medium,Bold,BoldItalic}.ttf "$1/fonts"
    cp /usr/share/hunspell/{en_US,de_DE}.{aff,dic} "$1/hunspell"
    cp /usr/share/qt6/translations/qtbase_de.qm "$1/translations"
    credit_installed fonts-roboto-unhinted hunspell-en-us hunspell-de-de qt6-translations-l10n unicode-data
}

# finish_bundle NAME: writes the list of versions, into the bundle and beside the packages.
finish_bundle() {
    credit_installed rapidjson-dev libcli11-dev
    {
        echo "Sotto $version holds code or data from these source packages of Debian. Their licences are in the folder"
        echo "licences, their sources at https://snapshot.debian.org/package/NAME/VERSION/, and the options that Sotto"
        echo "builds some of them with in packaging/ of its own source. Each shared library can be replaced."
        echo
        printf '%s\n' "${credited[@]}" | sort -u
    } | tee "$packages/$1-versions.txt" >"$bundle/versions.txt"
    chmod -R go+rX,go-w "$bundle"
}
