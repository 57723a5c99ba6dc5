# shellcheck shell=bash
# Gets Debian 13's source packages, which apt fetches from this system's mirrors and checks against Debian's
# signatures. It keeps its lists in the current folder, so the system's own apt is left as it is.

# mirror_of SUITE
mirror_of() {
    # shellcheck disable=SC2016 # apt expands it.
    apt-get indextargets --no-release-info --format '$(REPO_URI)' "Release: $1" 'Created-By: Packages' | sed -n 1p
}

source_apt() {
    apt-get -o "Dir::Etc::SourceList=$PWD/sources.list" -o Dir::Etc::SourceParts=/dev/null \
        -o "Dir::State::Lists=$PWD/lists" -o "Dir::Cache=$PWD" -o APT::Sandbox::User=root -o Acquire::Retries=3 "$@"
}

update_source_lists() {
    local release keyring=/usr/share/keyrings/debian-archive-keyring.gpg suffix mirror
    # shellcheck disable=SC1091
    release=$(. /etc/os-release && echo "$VERSION_CODENAME")
    mkdir -p lists/partial
    for suffix in "" -security; do
        mirror=$(mirror_of "$release$suffix")
        echo "deb-src [signed-by=$keyring] ${mirror:-http://deb.debian.org/debian$suffix} trixie$suffix main"
    done >sources.list
    source_apt update --error-on=any
}

# step TITLE ADVICE COMMAND...: shows a dot every five seconds, and the end of the log if the command fails.
step() {
    printf '%s ' "$1" >&2
    "${@:3}" >log 2>&1 &
    local job=$! ticks=0
    while kill -0 "$job" 2>/dev/null; do
        sleep 0.2
        ((++ticks % 25)) || printf . >&2
    done
    wait "$job" && echo " done" >&2 && return
    printf ' FAILED\n%s\n%s\n' "$(tail -n 15 log)" "$2" >&2
    exit 1
}
