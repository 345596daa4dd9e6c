#!/bin/sh
# Prints the compiler and linker flags for the libraries, as make variables. Installs nothing, and
# names what is missing. Usage: configure.sh BUILD_FOLDER
set -eu
: "${CC:=cc}" "${CXX:=c++}"
probe=$1/probe
modules='yaml-0.1 libxxhash sqlite3 libzstd jansson'

give_up() {
    echo "matgen cannot be built here; missing:$1" >&2
    echo "On Debian, 'make deps' installs everything; tools/packages/build.txt is the list." >&2
    exit 1
}

missing=
for program in "$CC" "$CXX" pkg-config; do
    command -v "${program%% *}" >/dev/null || missing="$missing $program"
done
[ -z "$missing" ] || give_up "$missing"
for module in $modules libcurl SPIRV-Tools shaderc spirv-cross-c-shared; do
    pkg-config --exists "$module" || missing="$missing $module"
done
cflags=$(pkg-config --cflags $modules libcurl shaderc spirv-cross-c-shared 2>/dev/null || true)
echo '#include <spirv/unified1/spirv.h>' | $CC $cflags ${CPPFLAGS:-} -E - >/dev/null 2>&1 || missing="$missing SPIRV-Headers"
[ -z "$missing" ] || give_up "$missing"

# On some systems shaderc links and then crashes, so each way to link it must compile a shader.
$CC $cflags ${CPPFLAGS:-} -c -o "$probe.o" tools/probe_shaderc.c
tools=$(pkg-config --libs SPIRV-Tools)
for shaderc in "-lshaderc_combined $(pkg-config --libs spirv glslang 2>/dev/null || true)" "$(pkg-config --libs shaderc)" -lshaderc_shared ''; do
    [ -n "$shaderc" ] || give_up ' a shaderc that links and runs'
    $CXX ${LDFLAGS:-} -o "$probe" "$probe.o" $shaderc -lSPIRV-Tools-opt $tools 2>/dev/null && "$probe" 2>/dev/null && break
done

links() {
    $CXX ${LDFLAGS:-} -o "$probe" "$probe.o" $shaderc -lSPIRV-Tools-opt $tools "$@" 2>/dev/null
}

# Both choices are for speed: cross-compiling is most of a build, and much of that is in malloc.
cross=$(printf -- '-lspirv-cross-%s ' c msl hlsl cpp reflect glsl core)
links -u spvc_context_create $cross || cross=$(pkg-config --libs spirv-cross-c-shared)
allocator='-Wl,--push-state,--no-as-needed -lmimalloc -Wl,--pop-state'
links $allocator || allocator=

# shaderc cannot tell its version, so the libraries' own bytes identify the toolchain.
toolchain=$($CXX ${LDFLAGS:-} -Wl,--trace -o "$probe" "$probe.o" $shaderc -lSPIRV-Tools-opt $tools $cross |
    sed -nE 's/^[^/]*(\/[^()]*(shaderc|glslang|SPIRV|spirv|HLSL|MachineIndependent)[^()/]*).*/\1/p' | sort -u | tr '\n' ' ')

echo "LIBRARY_CFLAGS := $cflags"
echo "LIBRARY_LIBS := $shaderc -lSPIRV-Tools-opt $tools $cross $(pkg-config --libs $modules) -ldl -lm"
echo "ALLOCATOR := $allocator"
echo "TOOLCHAIN_FILES := $toolchain"
for module in $modules; do
    header=${module#lib}
    echo "LIBRARY_VERSIONS += ${header%-[0-9]*}=$(pkg-config --modversion "$module")"
done
