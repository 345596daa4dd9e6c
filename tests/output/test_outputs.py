"""What the output folder promises."""

import json
import re
import shutil

import pytest

from support.hashes import xxh3_128
from support.packs import STONE, plain, stamps
from support.project import ROOT, tree
from support.tiny import clean_output, material


@pytest.fixture
def out(project):
    project.write("matgen.yaml", "{targets: glsl, emit: [files, pack, header]}")
    project.write("a.mat.yaml", plain("a", 0.25))
    project.write("b.mat.yaml", plain("b", 0.75))
    project.build()
    return project.folder / "matgen-out"


def files_of(project, name):
    return {f"materials/{name}.json", *(m["files"]["glsl410"] for m in project.output().materials[name]["modules"])}


def keys_in(value):
    """The keys that look like field names."""
    if isinstance(value, list):
        return {key for item in value for key in keys_in(item)}
    if not isinstance(value, dict):
        return set()
    own = {key for key in value if re.fullmatch("[a-z_]+", key)}
    return own | {key for item in value.values() for key in keys_in(item)}


def test_hashes_follow_their_formulas_and_every_field_is_documented(project):
    project.write("stone.mat.yaml", STONE)
    project.build("-t", "glsl,essl,hlsl,msl,spirv", "--emit", "files,pack,header")
    output = project.output()
    endings = dict(glsl410="glsl", essl300="essl", hlsl50="hlsl", msl21="metal", spirv="spv")
    assert output.manifest["targets"] == list(endings)
    for module in output.material["modules"]:
        for target, ending in endings.items():
            content = (output.folder / module["files"][target]).read_bytes()
            assert module["files"][target] == f"shaders/{xxh3_128(content)}.{module['stage'][:4]}.{ending}"
            assert module["bytes"][target] == len(content)
    for each in output.material["passes"]:
        for variant in each["variants"]:
            lines = ["Stone", each["name"], *sorted(variant["keywords"])]
            assert variant["id"] == xxh3_128("".join(f"{line}\n" for line in lines).encode())
    for entry in [output.manifest["header"], *output.manifest["packs"].values()]:
        content = (output.folder / entry["file"]).read_bytes()
        assert (entry["hash"], entry["bytes"]) == (xxh3_128(content), len(content))
    documented = set(re.findall(r"`([a-z_]+)`", (ROOT / "docs/outputs.md").read_text()))
    names = {"spirv", "forward_base", "shadow_caster", "block", "texture", "attribute"}  # of a target, passes and kinds
    assert keys_in([output.manifest, output.interface, output.material]) - documented == names


def test_hlsl_has_the_registers_and_spaces_that_reflection_states(project):
    project.write("stone.mat.yaml", STONE)
    project.build("-t", "hlsl50,hlsl60")
    output = project.output()
    for module in output.material["modules"]:
        for target in module["files"]:
            expected = set()
            for kind, letters in [("blocks", "b"), ("textures", "ts")]:
                for resource in output.interface[kind] + output.material[kind]:
                    own = resource["targets"][target]
                    space = f", space{own['space']}" if "space" in own else ""
                    if resource["name"] in module[kind]:
                        expected |= {f"{letter}{own['slot']}{space}" for letter in letters}
            assert set(re.findall(r"register\((.*?)\)", output.text(module, target))) == expected


def test_an_edit_touches_only_what_it_changes(project, out):
    before, old = stamps(out), files_of(project, "a")
    project.write("a.mat.yaml", plain("a", 0.125))
    result = project.build()
    touched = {str(path.relative_to(out)) for path, stamp in stamps(out).items() if before.get(path) != stamp}
    (fragment,) = files_of(project, "a") - old
    assert touched == {fragment, "materials/a.json", "glsl410.pack", "manifest.json"}
    assert result["files_written"] == len(touched)


def test_stale_files_go_and_no_others(project, out):
    project.build("-t", "glsl,spirv", "--emit", "files,pack,header,source")
    ours = tree(out)
    shader = next(name for name in ours if name.endswith(".frag.spv"))
    theirs = {
        "notes.txt": b"mine",
        "textures.pack": b"mine",
        "hlsl50.pack": b"mine",
        "backup.pack": ours["spirv.pack"],
        "old/spirv.pack": ours["spirv.pack"],
        "copy.h": ours["matgen.h"],
        "materials/b copy.json": ours["materials/b.json"],
        "materials/wood.json": b'{"name": "wood"}',
        "shaders/sky.frag.glsl": b"mine",
        f"shaders/{'0' * 32}.frag.glsl": b"mine",
        f"{shader}.bak": ours[shader],
        "source/main.c": b"mine",
    }
    for name, content in theirs.items():
        project.write(f"matgen-out/{name}", content)
    project.write("matgen-out/shaders/.matgen-tmp-1", "half")
    (project.folder / "b.mat.yaml").unlink()
    project.build("--emit", "files,pack")
    project.build("--emit", "files,pack", "-o", "fresh")
    assert tree(out) == {**tree(project.folder / "fresh"), **theirs}


@pytest.mark.parametrize("change", ["edit", "remove", "add", "copy in", "another cache", "damaged json", "targets"])
def test_stale_shaders_go_from_a_folder_that_the_last_build_left_tidy(project, out, change):
    """Such a folder is listed only where the materials that were replaced cannot tell what is stale."""
    old = tree(out / "shaders")
    project.write("a.mat.yaml", plain("a", 0.5))
    project.build()
    if change == "remove":
        (project.folder / "b.mat.yaml").unlink()
    elif change == "add":
        project.write("c.mat.yaml", plain("c", 0.5))  # it takes over the shader that a is about to lose
    elif change == "copy in":
        for name in old.keys() - tree(out / "shaders").keys():
            project.write(f"matgen-out/shaders/{name}", old[name])
    elif change == "another cache":
        project.write("b.mat.yaml", plain("b", 0.0625))
        project.build("--no-cache", "--emit", "pack")
    elif change == "damaged json":
        project.write("matgen-out/materials/a.json", "{")
    elif change == "targets":
        project.write("matgen.yaml", "{targets: essl, emit: [files, pack, header]}")
    if change != "copy in":
        project.write("a.mat.yaml", plain("a", 0.125))
    project.build()
    project.build("-o", "fresh")
    assert tree(out) == tree(project.folder / "fresh")


def test_a_file_that_several_modules_share_is_written_once_and_stays_while_one_needs_it(project):
    """GLSL does not show the slot of a texture, so there these materials have one fragment shader."""
    project.write("matgen.yaml", "targets: [glsl, hlsl]")
    out = project.folder / "matgen-out"

    def write(count, shade):
        others = "".join(f"_Other{i}: cubemap, " for i in range(count))
        body = f"o.Albedo = texCUBE(_Sky, IN.uv_MainTex.xyx).rgb * {shade};"
        project.write(f"m{count}.mat.yaml", material(body, head=f"properties: {{{others}_MainTex: texture2d, _Sky: cubemap}}\n"))

    for count in range(6):
        write(count, 0.5)
    assert project.build("-j6")["files_written"] == len(tree(out))
    assert [len(list(out.glob(f"shaders/*.frag.{ending}"))) for ending in ("glsl", "hlsl")] == [1, 6]
    write(0, 0.25)
    project.build()
    assert tree(out) == clean_output(project)
    for path in out.glob("shaders/*.frag.glsl"):
        path.write_text("edited")
    assert project.build("-j6")["files_written"] == 2
    assert tree(out) == clean_output(project)


def test_a_partial_build_keeps_the_rest(project, out):
    project.build("--emit", "files,source")
    before = tree(out)
    project.write("b.mat.yaml", plain("b", 0.125))
    project.build("a.mat.yaml", "--emit", "files,source", "--no-cache")
    assert tree(out) == before


@pytest.mark.parametrize("broken", [plain("b", "oops"), plain("b") + "lightning: 1\n", "name: [b\n"])
def test_a_bad_material_keeps_its_last_good_output_while_others_are_updated(project, out, broken):
    before, kept = tree(out), files_of(project, "b")
    project.write("a.mat.yaml", plain("a", 0.125))
    project.write("b.mat.yaml", broken)
    project.build(status=1)
    assert all((out / name).read_bytes() == before[name] for name in kept)
    output = project.output()
    assert list(output.materials) == ["a", "b"]
    assert "0.125" in output.text(output.materials["a"]["modules"][1])


@pytest.mark.parametrize("damage", ["delete", "empty", "edit"])
def test_a_damaged_file_is_restored(project, out, damage):
    good = tree(out)
    for name, content in good.items():
        if damage == "delete":
            (out / name).unlink()
        else:
            middle = len(content) // 2
            edited = content[:middle] + bytes([content[middle] ^ 1]) + content[middle + 1 :]
            (out / name).write_bytes(edited if damage == "edit" else b"")
        assert project.build()["files_written"] == 1
        assert tree(out) == good


def test_an_edited_shader_is_restored_even_when_the_json_is_newer(project, out):
    good = tree(out)
    for name in sorted(good, reverse=True):  # as a checkout or an unpacked archive might write them
        (out / name).write_bytes(good[name].replace(b"0.75", b"0.99") if name.startswith("shaders") else good[name])
    project.build()
    assert tree(out) == good


def test_a_partial_build_restores_the_shaders_of_the_materials_that_it_keeps(project, out):
    good = tree(out)
    shutil.rmtree(out / "shaders")
    project.build("a.mat.yaml")
    assert tree(out) == good


def test_hostile_names_stay_inside_the_folder(project):
    names = ["../../up", "/etc/abs", "..", ".", "a\\..\\b", "C:", "nul", "Nul", "x" * 500, "x" * 501, "日本", "manifest", "-rf *"]
    for number, name in enumerate(names):
        project.write(f"in/{number}.mat.yaml", plain(name))
    project.build("in", "-t", "glsl", "-o", "deep/er/out", "--no-cache", "--emit", "files,pack,header,source")
    output = project.output("deep/er/out")
    assert set(output.materials) == set(names)
    assert all(name.startswith(("in/", "deep/er/out/")) for name in tree(project.folder))
    files = [entry["file"] for entry in output.manifest["materials"]]
    assert all(re.fullmatch(r"materials/[a-z0-9_][a-z0-9_.-]{0,99}\.json", file) for file in files)
    assert len(set(files)) == len(names)


def test_an_edited_manifest_leads_nowhere_else(project, out):
    good = tree(out)
    project.write("outside.json", good["materials/b.json"])
    manifest = json.loads(good["manifest.json"])
    manifest["materials"] += [{"name": "c", "file": "../outside.json"}, manifest["materials"][1], 7, {"name": ""}]
    project.write("matgen-out/manifest.json", json.dumps(manifest))
    project.build("a.mat.yaml")
    assert tree(out) == good and (project.folder / "outside.json").exists()


def test_a_failed_write_leaves_the_last_output_whole(project, out):
    before = tree(out)
    project.write("a.mat.yaml", plain("a", 0.125))
    project.write("c.mat.yaml", plain("c"))
    (out / "materials/c.json").mkdir()
    project.build(status=4)
    assert (out / "manifest.json").read_bytes() == before["manifest.json"]
    assert all((out / name).exists() for material in "ab" for name in files_of(project, material))
