#!/bin/sh
# Makes a .deb of what `make install` installs. MAINTAINER is its maintainer, and it carries the
# licence of the Debian package of each FILE. Usage: deb.sh OUTPUT_FOLDER FILE...
set -eu
if [ "$(printf '%s\n' "${MAINTAINER:-}" | grep -cvx '[^<>][^<>]* <[^<> ]*@[^<> ]*>')" != 0 ]; then
    echo "A package needs a maintainer: make deb MAINTAINER='NAME <ADDRESS>'" >&2
    exit 2
fi
umask 022
mkdir -p "$1"
output=$(cd "$1" && pwd)
shift
licences=$(sh packaging/licences.sh linux "$@")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
root=debian/matgen
$MAKE --no-print-directory -o all install PREFIX=/usr DESTDIR="$work/$root"
{ printf 'Maintainer: %s\n' "$MAINTAINER" && cat packaging/debian/control; } >"$work/debian/control"
cd "$work"

version=$($root/usr/bin/matgen --version | cut -d' ' -f2)
strip $root/usr/bin/*
library=$(echo $root/usr/lib/libmatgen.so.*)
strip --strip-unneeded "$library"
gzip -9n $root/usr/share/man/man1/*.1
mv $root/usr/share/doc/matgen/LICENSE $root/usr/share/doc/matgen/copyright
printf '%s\n' "$licences" >>$root/usr/share/doc/matgen/copyright
mv $root/usr/share/zsh/site-functions $root/usr/share/zsh/vendor-completions

# dpkg-gencontrol takes the version from a changelog and from nowhere else.
cat >debian/changelog <<END
matgen ($version) unstable; urgency=medium

  * Version $version.

 -- $MAINTAINER  $(date -R -d "@${SOURCE_DATE_EPOCH:-$(date +%s)}")
END
gzip -9n <debian/changelog >$root/usr/share/doc/matgen/changelog.gz

mkdir $root/DEBIAN
echo "libmatgen ${library##*.} matgen (>= $version)" >$root/DEBIAN/shlibs
echo 'activate-noawait ldconfig' >$root/DEBIAN/triggers
dpkg-shlibdeps --warnings=0 $root/usr/bin/* "$library"
dpkg-gencontrol -P$root
(cd $root && find usr -type f -print0 | sort -z | xargs -0 md5sum >DEBIAN/md5sums)
dpkg-deb --root-owner-group -Zgzip --build $root "$output"
