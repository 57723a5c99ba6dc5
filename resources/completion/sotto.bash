# shellcheck shell=bash
# Completes the commands and options that the program's own --help lists, and otherwise file names.

_sotto() {
    local program=$1 current=$2 previous=$3 help commands word prefix="" words=""
    help=$("$program" --help 2>/dev/null)
    commands=$(sed -nE 's/^  ([a-z][a-z-]+( [a-z]+\b)?)( .*)?$/\1/p' <<<"$help")
    for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
        if grep -qxF -- "$prefix$word" <<<"$commands"; then
            commands=""
        elif [[ -z $prefix ]] && cut -d ' ' -f 1 <<<"$commands" | grep -qxF -- "$word"; then
            prefix="$word "
        fi
    done

    if [[ $current == -* ]]; then
        words=$(grep -oE -- '--[a-z][a-z-]+' <<<"$help" | sort -u)
    elif [[ $previous != -* ]] || ! grep -qE -- "$previous <?[A-Z]{2}" <<<"$help"; then
        words=$(sed -n "s/^$prefix\([a-z-]*\).*/\1/p" <<<"$commands" | sort -u)
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}

complete -o default -F _sotto sotto sotto-cli sotto-rsa sotto-server
