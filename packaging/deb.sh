#!/bin/sh
# Makes a .deb beside WORK, from an installation in WORK/debian/matgen. Usage: deb.sh WORK
set -eu
umask 022
work=$1
root=debian/matgen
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
dpkg-deb --root-owner-group -Zgzip --build $root ..
