"""Packs, as the loader reads them."""

import shutil
import sqlite3
import struct
import subprocess

import pytest

from support.packs import STONE, look_up, plain, read_pack, stamps
from support.project import ROOT, Project, find_pass, tree

TARGETS = ["glsl410", "essl300", "hlsl50", "msl21", "spirv"]


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("packs"))
    project.write("stone.mat.yaml", STONE)
    project.write("plain.mat.yaml", plain("Plain"))
    project.write("twin.mat.yaml", plain("Twin"))
    project.build("-t", ",".join(TARGETS), "--emit", "files,pack")
    return project.output()


def bits(numbers):
    return sum(1 << number for number in numbers)


@pytest.mark.parametrize("target", TARGETS)
def test_every_variant_in_a_pack_equals_its_loose_file(built, target):
    pack = read_pack(built.folder / built.manifest["packs"][target]["file"])
    assert (pack["target"], pack["layout_hash"]) == (target, built.manifest["layout_hash"])
    assert pack["entry_point"] == built.interface["targets"][target]["entry_point"]
    assert list(pack["materials"]) == ["Plain", "Stone", "Twin"]
    ids = {}
    for name, material in built.materials.items():
        packed = pack["materials"][name]
        for loose_pass, packed_pass in zip(material["passes"], packed["passes"], strict=True):
            expected = [(v["keywords"], [v["vertex"], v["fragment"]]) for v in loose_pass["variants"]]
            assert packed_pass["name"] == loose_pass["name"]
            assert sorted(packed_pass["variants"]) == sorted([k, m, m] for k, m in expected)
        for loose, module in zip(material["modules"], packed["modules"], strict=True):
            path = built.folder / loose["files"][target]
            assert bytes.fromhex(module["content"]) == path.read_bytes()
            assert path.name.startswith(module["hash"])
            assert ids.setdefault(path, module["id"]) == module["id"]
    assert sorted(ids.values()) == list(range(pack["module_count"]))
    assert pack["largest_module"] == max(path.stat().st_size for path in ids)


@pytest.mark.parametrize("target", ["msl21", "spirv"])
def test_a_pack_has_the_reflection_of_the_json_files(built, target):
    pack = read_pack(built.folder / f"{target}.pack")
    stone, packed = built.materials["Stone"], pack["materials"]["Stone"]
    for loose, own in [(built.interface, pack["interface"]), (stone, packed)]:
        assert own["blocks"] == [
            [b["name"], b["targets"][target]["name"], b["slot"], b["set"], b["size"],
             [[m["name"], m["shader_name"], m["type"], m["offset"], m["size"], m.get("count", 0), m.get("stride", 0)]
              for m in b["members"]]]
            for b in loose["blocks"]
        ]  # fmt: skip
        assert own["textures"] == [
            [t["name"], t["targets"][target]["name"], t["targets"][target].get("sampler_name", ""),
             t["type"], t["sampler"], t["slot"], t["set"], t["binding"]]
            for t in loose["textures"]
        ]  # fmt: skip
    resources = [r for kind in ("blocks", "textures") for r in built.interface[kind] + stone[kind]]
    binding = {r["name"]: r["binding"] for r in resources}
    location = {a["name"]: a["location"] for a in built.interface["attributes"]}
    for loose, module in zip(stone["modules"], packed["modules"], strict=True):
        assert module["stage"] == ["vertex", "fragment"].index(loose["stage"])
        assert module["blocks"] == bits(binding[name] for name in loose["blocks"])
        assert module["textures"] == bits(binding[name] for name in loose["textures"])
        assert module["attributes"] == bits(location[name] for name in loose.get("attributes", []))
        assert module["render_targets"] == bits(loose.get("render_targets", []))
        assert module["discards"] == loose.get("discards", False)
    assert (packed["queue"], packed["lod"], packed["blending"]) == ("Geometry+1", 200, "opaque")


def stone_block(material, gloss, cull, wet, tiling, branch="SMOOTH"):
    (block,) = [b for b in material["blocks"] if b[0] == "MatgenMaterial"]
    offset = {member[0]: member[3] for member in block[5]}
    data = bytearray(block[4])
    struct.pack_into("<f", data, offset["_Gloss"], gloss)
    struct.pack_into("<3f", data, offset["_Tint"], 1, 0.5, 0.25)
    struct.pack_into("<i", data, offset["_Steps"], -3)
    struct.pack_into("<f12xf", data, offset["_Weights"], 7, 8)
    struct.pack_into("<f", data, offset["_Cull"], cull)
    struct.pack_into("<I", data, offset["_Wet"], wet)
    struct.pack_into("<2f", data, offset["_MainTex_ST"], *tiling)
    struct.pack_into("<I", data, offset[branch], 1)
    return data.hex()


def test_instances_give_values_keywords_and_state(built):
    stone = read_pack(built.folder / "spirv.pack")["materials"]["Stone"]
    defaults, dry, old = (stone["instances"][name] for name in ("", "dry", "old"))
    assert defaults["blocks"]["MatgenMaterial"] == stone_block(stone, 0.25, 1, True, (1, 1))
    assert dry["blocks"]["MatgenMaterial"] == stone_block(stone, 0, 0, False, (2, 3))
    assert old["blocks"]["MatgenMaterial"] == stone_block(stone, 0.25, 1, True, (1, 1), "WORN")
    assert old["blocks"]["MatgenInstanceProperties"] == (struct.pack("<3f4x", 1, 0.5, 0.25) * 128).hex()
    assert [i["textures"]["_MainTex"] for i in (defaults, dry, old)] == ["grey", "sand", "grey"]
    base = [i["passes"]["forward_base"] for i in (defaults, dry, old)]
    assert [b["keywords"] for b in base] == [["LOW", "WET"], ["LOW"], ["CRACKED", "LOW", "WET"]]
    # Unity's numbers: LEqual is 4, Invert 5, SrcAlpha 5, and red and green are 8 and 4.
    state = dict(cull=1, depth_test=4, depth_write=1, blend=[1, 0], color_mask=12, offset=[-1, -2.5])
    state.update(stencil_ref=9, stencil_depth_fail=5)
    assert [b["state"] for b in base] == [state, {**state, "cull": 0}, {**state, "depth_write": 0, "blend": [5, 1]}]
    assert dry["passes"]["shadow_caster"]["state"]["cull"] == 0
    assert stone["passes"][0]["cull_property"] == "_Cull"


def modules_of(built, name, *keywords):
    variants = find_pass(built.materials[name], "forward_base")["variants"]
    (variant,) = [v for v in variants if v["keywords"] == sorted(keywords)]
    return [variant["vertex"], variant["fragment"]]


def test_a_look_up_masks_what_the_pass_ignores_or_never_had(built, tmp_path):
    spellings = [
        "DIRECTIONAL LOW INSTANCING_ON",
        " INSTANCING_ON,LOW  DIRECTIONAL",
        "LOW INSTANCING_ON",  # DIRECTIONAL is always on
        "LOW INSTANCING_ON FOG_EXP2 LIGHTMAP_ON DIRLIGHTMAP_COMBINED",  # taken by options
        "LOW INSTANCING_ON SPOT SHADOWS_CUBE",  # of other passes
        "INSTANCING_ON FOG_EXP+LOW",  # built-in ones, resolved for all materials
    ]
    queries = [("Stone", "forward_base", keywords) for keywords in spellings]
    *found, other = look_up(built.folder / "glsl410.pack", tmp_path / "u", *queries, ("Plain", "forward_base", "WET"))
    assert found == [modules_of(built, "Stone", "DIRECTIONAL", "LOW", "INSTANCING_ON")] * len(spellings)
    assert other == [0, 1]


def test_a_miss_says_why(built, tmp_path):
    impossible = "the pass never has this combination of keywords"
    cases = {
        ("Ston", "forward_base", ""): ("no such material", ""),
        ("Stone", "deferred", ""): ("the material has no such pass", ""),
        ("Stone", "forward_base", "LOW WETT"): ("no material has this keyword", ""),
        ("Stone", "forward_base", "LO"): ("no material has this keyword", ""),
        ("Stone", "forward_base", ""): (impossible, "exactly one of LOW, HIGH"),
        ("Stone", "forward_base", "LOW HIGH"): (impossible, "exactly one of LOW, HIGH"),
        ("Stone", "forward_base", "LOW CRACKED MOSSY"): (impossible, "at most one of CRACKED, MOSSY"),
        ("Stone", "forward_base", "HIGH SHADOWS_SCREEN"): ("a rule cut this variant", "exclude: HIGH and SHADOWS_SCREEN"),
        ("Stone", "forward_base", "HIGH MOSSY"): ("this variant was cut as unused", "'instances'"),
    }
    results = look_up(built.folder / "spirv.pack", tmp_path / "u", *cases)
    for (result, reason), (expected, words) in zip(results, cases.values(), strict=True):
        assert result == expected and words in reason


def test_the_recorder_writes_a_usage_file_from_which_the_next_build_has_the_misses(project):
    project.write("stone.mat.yaml", STONE)
    project.write("matgen.yaml", "{targets: glsl, emit: pack, usage: used.txt}")
    used = project.write("used.txt", "matgen-usage 1\nStone\tforward_base\tDIRECTIONAL LOW\n")
    project.build()
    pack = project.folder / "matgen-out/glsl410.pack"
    queries = [("Stone", "forward_base", keywords) for keywords in ("LOW FOG_EXP", "LOW", "HIGH INSTANCING_ON")]
    assert look_up(pack, used, *queries)[2] == ["this variant was cut as unused", "the usage files, which do not list it"]
    assert used.read_text() == (
        "matgen-usage 1\nStone\tforward_base\tDIRECTIONAL LOW\nStone\tforward_base\tDIRECTIONAL HIGH INSTANCING_ON\n"
    )
    assert project.build()["variants"] == 2
    assert all(isinstance(vertex, int) for vertex, _ in look_up(pack, used, *queries))


def test_a_pack_with_no_variant_still_explains_and_records(project):
    project.write("a.mat.yaml", plain("a"))
    project.write("matgen.yaml", "{targets: glsl, emit: [pack, header], usage: used.txt}")
    used = project.write("used.txt", "matgen-usage 1\na\tforward_add\tSPOT\n")
    assert project.build()["variants"] == 0
    ((result, _),) = look_up(project.folder / "matgen-out/glsl410.pack", used, ("a", "forward_base", ""))
    assert result == "this variant was cut as unused"
    assert used.read_text() == "matgen-usage 1\na\tforward_base\t\n"


def test_keywords_past_the_first_word_of_a_mask_find_their_variants(project):
    names = [f"K{number:03}" for number in range(140)]
    text = plain("Many").replace("noinstancing]", f"noinstancing, multi_compile: [{', '.join(names)}]]")
    project.write("many.mat.yaml", text.replace("{ o.Albedo", "{\n  #ifdef K139\n  o.Emission = 1;\n  #endif\n  o.Albedo"))
    project.build("-t", "glsl", "--emit", "pack")
    found = look_up(project.folder / "matgen-out/glsl410.pack", project.folder / "u", *[("Many", "forward_base", n) for n in names])
    assert found[:-1] == [[0, 1]] * 139 and found[-1] == [0, 2]


def two_materials(project):
    project.write("matgen.yaml", "{targets: glsl, emit: [pack, header]}")
    project.write("a.mat.yaml", plain("a", 0.25))
    project.write("b.mat.yaml", plain("b", 0.75))
    project.build()
    return project.folder / "matgen-out"


def test_equal_inputs_give_equal_packs_and_a_second_build_touches_nothing(project):
    out = two_materials(project)
    first, before = tree(out), stamps(out)
    assert not (out / "shaders").exists()
    assert project.build()["files_written"] == 0 and stamps(out) == before
    project.build("--no-cache", "-j", 1)
    assert stamps(out) == before
    shutil.rmtree(out)
    assert project.build()["shaderc_calls"] == 0 and tree(out) == first
    project.write("a.mat.yaml", plain("a", 0.125))
    project.build()
    project.build("--no-cache", "-j", 3, "-o", "fresh")
    assert tree(out) == tree(project.folder / "fresh") != first


@pytest.mark.parametrize("cache", [[], ["--no-cache"]])
def test_a_kept_material_stays_in_the_pack(project, cache):
    out = two_materials(project)
    project.write("a.mat.yaml", plain("a", 0.125))
    project.build("-o", "whole")
    project.build("a.mat.yaml", *cache)
    assert tree(out) == tree(project.folder / "whole")
    project.write("b.mat.yaml", plain("b", "oops"))
    (out / "matgen.h").unlink()
    project.build(*cache, status=1)
    assert tree(out) == tree(project.folder / "whole")


def test_a_material_that_is_read_back_gives_the_pack_and_header_that_it_gave_fresh(project):
    project.write("matgen.yaml", "targets: [msl]\nemit: [files, pack, header]\n")
    project.write("stone.mat.yaml", STONE)
    project.write("plain.mat.yaml", plain("Plain"))
    # The JSON has nine digits, which put this number on the other side of a float's rounding.
    project.write("digits.mat.yaml", plain("Digits") + "properties: {_A: {type: vec2, default: [1.0000000596046, -0.0]}}\n")
    project.build()
    fresh = tree(project.folder / "matgen-out")
    for name in "msl21.pack", "matgen.h":
        (project.folder / "matgen-out" / name).unlink()
    project.build("plain.mat.yaml", "--no-cache")
    assert tree(project.folder / "matgen-out") == fresh


def test_a_kept_material_comes_from_its_loose_files_and_is_an_error_when_it_is_nowhere(project):
    out = two_materials(project)
    pack = (out / "glsl410.pack").read_bytes()
    project.build("--emit", "files")
    assert not (out / "glsl410.pack").exists() and not (out / "matgen.h").exists()
    project.build("a.mat.yaml", "--no-cache")
    assert (out / "glsl410.pack").read_bytes() == pack
    shutil.rmtree(out / "shaders")
    (out / "glsl410.pack").unlink()
    (error,) = project.build("a.mat.yaml", "--no-cache", status=4)["diagnostics"]
    assert error["id"] == "lost-shader" and "'b'" in error["message"]
    assert not (out / "glsl410.pack").exists()


def test_a_material_kept_from_other_globals_is_left_out_with_a_warning(project):
    out = two_materials(project)
    project.write("matgen.yaml", "{targets: glsl, emit: pack, globals: {_Wind: {type: vec4, scope: frame}}}")
    assert {d["id"] for d in project.build("a.mat.yaml")["diagnostics"]} == {"kept-output"}
    assert list(read_pack(out / "glsl410.pack")["materials"]) == ["a"]


def test_whichever_entry_the_cache_loses_the_pack_is_the_same(project):
    project.write("a.mat.yaml", plain("a"))
    project.build("-t", "glsl", "--cache", "files", "-o", "loose")
    project.build("-t", "glsl", "--cache", "packs", "--emit", "pack")
    expected = tree(project.folder / "matgen-out")
    for name in ("files", "packs"):
        with sqlite3.connect(project.folder / name / "cache.db") as db:
            keys = db.execute("SELECT key FROM entries").fetchall()
        db.close()
        assert len(keys) > 4
        for key in keys:
            shutil.rmtree(project.folder / "matgen-out")
            shutil.copytree(project.folder / name, project.folder / "holed")
            with sqlite3.connect(project.folder / "holed/cache.db") as db:
                db.execute("DELETE FROM entries WHERE key = ?", key)
            db.close()
            project.build("-t", "glsl", "--cache", "holed", "--emit", "pack")
            assert tree(project.folder / "matgen-out") == expected
            shutil.rmtree(project.folder / "holed")


def test_a_pack_is_a_ninth_of_its_loose_files(project):
    project.write(
        "lit.mat.yaml",
        """
        passes: [forward_base, forward_add]
        keywords: [fullforwardshadows, shader_feature: GLOW, shader_feature: ROUGH]
        code: |
          struct Input { float3 worldPos; };
          void surf(Input IN, inout SurfaceOutputStandard o) {
              o.Albedo = frac(IN.worldPos);
          #ifdef GLOW
              o.Emission = o.Albedo.zyx;
          #endif
          #ifndef ROUGH
              o.Smoothness = o.Albedo.x;
          #endif
          }
        """,
    )
    project.build("-t", "glsl,spirv", "--emit", "files,pack")
    output = project.output()
    for target, ending in [("glsl410", "glsl"), ("spirv", "spv")]:
        loose = {p.name[:32]: p.read_bytes() for p in (output.folder / "shaders").glob(f"*.{ending}")}
        assert output.manifest["packs"][target]["bytes"] * 9 < sum(map(len, loose.values()))
        modules = read_pack(output.folder / f"{target}.pack")["materials"]["lit"]["modules"]
        assert {m["hash"]: bytes.fromhex(m["content"]) for m in modules} == loose


@pytest.mark.parametrize("compiler", [["cc", "-xc", "-std=c99"], ["c++", "-xc++", "-std=c++11"]])
def test_the_loader_compiles_without_warnings(compiler):
    flags = ["-pedantic", "-Wall", "-Wextra", "-Wconversion", "-Wshadow", "-Wcast-qual", "-Werror", "-fsyntax-only"]
    subprocess.run([*compiler, *flags, f"-I{ROOT}/runtime", "-"], input=b'#include "matgen_pack.h"\n', check=True)
