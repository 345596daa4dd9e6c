#!/bin/sh
# Installs those Debian packages, named one to a line in the given files, that are missing.
set -eu
if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian: install your system's equivalents of the packages in $*" >&2
    exit 0
fi
missing=
for package in $(sed 's/#.*//' "$@" | sort -u); do
    dpkg-query -W -f '${Status}\n' "$package" 2>/dev/null | grep -q 'ok installed' || missing="$missing $package"
done
[ -n "$missing" ] || exit 0
[ "$(id -u)" = 0 ] && as_root= || as_root=sudo
echo "Installing:$missing"
$as_root apt-get update -qq
$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing >/dev/null
