#!/bin/sh
# Makes an archive of what `make install` installs, with the shared libraries that it loads and
# their licences. Each FILE is built into the programs. Usage: dist.sh SYSTEM OUTPUT_FOLDER FILE...
set -eu
system=$1
umask 022
mkdir -p "$2"
output=$(cd "$2" && pwd)
shift 2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
root=$work/matgen
$MAKE --no-print-directory -o all install PREFIX= DESTDIR="$root"
name=matgen-$("$root/bin/matgen" --version | cut -d' ' -f2)-$system-$(uname -m)
binaries() { find "$root/bin" "$root/lib" -type f \( -path '*/bin/*' -o -name '*.so*' -o -name '*.dylib' \); }

# Each copies the libraries in, and prints where they came from.
bundle_linux() {
    mkdir "$root/lib/matgen"
    # A newer graphics driver needs the system's own C and C++ runtimes, and libcurl its certificates.
    ldd $(binaries) | awk '$2 == "=>" && $1 !~ /^lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+|matgen)\.so/ { print $3 }' | sort -u |
        while read -r library; do cp "$library" "$root/lib/matgen" && echo "$library"; done
    strip --strip-unneeded $(binaries)
    for file in $(binaries); do
        case $file in
        */lib/matgen/*) patchelf --set-rpath '$ORIGIN' "$file" ;;
        *) patchelf --set-rpath '$ORIGIN/../lib/matgen' "$file" ;;
        esac
    done
}
bundle_windows() {
    strip $(binaries)
    curl=$(command -v libcurl-4.dll)
    { echo "$curl" && ldd $(binaries) "$curl" | awk '{ print $3 }' | grep "^$MINGW_PREFIX/"; } | sort -u |
        while read -r library; do cp "$library" "$root/bin" && echo "$library"; done
}
bundle_macos() {
    for file in $(binaries); do set -- "$@" --fix-file "$file"; done
    dylibbundler "$@" --bundle-deps --create-dir --dest-dir "$root/lib/matgen" \
        --install-path @loader_path/../lib/matgen/ >&2
    for library in "$root"/lib/matgen/*; do
        find -L "$(brew --prefix)"/opt/*/lib -maxdepth 1 -name "${library##*/}" | head -n 1
    done
}

bundled=$("bundle_$system")
sh packaging/licences.sh "$system" "$@" $bundled >"$root/share/doc/matgen/THIRD-PARTY"
mv "$root" "$work/$name"
cd "$work"
if [ "$system" = windows ]; then
    rm -f "$output/$name.zip" && zip -qr "$output/$name.zip" "$name"
else
    tar --owner=0 --group=0 -czf "$output/$name.tar.gz" "$name"
fi
