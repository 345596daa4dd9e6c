"""The two promises: what was written against a release keeps working, and what it stored opens whole.

A later matgen may add to anything, and may make other shader bytes. It may not drop or change the rest.
"""

import contextlib
import ctypes
import json
import re
import shutil
import sqlite3
import subprocess

import numpy as np
import pytest

from support.packs import plain
from support.project import MATGEN, ROOT, Output, Project, tree
from support.releases import FOLDER, SETS, STORED, names, run_commands

pytestmark = pytest.mark.xdist_group("releases")

# Fields that follow from the shaders' bytes, the work done or the wording. Only their shape is promised.
FREE = set(
    """modules bytes hash files instructions most_instructions varyings compiled cache_hits shaderc_calls cross_compiled
    files_written seconds entries size added message column description reason by causes cause measured""".split()
)


def identity(item):
    return [item.get(key) for key in ("name", "id", "kind", "subject", "step")]


def broken(old, new, where="", free=False):
    """Says each way in which the JSON `new` fails a reader that was written for `old`."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key, value in old.items():
            if key in new:
                yield from broken(value, new[key], f"{where}.{key}", free or key in FREE)
            else:
                yield f"{where}.{key} is gone"
    elif isinstance(old, list) and isinstance(new, list) and all(isinstance(item, dict) for item in old):
        for item in old:
            label = f"{where}[{item.get('name') or item.get('id') or ''}]"
            faults = [list(broken(item, other, label, free)) for other in new if free or identity(other) == identity(item)]
            yield from min(faults, key=len, default=[f"{label} is gone"])
    elif type(old) is not type(new) and {type(old), type(new)} != {int, float} or not free and old != new:
        yield f"{where} was {old!r}, and is {new!r}"


def test_the_comparison_allows_additions_and_nothing_else():
    old = {"bytes": {"spirv": 1}, "members": [{"name": "a", "offset": 0}], "keywords": ["A"]}
    assert not list(broken(old, {**old, "bytes": {"spirv": 2}, "members": [{"name": "b"}, {"name": "a", "offset": 0, "x": 1}]}))
    for change in [{"bytes": {}}, {"bytes": 1}, {"members": []}, {"members": [{"name": "a", "offset": 4}]}, {"keywords": []}]:
        assert list(broken(old, {**old, **change}))


@pytest.fixture(scope="module", params=SETS, ids=lambda path: path.name)
def release(request, tmp_path_factory):
    folder = shutil.copytree(request.param, tmp_path_factory.mktemp("release") / request.param.name)
    shutil.unpack_archive(folder / "shaders.tar.xz", folder)
    return folder


@pytest.fixture(scope="module")
def today(release, tmp_path_factory):
    """A folder in which today's matgen ran the release's commands from nothing."""
    folder = shutil.copytree(release / "project", tmp_path_factory.mktemp("today") / "project")
    run_commands(MATGEN, folder)
    return folder


@pytest.fixture
def upgraded(release, tmp_path):
    """The project as a user of the release left it."""
    folder = shutil.copytree(release / "project", tmp_path / "project")
    for name in STORED:
        shutil.copytree(release / name, folder / name)
    return Project(folder)


def results(folder):
    found = [json.loads(path.read_text()) for path in folder.glob("results/*.json")]
    return {result["command"]: result for result in found}


def entries(cache):
    with contextlib.closing(sqlite3.connect(f"file:{cache}/cache.db?immutable=1", uri=True)) as db:
        return dict(db.execute("SELECT key, data FROM entries"))


def test_every_flag_id_and_key_is_still_there(release):
    now = names(ROOT, MATGEN)
    old = json.loads((release / "names.json").read_text())
    assert all(old.values())
    assert [(kind, name) for kind in old for name in old[kind] if name not in now[kind]] == []


def test_commands_give_the_same_status_and_fields(release, today):
    assert list(broken(results(release), results(today))) == []


def test_the_output_has_every_field_variant_id_slot_and_offset(release, today):
    old, new = Output(release / "output"), Output(today / "output")
    for part in ["manifest", "interface"]:
        assert list(broken(getattr(old, part), getattr(new, part), part)) == []
    for output in old, new:
        for material in output.materials.values():
            material["order"] = [p["name"] for p in material["passes"]]
            for p in material["passes"]:
                p["count"] = len(p["variants"])
                for variant in p["variants"]:
                    for stage in "vertex", "fragment":  # the order of `modules` is free
                        variant[stage] = material["modules"][variant[stage]]["stage"]
    assert list(broken(old.materials, new.materials)) == []


def test_the_scene_gives_the_same_picture(release, today):
    old, new = (np.load(folder / "results/scene.npy") for folder in (release, today))
    # Another version of the driver may put a pixel on the other side of an edge.
    assert np.isclose(new, old, rtol=0.01, atol=0.002).all(axis=-1).mean() > 0.99


def test_a_build_over_the_stored_output_and_cache_equals_a_clean_one(upgraded, today):
    assert upgraded.build()["diagnostics"] == []
    assert tree(upgraded.folder / "output") == tree(today / "output")
    assert upgraded.build()["compiled"] == 0


def test_the_stored_cache_opens_whole(release, upgraded):
    count = len(entries(release / "cache"))
    merged = upgraded.json("cache", "merge", "cache", "--cache", "merged")
    verified = upgraded.json("cache", "verify")
    assert (merged["added"], verified["entries"], verified["damaged"]) == (count, count, 0)
    assert merged["diagnostics"] == verified["diagnostics"] == []


def test_the_stored_report_is_a_baseline_from_which_nothing_grew(release, upgraded):
    upgraded.write("before.json", json.dumps(results(release)["report --json"]))
    diff = upgraded.json("report", "--baseline", "before.json")["diff"]
    assert diff["before"] == diff["after"] > 0 and diff["materials"] == []


def test_a_stored_import_can_take_the_place_of_its_shader(release, upgraded, engines):
    for path in upgraded.folder.glob("materials/*.shader"):
        path.unlink()
    shutil.copytree(release / "imported", upgraded.folder / "materials", dirs_exist_ok=True)
    assert upgraded.build()["diagnostics"] == []
    assert read_packs(engines["released"], upgraded.folder / "output") == read_packs(engines["released"], release / "output")


def compile_c(source, program, *folders):
    includes = [f"-I{folder}" for folder in folders]
    subprocess.run(["cc", "-std=c11", "-Wall", "-Werror", *includes, source, "-o", program, "-lzstd"], check=True)
    return program


@pytest.fixture(scope="module")
def engines(release, today):
    """The release's client, with the release's two headers and with today's."""
    source = release / "project/engine.c"
    return {
        "released": compile_c(source, today / "released", release, release / "output"),
        "today": compile_c(source, today / "today", ROOT / "runtime", today / "output"),
    }


def read_packs(engine, output):
    """By pack, what the engine prints. Each module that it decodes must equal its loose file."""
    seen = {}
    for pack in output.glob("*.pack"):
        done = subprocess.run([engine, pack], capture_output=True, text=True)
        assert done.returncode == 0, done.stderr[-300:]
        for line in done.stderr.split():
            assert next(output.glob(f"shaders/{line[:32]}.*")).read_bytes().hex() == line[32:]
        seen[pack.name] = sorted(done.stdout.splitlines())
    assert seen
    return seen


@pytest.mark.parametrize("loader, pack", [("released", "today"), ("today", "released"), ("today", "today")])
def test_either_loader_reads_either_pack(release, today, engines, loader, pack):
    output = {"released": release, "today": today}[pack] / "output"
    assert read_packs(engines[loader], output) == read_packs(engines["released"], release / "output")


def test_the_released_loader_reads_a_large_pack(release, upgraded, engines):
    """From 128 materials, modules are compressed in another way."""
    for index in range(128):
        upgraded.write(f"materials/more{index}.mat.yaml", plain(f"more{index}"))
    upgraded.write("matgen.yaml", (upgraded.folder / "matgen.yaml").read_text().replace("variants: 100", "variants: 1000"))
    upgraded.build()
    large, stored = (read_packs(engines["released"], folder / "output") for folder in (upgraded.folder, release))
    assert all(len(large[name]) > len(stored[name]) + 128 for name in stored)


def test_building_one_material_keeps_the_stored_others_in_the_packs(release, upgraded, engines):
    assert upgraded.build("materials/glow.mat.yaml")["diagnostics"] == []
    assert read_packs(engines["released"], upgraded.folder / "output") == read_packs(engines["released"], release / "output")


def public_declarations(loader):
    """A C program that compiles and prints the same with any loader that has all that this one has."""
    text = re.sub(r"/\*.*?\*/", "", loader.read_text(), flags=re.S)
    functions = re.findall(r"^(static inline [^(\n]*?\b(matgen_\w*[^_])\([^{]*\))\n\{", text, re.M)
    lines = [f"enum {{ has_{name} = sizeof &{name} }};\n{head};" for head, name in functions]
    lines.append("int main(void) {")
    for body, struct in re.findall(r"^typedef struct \{\n(.*?)^\} (\w+);", text, re.M | re.S):
        copy = f"((struct {{ {body} }} *)0)"
        for field in re.findall(r"(\w*[a-z])(?:\[\d+\])?(?:[,;]|\)\()", re.sub(r"\)\(.*", ")(", body)):
            if not struct.endswith("_"):
                same = f"__builtin_types_compatible_p(__typeof__({copy}->{field}), __typeof__((({struct} *)0)->{field}))"
                lines.append(f'_Static_assert({same}, "{struct}.{field}");')
    # These size the loader's own structs, or number the newest format.
    constants = set(re.findall(r"\bMATGEN_\w*[^_\W]\b", text)) - {"MATGEN_PACK_H", "MATGEN_PACK_VERSION", "MATGEN_RECORDER_SLOTS"}
    lines += [f'printf("{name} %d\\n", {name});' for name in sorted(constants)]
    return [name for _, name in functions], '#include "matgen_pack.h"\n#include <stdio.h>\n' + "\n".join(lines) + "\n}\n"


def test_the_loader_has_every_function_field_and_constant(release, project):
    functions, program = public_declarations(release / "matgen_pack.h")
    client = (release / "project/engine.c").read_text()
    assert functions and [name for name in functions if f"{name}(" not in client] == [], "the client must call each"
    source = project.write("declarations.c", program)
    old, new = (subprocess.check_output(compile_c(source, project.folder / "a", folder)) for folder in (release, ROOT / "runtime"))
    assert new == old


def test_the_header_has_every_constant_struct_and_offset(release, today, project):
    old, new = ((folder / "output/matgen.h").read_text() for folder in (release, today))
    constants = re.findall(r"^#define MATGEN_\w+ .+", old, re.M)
    assert constants and set(constants) <= set(new.splitlines())
    facts = re.findall(r"^MATGEN_ASSERT\((.+)\);", old, re.M)
    assert facts
    checks = "".join(f'_Static_assert({fact}, "");\n' for fact in facts)
    compile_c(project.write("a.c", f'#include "matgen.h"\n{checks}int main(void) {{}}\n'), project.folder / "a", today / "output")


def test_a_set_is_small_and_names_no_folder_of_the_machine_that_made_it(release):
    assert sum(map(len, tree(FOLDER / release.name).values())) < 1_000_000
    files = tree(release)
    zstd, value = ctypes.CDLL("libzstd.so.1"), ctypes.create_string_buffer(1 << 20)
    for key, entry in entries(release / "cache").items():
        frame = entry[28 + 16 * int.from_bytes(entry[24:28], "little") :]  # cache/entry.h
        size = zstd.ZSTD_decompress(value, ctypes.c_size_t(len(value)), frame, ctypes.c_size_t(len(frame)))
        assert size >= 0
        files[key.hex()] = value[:size]
    assert [name for name, data in files.items() if re.search(rb"/(tmp|home|root|usr|var|opt|work|Users)/", data)] == []
