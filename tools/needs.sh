#!/bin/sh
# Prints this system's command to install the given needs of tools/needs.txt, or all of them.
set -eu
prefix=
case $(uname -s) in
MINGW* | MSYS*) command='pacman -S --needed --noconfirm' column=3 prefix=${MINGW_PACKAGE_PREFIX:-mingw-w64-ucrt-x86_64}- ;;
Darwin) command='brew install' column=4 ;;
*) command='apt-get install -y' column=2 ;;
esac
awk -v line="$command" -v column=$column -v prefix="$prefix" -v wanted=" $* " '
    !/^#/ && $column != "-" && (wanted == "  " || index(wanted, " " $1 " ")) && !seen[$column]++ { line = line " " prefix $column }
    END { print line }' tools/needs.txt
