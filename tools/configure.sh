#!/bin/sh
# Prints the compiler and linker flags for the libraries, as make variables. Installs nothing, and
# names what is missing. Usage: configure.sh BUILD_FOLDER
set -eu
: "${CC:=cc}" "${CXX:=c++}"
probe=$1/probe
modules='yaml-0.1 libxxhash sqlite3 libzstd jansson'

give_up() {
    echo "matgen cannot be built here; missing:$1" >&2
    [ -z "$missing" ] || echo "To install: $(sh tools/needs.sh $missing)" >&2
    echo "'make deps' installs everything on Debian, MSYS2 and Homebrew; tools/needs.txt is the list." >&2
    exit 1
}

missing=
need() { command -v "${2%% *}" >/dev/null || missing="$missing $1"; }
need cc "$CC"
need c++ "$CXX"
need pkg-config pkg-config
need sha256sum sha256sum
[ -z "$missing" ] || give_up "$missing"

trace_flag=--trace symbol_prefix= system_libs=
case $($CC -dumpmachine) in
*mingw* | *windows*) system=windows system_libs='-lpsapi -Wl,--stack,8388608' ;; # as on the others
*apple*) system=macos trace_flag=-t symbol_prefix=_ ;;
*) system=linux system_libs=-ldl ;;
esac

for module in $modules libcurl SPIRV-Tools shaderc; do
    pkg-config --exists "$module" || missing="$missing $module"
done
# A package of SPIRV-Cross describes its shared library, its static ones, or both.
cross_module=spirv-cross-c-shared
pkg-config --exists $cross_module || cross_module=spirv-cross-c
pkg-config --exists $cross_module || missing="$missing SPIRV-Cross"
cflags=$(pkg-config --cflags $modules libcurl shaderc SPIRV-Tools $cross_module 2>/dev/null || true)
[ $system = linux ] || cflags="$cflags $(pkg-config --cflags SPIRV-Headers 2>/dev/null || true)"
# Folded constants must round alike everywhere, and Apple's compiler fuses multiplies and adds.
[ $system != macos ] || cflags="$cflags -ffp-contract=off"
echo '#include <spirv/unified1/spirv.h>' | $CC $cflags ${CPPFLAGS:-} -E - >/dev/null 2>&1 || missing="$missing SPIRV-Headers"
[ -z "$missing" ] || give_up "$missing"

real_folder() { (cd "$1" 2>/dev/null && pwd -P); }

# Whether the headers that the compiler finds belong to the libraries that the last link took: they
# share a prefix, or lie where the module says. Usage: agree MODULE HEADER LIBRARY
agree() {
    header=$(echo "#include <$2>" | $CC $cflags ${CPPFLAGS:-} -E - | sed -n "s|^# [0-9]* \"\(.*\)/$2\".*|\1|p" | head -n 1)
    header=$(real_folder "$header")
    for file in $(echo "$linked" | grep "/$3[^/]*\$"); do
        folder=$(real_folder "${file%/*}")
        [ "${header%/include*}" != "${folder%/lib*}" ] || continue
        [ "$header $folder" != "$(real_folder "$(pkg-config --variable=includedir "$1")") $(real_folder "$(pkg-config --variable=libdir "$1")")" ] || continue
        mixed=" a $1 whose parts agree: $header/$2 is not of $file (check PKG_CONFIG_PATH, CPPFLAGS and LDFLAGS)"
        return 1
    done
}

# Sets `linked` to the toolchain's files, and `rpath` so that the program loads the same ones.
links() {
    trace=$($CXX ${LDFLAGS:-} -Wl,$trace_flag -o "$probe" "$probe.o" "$@" 2>/dev/null) || return
    # make takes the colon of a drive for its own, so C:/ becomes MSYS2's /C/.
    linked=$(echo "$trace" | tr -d '\r' | tr '\\' / | sed -E 's|([A-Za-z]):/|/\1/|' | sed -nE 's/^[^/]*(\/[^()[]*).*/\1/p' |
        grep -E '/lib[^/]*(shaderc|glslang|SPIRV|spirv|HLSL|MachineIndependent)[^/]*$' | sort -u)
    rpath=$(echo "$linked" | sed -nE '/^(\/usr)?\/lib/d; s/^(.*)\/[^/]*\.so[^/]*$/-Wl,-rpath,\1/p' | sort -u | tr '\n' ' ')
    [ -z "$rpath" ] || $CXX ${LDFLAGS:-} -o "$probe" "$probe.o" "$@" $rpath 2>/dev/null
}

# On some systems shaderc links and then crashes, so each way to link it must compile a shader.
$CC $cflags ${CPPFLAGS:-} -c -o "$probe.o" tools/probe_shaderc.c
tools="-lSPIRV-Tools-opt $(pkg-config --libs SPIRV-Tools)"
folders=$(pkg-config --libs-only-L shaderc)
mixed=
for shaderc in "$folders -lshaderc_combined $(pkg-config --libs spirv glslang 2>/dev/null || true)" "$(pkg-config --libs shaderc)" "$folders -lshaderc_shared" ''; do
    [ -n "$shaderc" ] || give_up "${mixed:- a shaderc that links and runs}"
    links $shaderc $tools && agree shaderc shaderc/shaderc.h libshaderc &&
        agree SPIRV-Tools spirv-tools/libspirv.h libSPIRV-Tools && "$probe" 2>/dev/null && break
done

# For speed: cross-compiling is most of a build, and much of that is in malloc.
allocator='-Wl,--push-state,--no-as-needed -lmimalloc -Wl,--pop-state'
[ $system = linux ] && links $shaderc $tools $allocator || allocator=

# compiler/printer/ derives from SPIRV-Cross's classes, which its shared library does not export.
classes=" SPIRV-Cross's C++ headers and static libraries (SPIRV_CROSS_STATIC, which is on by default)"
echo '#include <spirv_msl.hpp>' | $CXX $cflags ${CPPFLAGS:-} -E -x c++ - >/dev/null 2>&1 || give_up "$classes"
cross="$(pkg-config --libs-only-L $cross_module) $(printf -- '-lspirv-cross-%s ' c msl hlsl cpp reflect glsl core)"
mixed=
links -u ${symbol_prefix}spvc_context_create $shaderc $tools $cross &&
    agree $cross_module spirv_cross_c.h libspirv-cross && agree shaderc shaderc/shaderc.h libshaderc &&
    agree SPIRV-Tools spirv-tools/libspirv.h libSPIRV-Tools || give_up "${mixed:-$classes}"

# A static C++ library saves 2% of a build's time. A shared shaderc would bring a second copy.
runtime=-static-libstdc++
[ $system = linux ] && ! echo "$linked" | grep -q '\.so[^/]*$' &&
    $CXX ${LDFLAGS:-} -o "$probe" "$probe.o" $shaderc $tools $runtime 2>/dev/null || runtime=

echo "SYSTEM := $system"
echo "LIBRARY_CFLAGS := $cflags"
echo "LIBRARY_LIBS := $shaderc $tools $cross $rpath $(pkg-config --libs $modules) $system_libs -lm -pthread"
echo "SPEED_LIBS := $allocator $runtime"
# shaderc cannot tell its version, so the libraries' own bytes identify the toolchain.
echo TOOLCHAIN_FILES := $linked
for module in $modules; do
    header=${module#lib}
    echo "LIBRARY_VERSIONS += ${header%-[0-9]*}=$(pkg-config --modversion "$module")"
done
