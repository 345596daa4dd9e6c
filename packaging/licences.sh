#!/bin/sh
# Prints the licence of each package that owns one of the files. Usage: licences.sh SYSTEM FILE...
set -eu
system=$1
shift

# Each prints the licence files of the package that owns $1.
of_linux() {
    real=$(realpath -qe "$1" || printf %s "$1")
    owner=$(dpkg-query --search "$real" 2>/dev/null || dpkg-query --search "${real#/usr}") &&
        echo "/usr/share/doc/${owner%%:*}/copyright"
}
of_windows() {
    owner=$(pacman -Qqo "$1") || return
    # Some packages only name their licence, in their description.
    pacman -Qql "$owner" | grep '/share/licenses/.*[^/]$' || ls /var/lib/pacman/local/"$owner"-[0-9]*/desc
}
of_macos() {
    keg=$(realpath "$1" | sed -nE 's|^(.*/Cellar/[^/]+/[^/]+)/.*|\1|p')
    [ -n "$keg" ] && find "$keg" -maxdepth 1 \( -iname 'licen[cs]e*' -o -iname 'copying*' \) | grep .
}

all=
for file; do
    found=$("of_$system" "$file") || {
        echo "The licence of $file is not known. Build with the libraries of the system's package manager." >&2
        exit 1
    }
    all="$all $found"
done
all=$(printf '%s\n' $all | sort -u)
# Debian's files name the common licences and do not hold them.
[ "$system" != linux ] || all="$all $(grep -ho '/usr/share/common-licenses/[A-Za-z0-9.-]*[A-Za-z0-9]' $all | sort -u)"
for licence in $all; do
    printf '\n\n==== From %s ====\n\n' "${licence#*/share/}"
    cat "$licence"
done
