#!/bin/sh
# Runs a command with a display and a Wine prefix of its own, in which support/windows.py works.
set -eu
MATGEN_BUILD=${MATGEN_BUILD:-$PWD/build}
# Microsoft's d3dcompiler in place of Wine's; no Mono, Gecko, desktop menus, or debugger to wait in after a crash.
export WINEDLLOVERRIDES='d3dcompiler_47=n;mscoree,mshtml,winemenubuilder.exe,winedbg.exe=d'
export WINEPREFIX="$MATGEN_BUILD/windows/prefix" WINEDEBUG=-all MATGEN_BUILD
# Without this Direct3D keeps a thread spinning.
export WINE_D3D_CONFIG=csmt=0
# Each shader draws a few pixels once, so Mesa should spend no time on making it fast.
export GALLIVM_PERF=nopt LP_NATIVE_VECTOR_WIDTH=128 LP_NUM_THREADS=0 MESA_SHADER_CACHE_DISABLE=true
# Wine's services start here, or they would hold the pipes of the first program that needs them.
exec xvfb-run --auto-servernum sh -c '
    mkdir -p "$WINEPREFIX"
    wineserver --persistent
    if wine wineboot </dev/null >"$WINEPREFIX.log" 2>&1; then "$@"; else cat "$WINEPREFIX.log" >&2; false; fi
    status=$?
    wineserver --kill
    exit $status' sh "$@"
