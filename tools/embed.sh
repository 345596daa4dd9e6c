#!/bin/sh
# Prints a C file that holds the given files, for base/source.h.
set -eu
echo '#include "base/source.h"'
number=0
for file; do
    echo "static const unsigned char FILE_$((number += 1))[] = {"
    od -An -v -tu1 "$file" | sed 's/[0-9][0-9]*/&,/g'
    echo '0};'
done
echo 'const EmbeddedFile EMBEDDED_FILES[] = {'
number=0
for file; do
    number=$((number + 1))
    echo "{\"$file\", {(const char *)FILE_$number, sizeof FILE_$number - 1}},"
done
echo '{0}};'
