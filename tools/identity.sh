#!/bin/sh
# Prints a C file with the identity of each cached step, for cache/key.h. It reads the lines of
# tools/reach.awk. Only contents, and paths from the root of the sources, go into an identity.
set -eu
echo '#include "cache/key.h"'
echo 'const StepIdentity STEP_IDENTITIES[] = {'
all=
while read -r step libraries files; do
    sums=$(sha256sum $files)
    digest=$(echo "$libraries $sums" | sha256sum | cut -c1-32)
    echo "{\"$step\", \"$digest\"},"
    all=$all$digest
done
echo '{0}};'
echo "const char MATGEN_BUILD_ID[] = \"$(echo "$all" | sha256sum | cut -c1-32)\";"
