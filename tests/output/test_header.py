"""--emit header, compiled and run as an engine would."""

import subprocess

import pytest

from support.packs import STONE, plain, read_pack
from support.project import Project

NAMES = [
    'x */ #error "out" /* \\',
    'a"; int main; //??/',
    "a b",
    "a-b",
    "a_b",
    "Stone_defaults",
    "mg",
    "9 größe 日本",
    "%s%n",
]
PROPERTIES = """
properties:
  _WIN32: {type: float, default: 1e30}
  WIN32: {type: int, default: -2147483648}
  errno: {type: uint, default: 4294967295}
  linux: {type: mat3, default: [1, 2, 3, 4, 5, 6, 7, 8, 9]}
  _Float32: {type: vec2, count: 3, default: [1, 2, 3, 4, 5, 6], label: "*/ #error label"}
  padding4: {type: float}
  _ShadowMap: {type: texture2d}
"""
PROGRAM = r"""
#include <errno.h>
#include <stdio.h>
#include "matgen.h"
static void show(const void *data, size_t size) {
    for (size_t i = 0; i < size; i++) printf("%02x", ((const unsigned char *)data)[i]);
    puts("");
}
int main(void) {
    show(&MatgenMaterial_Stone_defaults, sizeof(MatgenMaterial_Stone));
    show(&MatgenMaterial_mg_defaults, sizeof(MatgenMaterial_mg));
    show(&MatgenFrameGlobals_defaults, sizeof(MatgenFrameGlobals));
    puts(MATGEN_LAYOUT_HASH);
    STATEMENTS
    return 0;
}
"""


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("header"))
    project.write("matgen.yaml", "{targets: spirv, emit: [pack, header], globals: {_Wind: {type: vec3, scope: frame, default: [1, 2, 3]}}}")
    project.write("stone.mat.yaml", STONE)
    for number, name in enumerate(NAMES):
        project.write(f"{number}.mat.yaml", plain(name, extra=PROPERTIES))
    project.build()
    return project.output()


@pytest.mark.parametrize("compiler", ["cc -xc -std=c99", "cc -xc -std=gnu11", "c++ -xc++ -std=c++11"])
def test_the_header_has_the_layout_defaults_and_slots_whatever_the_names(built, compiler, tmp_path):
    numbers = {}
    stone = built.materials["Stone"]
    for suffix, owner in [("", built.interface), ("_Stone", stone)]:
        for block in owner["blocks"]:
            if block["size"]:
                numbers[f"sizeof({block['name']}{suffix})"] = block["size"]
            for member in block["members"]:
                name = member["shader_name"].removesuffix("_instances")
                numbers[f"offsetof({block['name']}{suffix}, {name})"] = member["offset"]
            numbers[f"MATGEN_SLOT_{block['name']}"] = block["slot"]
            numbers[f"MATGEN_SET_{block['name']}"] = block["set"]
        for texture in owner["textures"]:
            for key in ("slot", "set", "binding"):
                numbers[f"MATGEN_{key.upper()}{suffix}_{texture['name'].lstrip('_')}"] = texture[key]
    numbers.update({f"MATGEN_LOCATION_{a['name']}": a["location"] for a in built.interface["attributes"]})
    macros = [line.split()[1] for line in (built.folder / "matgen.h").read_text().splitlines() if line.startswith("#define MATGEN_NAME_")]
    statements = [f'printf("%d\\n", (int){text});' for text in numbers] + [f"puts({macro});" for macro in macros]
    flags = ["-pedantic", "-Wall", "-Wextra", "-Wconversion", "-Werror", "-D_WIN32=1", f"-I{built.folder}"]
    source = PROGRAM.replace("STATEMENTS", "\n".join(statements))
    subprocess.run([*compiler.split(), *flags, "-", "-o", tmp_path / "engine"], input=source.encode(), check=True)
    lines = subprocess.check_output([tmp_path / "engine"], encoding="utf-8").splitlines()

    pack = read_pack(built.folder / "spirv.pack")
    defaults = [pack["materials"][name]["instances"][""]["blocks"]["MatgenMaterial"] for name in ("Stone", "mg")]
    assert lines[:4] == [*defaults, "0000803f000000400000404000000000", built.manifest["layout_hash"]]
    assert lines[4:] == [*map(str, numbers.values()), *built.materials]
    assert set(built.materials) == {"Stone", *NAMES}


def test_the_static_asserts_catch_a_compiler_that_lays_structs_out_otherwise(built):
    for standard in ("c99", "c11"):
        command = ["cc", f"-std={standard}", "-fsyntax-only", "-xc", built.folder / "matgen.h"]
        assert subprocess.run(command).returncode == 0
        wide = b'#include <stdint.h>\n#include <stddef.h>\n#define float double\n#include "matgen.h"\n'
        assert subprocess.run([*command[:-1], f"-I{built.folder}", "-"], input=wide, capture_output=True).returncode
