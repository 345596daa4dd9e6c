#!/bin/sh
# Makes a .deb of what `make install` installs. Usage: deb.sh OUTPUT_FOLDER
set -eu
umask 022
mkdir -p "$1"
output=$(cd "$1" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
root=debian/matgen
$MAKE --no-print-directory -o all install PREFIX=/usr DESTDIR="$work/$root"
cp packaging/debian/control "$work/debian/control"
cd "$work"

version=$($root/usr/bin/matgen --version | cut -d' ' -f2)
strip $root/usr/bin/*
gzip -9n $root/usr/share/man/man1/*.1
mv $root/usr/share/doc/matgen/LICENSE $root/usr/share/doc/matgen/copyright
mv $root/usr/share/zsh/site-functions $root/usr/share/zsh/vendor-completions

# dpkg-gencontrol takes the version from a changelog and from nowhere else.
cat >debian/changelog <<END
matgen ($version) unstable; urgency=medium

  * Version $version.

 -- $(sed -n 's/^Maintainer: //p' debian/control)  $(date -R -d "@${SOURCE_DATE_EPOCH:-$(date +%s)}")
END
gzip -9n <debian/changelog >$root/usr/share/doc/matgen/changelog.gz

mkdir $root/DEBIAN
dpkg-shlibdeps --warnings=0 $root/usr/bin/*
dpkg-gencontrol -P$root
(cd $root && find usr -type f -print0 | sort -z | xargs -0 md5sum >DEBIAN/md5sums)
dpkg-deb --root-owner-group -Zgzip --build $root "$output"
