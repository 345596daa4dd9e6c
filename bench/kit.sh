#!/bin/sh
# Gathers in BUILD/bench-kit all that bench.py needs on a machine that has only Python and glibc.
# Usage: kit.sh BUILD RELEASE
set -eu
kit=$1/bench-kit
rm -rf "$kit"
mkdir -p "$kit/bin" "$kit/lib"
cp "$1/matgen" "$1/libmatgen.so" "$1/pack_lookup" "$(command -v ninja)" "$(command -v glslc)" "$(command -v spirv-cross)" "$kit/bin"
cp "$2/build/matgen" "$kit/bin/matgen-release"
strip "$kit"/bin/*
cp -R "$2/examples" "$kit/examples"
rm -rf "$kit/examples/matgen-out" "$kit/examples/.matgen"
ldd "$kit"/bin/* | awk '$2 == "=>" && $1 !~ /^lib[cm]\.so/ { print $3 }' | sort -u | xargs -I '{}' cp '{}' "$kit/lib"
