"""tools/configure.sh beside a second shaderc, in a prefix of its own."""

import os
import subprocess

import pytest

from support.project import ROOT

pytestmark = pytest.mark.unsanitized

# The probe passes with this header only if it loads this library.
LIBRARY = """
void *shaderc_compiler_initialize(void) { return 0; }
void *shaderc_compile_into_spv(void) { return 0; }
int shaderc_result_get_compilation_status(void) { return 77; }
"""
HEADER = """
#include <stddef.h>
typedef void *shaderc_compilation_result_t;
enum { shaderc_fragment_shader, shaderc_compilation_status_success = 77 };
void *shaderc_compiler_initialize(void);
void *shaderc_compile_into_spv(void *, const char *, size_t, int, const char *, const char *, void *);
int shaderc_result_get_compilation_status(void *);
"""


@pytest.fixture
def prefix(project):
    folder = project.folder / "shaderc"
    project.write("shaderc/include/shaderc/shaderc.h", HEADER)
    project.write(
        "shaderc/lib/pkgconfig/shaderc.pc",
        f"libdir={folder}/lib\nincludedir={folder}/include\nName: shaderc\nDescription: another\nVersion: 9\n"
        "Libs: -L${libdir} -lshaderc\nCflags: -I${includedir}\n",
    )
    source = project.write("library.c", LIBRARY)
    subprocess.run(["cc", "-shared", "-fPIC", "-Wl,-soname,libshaderc.so.1", source, "-o", folder / "lib/libshaderc.so.1"], check=True)
    (folder / "lib/libshaderc.so").symlink_to("libshaderc.so.1")
    return folder


def configure(prefix, **variables):
    env = {"PATH": os.environ["PATH"], **variables}
    return subprocess.run(["sh", "tools/configure.sh", prefix], cwd=ROOT, env=env, capture_output=True, text=True)


def test_the_shaderc_that_pkg_config_names_is_the_one_that_is_linked_and_loaded(prefix):
    done = configure(prefix, PKG_CONFIG_PATH=f"{prefix}/lib/pkgconfig")
    assert done.returncode == 0, done.stderr
    variables = dict(line.split(" := ") for line in done.stdout.splitlines() if " := " in line)
    assert [file for file in variables["TOOLCHAIN_FILES"].split() if "shaderc" in file] == [f"{prefix}/lib/libshaderc.so"]
    assert f"-Wl,-rpath,{prefix}/lib" in variables["LIBRARY_LIBS"].split()
    assert "-static-libstdc++" not in variables["SPEED_LIBS"]


def test_headers_without_their_library_are_refused(prefix):
    done = configure(prefix, CPPFLAGS=f"-I{prefix}/include")
    assert done.returncode == 1 and f"{prefix}/include/shaderc/shaderc.h is not of /usr/lib" in done.stderr


def test_a_spirv_cross_without_its_classes_is_refused_with_what_it_lacks(project):
    project.write("cross/include/spirv_cross_c.h", "")
    project.write(
        "cross/spirv-cross-c-shared.pc",
        f"Name: spirv-cross\nDescription: shared only\nVersion: 9\nLibs: -lspirv-cross-c-shared\nCflags: -I{project.folder}/cross/include\n",
    )
    done = configure(project.folder, PKG_CONFIG_PATH=f"{project.folder}/cross")
    assert done.returncode == 1 and "missing: SPIRV-Cross's C++ headers and static libraries" in done.stderr


@pytest.mark.parametrize(
    "system, command",
    [
        ("Linux", "apt-get install -y libxxhash-dev libjansson-dev libspirv-cross-c-shared-dev"),
        ("MINGW64_NT-10.0", "pacman -S --needed --noconfirm ucrt-xxhash ucrt-jansson ucrt-spirv-cross"),
        ("Darwin", "brew install xxhash jansson spirv-cross"),
    ],
)
def test_missing_packages_are_named_in_each_systems_words(project, system, command):
    project.write("bin/uname", f"#!/bin/sh\necho {system}\n").chmod(0o755)
    hider = '#!/bin/sh\ncase "$*" in *xxhash* | *jansson* | *spirv-cross*) exit 1 ;; esac\nexec /usr/bin/pkg-config "$@"\n'
    project.write("bin/pkg-config", hider).chmod(0o755)
    done = configure(project.folder, PATH=f"{project.folder}/bin:{os.environ['PATH']}", MINGW_PACKAGE_PREFIX="ucrt")
    assert done.returncode == 1 and f"To install: {command}\n" in done.stderr


def test_make_deps_installs_all_that_is_needed_on_debian():
    needed = subprocess.check_output(["sh", "tools/needs.sh"], cwd=ROOT, text=True).split()[3:]
    assert set(needed) - set((ROOT / "tools/packages/build.txt").read_text().split()) == {"coreutils"}
