"""Layout files of the user's, the limits of a layout, and materials with many textures."""

import json

import jsonschema
import numpy as np
import pytest
import yaml

from support.project import FEW, ROOT, find_modules, tree
from support.studio import Studio, assert_close
from support.tiny import material

SCHEMA = json.loads((ROOT / "schema/bindings.schema.json").read_text())
TEXTURED = material("o.Albedo = tex2D(_MainTex, IN.uv_MainTex) * _Color;", head="properties: {_MainTex: texture2d, _Color: color}\n")


def many_textures(count, options=FEW, passes="forward_base, forward_add"):
    names = [f"_T{i}" for i in range(count)]
    return f"""
        name: many
        passes: [{passes}]
        keywords: [{options}, fullforwardshadows]
        properties: {{{", ".join(f"{name}: texture2d" for name in names)}}}
        code: |
          struct Input {{ float2 uv_T0; }};
          void surf(Input i, inout SurfaceOutputStandard o) {{ o.Albedo = {" + ".join(f"tex2D({name}, i.uv_T0).rgb" for name in names)}; }}
    """


def listed(output, module):
    return {(b["kind"], b["name"]): b for b in (output.material["bindings"][index] for index in module["bindings"])}


def test_twelve_textures_take_the_slots_that_each_variant_leaves(project):
    project.write("a.mat.yaml", many_textures(12))
    assert project.build("-t", "hlsl", "--emit", "files,pack,header")["diagnostics"] == []
    output = project.output()
    fixed = {texture["name"]: texture["slot"] for texture in output.interface["textures"] + output.material["textures"]}
    assert [fixed[f"_T{i}"] for i in range(12)] == [*range(8), None, None, None, None]
    for module in output.material["modules"]:
        slots = {name: binding["slot"] for (kind, name), binding in listed(output, module).items() if kind == "texture"}
        assert len(set(slots.values())) == len(slots) and all(fixed[name] in (slot, None) and slot < 16 for name, slot in slots.items())
        assert all(f"{name} : register(t{slot});" in output.text(module, "hlsl50") for name, slot in slots.items())
    assert (output.folder / "hlsl50.pack").read_bytes()[8] == 2
    header = (output.folder / "matgen.h").read_text()
    assert "MATGEN_SLOT_many_T7 7" in header and "MATGEN_SLOT_many_T8" not in header and "MatgenModules_many" in header


def test_the_preview_draws_each_of_twelve_textures(project):
    weights, greys = np.arange(1, 13) / 78, np.linspace(0.1, 0.9, 12)
    studio = Studio(project)
    surf = "o.Emission = " + " + ".join(f"{weight} * tex2D(_T{i}, 0.5).rgb" for i, weight in enumerate(weights)) + ";"
    studio.material("m", surf, FEW, properties={f"_T{i}": "texture2d" for i in range(12)})
    (picture,) = studio.draw({"values": {f"_T{i}": {"pixels": [[[grey] * 3]]} for i, grey in enumerate(greys.tolist())}})
    assert_close(picture, weights @ greys)


@pytest.mark.parametrize("preset, count, words", [
    ("default", 15, "SHADOWS_SCREEN needs 17 texture slots, and the bindings 'default' have 16"),
    ("sdl3", 15, "SHADOWS_SCREEN needs 17 texture slots in its fragment stage, and the bindings 'sdl3' have 16"),
    ("sokol", 11, "SHADOWS_SCREEN needs 13 sampler slots in its stages together, and the bindings 'sokol' have 12"),
])
def test_a_limit_is_an_error_that_names_it_and_the_variant(project, preset, count, words):
    """Beside its own, the variant has a reflection probe and a shadow map."""
    project.write("a.mat.yaml", many_textures(count, FEW.replace("noambient", ""), "forward_base"))
    error = project.error("--bindings", preset, "-t", "spirv")
    assert error["id"] == "slots" and error["message"] == f"pass forward_base of 'many' with DIRECTIONAL {words}"
    assert project.build("--bindings", preset, "-t", "spirv", "--skip", "SHADOWS_SCREEN,LIGHTPROBE_SH")["shaderc_calls"] == 0


def test_a_block_that_is_too_large_is_an_error_and_instance_arrays_give_way(project):
    project.write("a.mat.yaml", material("o.Albedo = _Big[256];", head="properties: {_Big: {type: vec4, count: 257}}\n"))
    error = project.error("--bindings", "sdl3")
    assert error["id"] == "limit" and "needs 4128 bytes of MatgenMaterial, and the bindings 'sdl3' allow 4096" in error["message"]
    project.write("a.mat.yaml", material(head="properties: {" + ", ".join(f"_M{i}: {{type: mat4, instanced: true}}" for i in range(4)) + "}\n"))
    project.build("--bindings", "sdl3")
    assert {member["count"] for member in project.output().material["blocks"][1]["members"]} == {4096 // (4 * 64)}


def test_a_file_sets_slots_sets_and_names_and_an_edit_of_it_is_seen(project):
    project.write("a.mat.yaml", TEXTURED)
    project.write("matgen.yaml", "bindings: engine/ours.yaml\ntargets: [hlsl60, spirv]\n")
    project.write("engine/base.yaml", "extends: default\nnames: {_MainTex: albedo}\n")
    for slot in (3, 5):
        project.write("engine/ours.yaml", f"extends: base.yaml\nslots: {{_MainTex: {{slot: {slot}, set: 1, binding: 9}}}}\n")
        assert (project.build()["shaderc_calls"] == 0) == (slot == 5)
        output = project.output()
        fragment = find_modules(output.material, "forward_base")[1]
        assert f"albedo : register(t{slot}, space1);" in output.text(fragment, "hlsl60")
        assert listed(output, fragment)["texture", "_MainTex"]["targets"]["spirv"] == {"name": "albedo", "set": 1, "binding": 9}


def test_a_copy_of_the_default_changes_no_shader_and_no_hash(project):
    project.write("a.mat.yaml", TEXTURED)
    project.write("copy.yaml", (ROOT / "interface/bindings/default.yaml").read_bytes())
    outputs = []
    for name in ("default", "copy.yaml"):
        project.build("--bindings", name, "--emit", "files,pack,header")
        outputs.append({path: data for path, data in tree(project.folder / "matgen-out").items() if path != "interface.json"})
    assert outputs[0] == outputs[1]


@pytest.mark.parametrize("text, kind, words, schema_sees_it", [
    ("format: 2", "format", "format", True),
    ("sampler: separate", "unknown-key", "samplers", True),
    ("kinds: {textures: {limit: 4}}", "unknown-key", "texture", True),
    ("kinds: {texture: {slots: packed}}", "unknown-value", "packed", True),
    ("kinds: {texture: {limit: 1000}}", "wrong-type", "256", True),
    ("kinds: {block: {spirv: {set: {pixel: 1}}}}", "unknown-key", "pixel", True),
    ("kinds: {sampler: {slots: module}}", "missing-key", "limit", False),
    ("kinds: {sampler: {shares: writable_image}}", "contradiction", "no slots of its own", False),
    ("names: {mg_view: v}", "unknown-value", "mg_View", False),
    ("names: {mg_View: 'a b'}", "wrong-type", "name", True),
    ("names: {mg_View: v, mg_Time: v}", "repeated-name", "mg_View", False),
    ("names: {mg_View: mg_Time}", "reserved-name", "mg_", False),
    ("slots: {mg_View: 1}", "contradiction", "member", False),
    ("slots: {mg_Cookie: 16}", "slots", "16", False),
    ("arrays: {mg_LightColors: 4}", "contradiction", "no block", False),
    ("merge: {MatgenFrame: [MatgenMaterial]}", "contradiction", "stay apart", False),
    ("merge: {MatgenFrame: [MatgenFrame]}", "contradiction", "not merged itself", False),
    ("kinds: {block: {slots: module}}\nslots: {MatgenPass: 3}", "contradiction", "slots: fixed", False),
    ("derived: {mg_View: a * b}", "contradiction", "opengl_blocks", False),
    ("opengl_blocks: uniforms\nderived: {mg_View: a + b}", "wrong-type", "transpose(a)", True),
    ("opengl_blocks: uniforms\nderived: {mg_View: invert(a)}", "wrong-type", "inverse(a)", True),
    ("opengl_blocks: uniforms\nderived: {mg_WorldToShadow: a}", "contradiction", "nor an instance's", False),
    ("opengl_blocks: uniforms\nderived: {mg_Time: a * b}", "contradiction", "mat4", False),
])
def test_a_wrong_file_is_an_error_at_its_line(project, text, kind, words, schema_sees_it):
    project.write("a.mat.yaml", TEXTURED)
    project.write("ours.yaml", f"extends: default\n{text}\n")
    error = project.error("--bindings", "ours.yaml")
    assert (error["id"], error["file"], error["line"]) == (kind, "ours.yaml", 2 + text.count("\n")) and words in error["message"]
    assert jsonschema.Draft7Validator(SCHEMA).is_valid(yaml.safe_load(text)) != schema_sees_it


def test_a_layout_that_is_absent_circular_or_gives_two_things_one_binding_is_an_error(project):
    project.write("a.mat.yaml", TEXTURED)
    assert "did you mean 'sokol'" in project.run("build", "--bindings", "sokl", status=2).stderr
    project.write("matgen.yaml", "bindings: ours.yaml\ntargets: [spirv]\n")
    assert project.error()["id"] == "read"
    project.write("ours.yaml", "extends: ours.yaml\n")
    assert project.error()["id"] == "cycle"
    project.write("ours.yaml", "extends: default\nslots: {_MainTex: {set: 2, binding: 4}}\n")
    assert "'MatgenMaterial' and '_MainTex', to which the bindings 'ours.yaml' give the same binding on spirv" in project.error()["message"]


def test_no_engines_name_is_in_the_code():
    presets = {path.stem for path in ROOT.glob("interface/bindings/*.yaml")} - {"default"}
    code = "".join(path.read_text().lower() for folder in "interface schema compiler output schedule cli runtime".split() for path in (ROOT / folder).rglob("*.[ch]"))
    assert len(presets) == 4 and [name for name in presets if name in code] == []


@pytest.mark.parametrize("preset, target, ids", [("sdl3", "hlsl50", ["unsupported"]), ("sdl3", "hlsl60", []), ("sokol", "hlsl50", [])])
def test_a_target_without_the_layouts_register_spaces_is_warned_of(project, preset, target, ids):
    project.write("a.mat.yaml", material())
    assert [each["id"] for each in project.build("--bindings", preset, "-t", target)["diagnostics"]] == ids
