"""`late`: keywords stay constants. The measure of a late variant is the same variant specialised."""

import json
import re
import struct
import subprocess

import numpy as np
import pytest

from support import spirv, tiny
from support.late import BARK, STAGES, covering, looked_up, modules, variants
from support.noise_draw import NoiseDraw
from support.packs import look_up, read_pack
from support.project import Project, tree
from support.releases import SETS

pytestmark = pytest.mark.xdist_group("late")

OP_NAME, OP_SPEC_CONSTANT_FALSE, DECORATION_SPEC_ID = 5, 49, 1
COPY = ["cp", "{input}", "{output}"]


@pytest.fixture(scope="module")
def bark(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("late"))
    project.write("bark.mat.yaml", BARK)
    project.build("-t", "glsl450", "--emit", "files,pack", "-o", "plain")
    assert project.build("-t", "glsl450,hlsl,msl,spirv", "--emit", "files,pack", "-o", "late", "--late", "all")["diagnostics"] == []
    return project


def messages(result):
    return [(d["id"], d["severity"], d.get("line"), d["message"]) for d in result["diagnostics"]]


def constants(project):
    return sorted({keyword for module in project.output().material["modules"] for keyword in module.get("constants", [])})


def version(pack):
    return struct.unpack_from("<I", pack.read_bytes(), 8)[0]


def test_modules_differ_only_by_what_cannot_be_late(bark):
    """The lightmap needs an attribute; the shadow mask and a cube's shadow need a render target."""
    groups = {}
    for key, (_, variant) in variants(bark.output("late")).items():
        fixed = {"forward_base": {"LIGHTMAP_ON"}, "deferred": {"LIGHTMAP_ON", "SHADOWS_SHADOWMASK"}, "shadow_caster": {"SHADOWS_CUBE", "HOLES"}}
        groups.setdefault((key[1], *sorted(fixed.get(key[1], set()) & set(key[2:]))), set()).add((variant["vertex"], variant["fragment"]))
    assert [len(pairs) for pairs in groups.values()] == [1] * 10
    assert len(set.union(*groups.values())) == 10


def test_reflection_tells_what_the_specialised_variant_reads(bark):
    plain, late, unused = variants(bark.output("plain")), variants(bark.output("late")), set()
    assert [variant["id"] for _, variant in plain.values()] == [variant["id"] for _, variant in late.values()]
    for key, (material, variant) in late.items():
        own, shared, reads = modules(*plain[key]), modules(material, variant), material["reads"][variant["reads"]]
        needed, declared = ({name for module in both for name in module["blocks"] + module["textures"]} for both in (own, shared))
        assert (set(reads["used"]), set(reads["unused"])) == (needed, declared - needed), key
        assert (own[0]["attributes"], own[1]["render_targets"]) == (shared[0]["attributes"], shared[1]["render_targets"]), key
        unused |= set(reads["unused"])
    assert {"_MossTex", "mg_ShadowCube", "MatgenInstances"} <= unused


@pytest.mark.parametrize("target", ["glsl450", "hlsl50", "msl21", "spirv"])
def test_a_look_up_gives_the_module_and_its_constants(bark, target):
    output = bark.output("late")
    found, largest = looked_up(output, target), read_pack(output.folder / f"{target}.pack")["largest_module"]
    assert found.keys() == variants(output).keys()
    for key, (material, variant) in variants(output).items():
        for module, given in zip(modules(material, variant), found[key]):
            assert given["constants"] == [[keyword, keyword in key[2:]] for keyword in module["constants"]]
            assert set(given["unused"]) == set(material["reads"][variant["reads"]]["unused"]) & {*module["blocks"], *module["textures"]}
            lines = (output.folder / module["files"][target]).read_bytes().splitlines(keepends=True)
            if target in ("glsl450", "hlsl50"):
                at = int(target == "glsl450")
                lines[at:at] = [b"#define SPIRV_CROSS_CONSTANT_ID_%d true\n" % n for n, (_, on) in enumerate(given["constants"]) if on]
            assert given["content"] == b"".join(lines) and len(given["content"]) <= largest


def test_each_target_declares_the_constants_by_their_ids(bark):
    output = bark.output("late")
    for module in output.material["modules"]:
        stems = [keyword.lstrip("_") for keyword in module["constants"]]
        path = output.folder / module["files"]["spirv"]
        subprocess.run(["spirv-val", "--target-env", "vulkan1.0", path], check=True)
        code = spirv.instructions(path.read_bytes())
        names = {args[0]: struct.pack(f"<{len(args) - 1}I", *args[1:]).rstrip(b"\0").decode() for op, args in code if op == OP_NAME}
        ids = {args[2]: args[0] for op, args in code if op == spirv.OP_DECORATE and args[1] == DECORATION_SPEC_ID}
        assert sorted(ids.values()) == sorted(args[1] for op, args in code if op == OP_SPEC_CONSTANT_FALSE)
        declared = {"spirv": {n: names[result] for n, result in ids.items()}}
        for target, pattern in ("msl21", r"constant bool (\w+)_tmp \[\[function_constant\((\d+)\)"), ("hlsl50", r"const bool (\w+) = SPIRV_CROSS_CONSTANT_ID_(\d+)"):
            declared[target] = {int(n): name for name, n in re.findall(pattern, output.text(module, target))}
        for by_id in declared.values():
            assert len(by_id) == len(stems) and all(stem in by_id[n] for n, stem in enumerate(stems))
        assert len(set(declared["msl21"].values())) == len(set(declared["hlsl50"].values())) == len(stems)


@pytest.mark.unsanitized
def test_opengl_draws_the_pixels_of_the_specialised_variant(bark, monkeypatch):
    monkeypatch.setenv("GALLIVM_PERF", "nopt")  # each shader draws a few pixels once
    plain, late, gl, pictures = bark.output("plain"), looked_up(bark.output("late"), "glsl450"), NoiseDraw(), set()
    gl.fill_blocks(plain.interface["blocks"] + plain.material["blocks"])
    keys = list(covering(late))
    for number, key in enumerate(keys):
        own = modules(*variants(plain)[key])
        expected = gl.draw(*(plain.folder / module["files"]["glsl450"] for module in own), own[1]["render_targets"])
        drawn = gl.draw(*(bark.write(f"{number}.{stage}", module["content"]) for stage, module in zip(STAGES, late[key])), own[1]["render_targets"])
        np.testing.assert_allclose(drawn, expected, rtol=1e-5, atol=1e-6, equal_nan=False, err_msg=str(key))
        pictures.add(expected.tobytes())
    assert len(pictures) > 0.7 * len(keys) > 10


def test_misses_and_usage_files_are_as_before(bark):
    queries = [("Bark", "forward_add", words) for words in ("SPOT MOSS", "SPOT FOG_EXP2", "SPOT POINT", "POINT HOLES MOSS", "POINT LIGHTMAP_ON")]
    plain, late = (look_up(bark.folder / f"{name}/glsl450.pack", bark.folder / f"{name}.txt", *queries) for name in ("plain", "late"))
    assert plain[1:4] == late[1:4] and isinstance(late[1][0], str) and late[0] == late[4]
    assert (bark.folder / "plain.txt").read_text() == (bark.folder / "late.txt").read_text()
    assert bark.build("-t", "glsl450", "--late", "all", "--usage", "late.txt")["variants"] == 2
    assert constants(bark) == ["MOSS", "POINT", "SPOT"]


def test_the_released_loader_refuses_the_pack(bark):
    source = bark.write("open.c", """
        #include <matgen_pack.h>
        #include <stdio.h>
        static char bytes[1 << 22];
        int main(void) { matgen_pack pack; return matgen_pack_open(&pack, bytes, fread(bytes, 1, sizeof bytes, stdin)); }""")
    subprocess.run(["cc", "-I", SETS[0], source, "-o", bark.folder / "open"], check=True)
    results = [subprocess.run([bark.folder / "open"], input=(bark.folder / f"{name}/glsl450.pack").read_bytes()).returncode for name in ("plain", "late")]
    assert results == [0, 2]  # MATGEN_OK, MATGEN_WRONG_VERSION


def test_show_prints_what_the_engine_compiles(bark):
    key = "Bark", "forward_add", "FOG_EXP", "SHADOWS_DEPTH", "SPOT"
    command = "show", "bark.mat.yaml", "--pass", key[1], "-k", ",".join(key[2:]), "--late", "all", "-t"
    for target in "glsl450", "msl21":
        shown, module = bark.run(*command, target), looked_up(bark.output("late"), target)[key][1]
        assert shown.stdout.encode() == module["content"]
    assert f"{module['constants'].index(['SPOT', True])} (SPOT) to true" in shown.stderr


def test_naming_a_keyword_that_cannot_be_late_says_why(project):
    body = "o.Albedo = IN.uv_MainTex.x;\nif (FINE) o.Albedo *= 2;\n#ifdef TESTED\no.Albedo *= 3;\n#endif\nif (PAINTED) o.Albedo *= IN.color.rgb;"
    text = tiny.material(body, keywords=["_, FINE", "_, TESTED", "_, PAINTED"]).decode().replace("uv_MainTex; }", "uv_MainTex; float4 color : COLOR; }")
    text = text.replace("[forward_base]", "[forward_base, shadow_caster]").replace("  - nofog", "  - nofog\n  - dynamic_branch: WET")
    project.write("a.mat.yaml", text)
    project.write("matgen.yaml", "targets: glsl\nlate: [FINE, TESTED, PAINTED, SHADOWS_CUBE, FINER, WET]\n")
    found = [message for message in messages(project.build()) if message[0] != "unread-keyword"]
    assert sorted(found) == sorted([
        ("unknown-keyword", "warning", 2, "no variant has the keyword 'FINER'; did you mean 'FINE'?"),
        ("unknown-keyword", "warning", 2, "no variant has the keyword 'WET'; it is a dynamic_branch keyword, which makes no variants"),
        ("not-late", "warning", text.split("\n").index("  #ifdef TESTED") + 1,
         "TESTED cannot be late in 'a': '#if' tests it; only 'if (TESTED)' can wait for the engine"),
        ("not-late", "warning", 1, "PAINTED cannot be late in pass forward_base of 'a': it decides whether the vertex attribute color is read"),
        ("not-late", "warning", 1, "SHADOWS_CUBE cannot be late in pass shadow_caster of 'a': it decides whether render target 0 is written"),
    ])
    assert constants(project) == ["FINE"]
    assert [message for message in messages(project.build()) if message[0] != "unread-keyword"] == found
    assert tiny.ids(project.build("--late", "all")) == ["unread-keyword"] and constants(project) == ["FINE"]
    assert messages(project.build("--late", "none,FINE", status=2))[0][0] == "contradiction"


def test_an_attribute_that_only_a_combination_reads_stays_with_that_variant(project):
    body = "o.Albedo = IN.uv_MainTex.x;\nif (A && B && !C && !D) o.Albedo *= IN.color.rgb;\nif (A != C) o.Albedo.r += B ? 1 : D ? 2 : 3;"
    text = tiny.material(body, keywords=[f"_, {name}" for name in "ABCD"]).replace(b"uv_MainTex; }", b"uv_MainTex; float4 color : COLOR; }")
    project.write("a.mat.yaml", text)
    assert project.build("-t", "glsl", "--late", "all")["modules"] < 12
    assert [key[2:] for key, both in variants(project.output()).items() if "color" in modules(*both)[0]["attributes"]] == [("A", "B")]


def test_a_keyword_is_specialised_where_one_shader_would_pass_a_limit(project):
    """Each variant samples 9 textures, and all of them together 18."""
    names = [f"_T{i}" for i in range(18)]
    sums = [" + ".join(f"tex2D({name}, IN.uv_MainTex).rgb" for name in half) for half in (names[:9], names[9:])]
    body = f"if (OTHER) o.Albedo = {sums[0]}; else o.Albedo = {sums[1]};\nif (DARK) o.Albedo *= 0.5;"
    project.write("a.mat.yaml", tiny.material(body, f"sampler2D {', '.join(names)};", ["_, OTHER", "_, DARK"]))
    ((kind, _, _, message),) = messages(project.build("-t", "glsl", "--late", "OTHER,DARK"))
    assert kind == "not-late" and message.startswith("OTHER") and "needs 18 texture slots" in message
    assert constants(project) == ["DARK"]


@pytest.mark.parametrize("preset", ["sokol", "webgpu"])
def test_constants_outlast_a_binding_layout_that_reshapes_the_module(project, preset):
    project.write("a.mat.yaml", tiny.material("o.Albedo = 0.5;\nif (A) o.Albedo = tex2D(_T, IN.uv_MainTex).rgb;\no.Alpha = 1; o.Albedo *= IN.uv_MainTex.x;", "sampler2D _T;", ["_, A"]))
    project.build("-t", "spirv", "--late", "all", "--bindings", preset, "--emit", "pack")
    off, on = (stages[1] for _, stages in sorted(looked_up(project.output(), "spirv").items()))
    assert OP_SPEC_CONSTANT_FALSE in dict(spirv.instructions(on["content"]))
    assert (on["unused"], off["unused"]) == ([], ["_T", "_T"])  # the texture and its pair; a sampler can be shared


def test_batches_and_shards_agree_on_the_modules(project):
    project.write("a.mat.yaml", tiny.toggles(11))
    flags = "-t", "glsl", "--late", "all"
    for shard in "1/2", "2/2":
        project.build(*flags, "--shard", shard)
    result = project.build(*flags)
    assert (result["variants"], result["modules"], tiny.work(result)) == (2048, 2, (0, 0, 0))


def test_post_gets_specialised_shaders_where_bytecode_has_no_constants(project):
    project.write("a.mat.yaml", tiny.toggles(2))
    settings = {"targets": "hlsl msl glsl", "emit": "files pack header", "bindings": "sokol", "post": {"hlsl": COPY, "msl": COPY}}
    project.write("matgen.yaml", json.dumps(settings))
    project.build("-o", "plain")
    assert project.build("--late", "all")["modules"] == 2 + 5
    plain, late = project.output("plain"), project.output()
    assert looked_up(late, "hlsl50") == looked_up(plain, "hlsl50")
    for target in "msl21", "glsl410":
        assert {stages[1]["id"] for stages in looked_up(late, target).values()} == {1}
    for key, (material, variant) in variants(late).items():
        assert [set(module["files"]) for module in modules(material, variant)] == [{"msl21", "glsl410"}] * 2
        assert [module["files"] for module in modules(material, variant["specialised"])] == [
            {"hlsl50": module["files"]["hlsl50"]} for module in modules(*variants(plain)[key])]
    assert "#define MATGEN_FIRST_SPECIALISED_a 2\n" in (late.folder / "matgen.h").read_text()
    assert "mg_late" not in project.run("show", "--pass", "forward_base", "-k", "K1", "-t", "hlsl,glsl", "--late", "all").stdout.split("// ---- glsl")[0]

    # A material that is kept from this build is packed from its JSON.
    project.write("b.mat.yaml", tiny.toggles(1))
    whole = tiny.clean_output(project, "--late", "all")
    assert project.build("b.mat.yaml", "--late", "all", "--no-cache")["diagnostics"] == [] and tree(late.folder) == whole


def test_a_cached_build_follows_the_setting(project):
    project.write("a.mat.yaml", tiny.toggles(2))
    for settings, open_keywords, pack_version in (
        ({"late": "K0"}, ["K0"], 2),
        ({"late": "all"}, ["K0", "K1"], 2),
        ({"late": "all", "post": {"hlsl": COPY}}, ["K0", "K1"], 1),
        ({"late": "all", "post": {"hlsl": COPY, "glsl": COPY}}, [], 1),
        ({"late": "all", "profiles": {"p": {"late": []}}}, [], 1),
    ):
        project.write("matgen.yaml", json.dumps({"targets": "hlsl glsl", "emit": "files pack", "profiles": {"p": None}, **settings}))
        project.build("--profile", "p", "-o", "matgen-out")
        assert (constants(project), version(project.folder / "matgen-out/hlsl50.pack")) == (open_keywords, pack_version)
        assert tiny.output(project) == tiny.clean_output(project, "--profile", "p")
