"""The engine's own uniform blocks. Shaders that read them must draw what the built-in blocks draw."""

import json
import re
import subprocess

import jsonschema
import numpy as np
import pytest
import yaml

from support.bound_draw import BoundDraw, value_of
from support.project import ROOT, Project, find_modules
from support.studio import Studio, assert_close
from support.tiny import material

RULES = """
skip: [FOG_EXP, FOG_EXP2, LIGHTMAP_ON, DYNAMICLIGHTMAP_ON, LIGHTPROBE_SH, _SCREEN_SPACE_OCCLUSION, _ADDITIONAL_LIGHTS_VERTEX, SHADOWS_SOFT]
require: [FOG_LINEAR, _ADDITIONAL_LIGHTS]
"""
BLOCKS = """
blocks:
  camera:
    members: {eye: vec3, seconds: float, projection: mat4, view: mat4, fog: {type: vec4, count: 2}, color: vec4}
    supplies:
      mg_View: view
      mg_ViewProjection: mul(camera.projection, mg_View)
      mg_CameraPosition: float4(eye, 1)
      mg_Time: seconds * float4(0.05, 1, 2, 3)
      mg_FogColor: fog[0]
      mg_FogParams: fog[1]
      mg_AmbientColor: color
  Scene:
    rate: pass
    members: {count: int, color: vec3, lights: {type: vec4, count: 16}}
    supplies:
      mg_LightCounts: count
      mg_LightPositions: lights[4 * i]
      mg_LightColors: lights[4 * i + 1]
      mg_LightFalloffs: lights[4 * i + 2]
      mg_LightAxes: lights[4 * i + 3]
      mg_LightLayers: 1
      mg_LightMaskChannels: 0
  draw:
    rate: object
    members: {model: mat4, models: {type: mat4, count: 5}, probe: vec4}
    supplies:
      mg_ObjectToWorld: model
      mg_WorldToObject: inverse(model)
      mg_InstanceToWorld: models
      mg_WorldToInstance: inverse(models[i])
      mg_ReflectionParams: probe
      mg_RenderingLayers: 1
  MatgenPass: builtin
"""
CODE = {
    "hlsl": """
      cbuffer camera : register(b0) { float3 eye; float seconds; float4x4 view; float4 fog[2]; };
      cbuffer Other { float _Extra; };
      struct Input { float3 worldPos; };
      void surf(Input i, inout SurfaceOutputStandard o) {
          o.Albedo = color.rgb * _Extra; o.Smoothness = _Time.x; o.Emission = eye * seconds + fog[1].xyz * mul(view, float4(i.worldPos, 1)).xyz;
      }""",
    "glsl": """
      layout(std140) uniform draw { vec4 probe; };
      layout(std140, binding = 0) uniform camera { vec3 eye; float seconds; mat4 view; vec4 fog[2], color; } cam;
      uniform Other { float _Extra; };
      struct Input { vec3 worldPos; };
      void surf(Input i, inout SurfaceOutputStandard o) {
          vec3 eye = cam.eye;
          o.Albedo = color.rgb * _Extra; o.Smoothness = mg_Time.x; o.Emission = eye * cam.seconds + cam.fog[1].xyz * (cam.view * vec4(i.worldPos, 1)).xyz + probe.x;
      }""",
}
pytestmark = pytest.mark.xdist_group("blocks")


def inverse(matrices):
    return np.linalg.inv(matrices).astype(np.float32)


def builtin_value(name, kind, count):
    """Values that hang together, as the expressions above have them."""
    if name in ("mg_WorldToObject", "mg_WorldToInstance"):
        return inverse(value_of({"mg_WorldToObject": "mg_ObjectToWorld"}.get(name, "mg_InstanceToWorld"), kind, count))
    if name == "mg_Time":
        return value_of("seconds", "float") * np.float32([0.05, 1, 2, 3])
    return value_of(name, kind, count) * (name != "mg_LightMaskChannels")


def engine_value(name, kind, count):
    same = {"view": "mg_View", "projection": "mg_Projection", "model": "mg_ObjectToWorld", "models": "mg_InstanceToWorld",
            "eye": "mg_CameraPosition", "probe": "mg_ReflectionParams", "count": "mg_LightCounts"}
    if name == "fog":
        return np.concatenate([value_of("mg_FogColor", kind), value_of("mg_FogParams", kind)])
    if name == "lights":
        parts = [value_of(f"mg_Light{part}", kind, 4) for part in ("Positions", "Colors", "Falloffs", "Axes")]
        return np.stack(parts, axis=1).reshape(16, 1, 4)
    if (name, kind) == ("color", "vec4"):  # the camera's; the material's is a `color`
        return value_of("mg_AmbientColor", kind)
    return builtin_value(same.get(name, name), kind, count)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("blocks"))
    for language, code in CODE.items():
        project.write(f"{language}.mat.yaml", f"language: {language}\npasses: [forward_single]\nproperties: {{color: color}}\ncode: |{code}\n")
    project.write("matgen.yaml", RULES)
    named = (project.folder / "glsl.mat.yaml").read_text()  # only the engine's blocks may have instance names
    project.write("glsl.mat.yaml", named.replace(", color; } cam", "; }").replace("vec3 eye = cam.eye;", "").replace("cam.", ""))
    project.build("-t", "glsl330", "-o", ".plain")
    project.write("glsl.mat.yaml", named)
    project.write("matgen.yaml", RULES + BLOCKS)
    project.results = [
        project.build("-t", "glsl330,hlsl,msl,spirv", "--bindings", preset, "-o", f".{preset}", "--emit", "files,pack,header")
        for preset in ("default", "sokol", "raylib", "webgpu")
    ]
    return project


@pytest.mark.parametrize("preset, language", [("default", "hlsl"), ("default", "glsl"), ("sokol", "glsl"), ("raylib", "hlsl")])
def test_the_engines_blocks_draw_what_the_built_in_ones_draw(built, preset, language):
    draw, plain, output = BoundDraw(), built.output(".plain"), built.output(f".{preset}")
    for more in ((), ("INSTANCING_ON", "SHADOWS_SCREEN")):
        pictures = [
            draw.picture(each, each.materials[language], find_modules(each.materials[language], "forward_single", "FOG_LINEAR", "_ADDITIONAL_LIGHTS", *more), values=engine_value)
            for each in (plain, output)
        ]
        assert (pictures[0] > 0).all(axis=-1).sum() > 50
        np.testing.assert_allclose(*pictures, rtol=2e-3, atol=1e-4)


def test_blocks_are_reflected_with_their_own_names_and_std140_offsets(built):
    output = built.output(".default")
    blocks = {block["name"]: block for block in output.interface["blocks"] if block["size"]}
    assert {name: block["set"] for name, block in blocks.items()} == {"MatgenPass": 1, "camera": 0, "Scene": 1, "draw": 3}
    assert [(m["name"], m["offset"]) for m in blocks["camera"]["members"]] == [("eye", 0), ("seconds", 12), ("projection", 16), ("view", 80), ("fog", 144), ("color", 176)]
    assert (output.interface["instancing"]["transforms"], output.interface["instancing"]["max_instances"]) == ("draw", 5)
    for each in output.materials.values():
        assert [member["name"] for member in each["blocks"][0]["members"]] == ["color", "_Extra"]
        text = "".join(output.text(module, "glsl330") for module in each["modules"])
        assert set(re.findall(r"std140\) uniform (\w+)", text)) == {*blocks, "MatgenMaterial"}
    assert output.interface["layout_hash"] != built.output(".plain").interface["layout_hash"]
    assert (output.folder / "spirv.pack").read_bytes()[8] == 2
    source = built.write("own.c", '#include "matgen.h"\ntypedef struct Scene { int own; } Scene;\nMATGEN_ASSERT(sizeof(Matgen_Scene) == 32 + 256);\n')
    subprocess.run(["cc", "-fsyntax-only", f"-I{output.folder}", source], check=True)
    for path in built.folder.glob(".webgpu/shaders/*.spv"):
        subprocess.run(["spirv-val", "--target-env", "vulkan1.0", path], check=True)


def test_other_bindings_call_no_compiler(built):
    assert [(result["shaderc_calls"], result["diagnostics"]) for result in built.results[1:]] == [(0, [])] * 3


CAMERA = "blocks:\n  camera:\n    members: {mvp: mat4, t: float}\n    supplies:\n      mg_ViewProjection: mvp\n      mg_ObjectToWorld: float4x4(1,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,0,1)\n"


def test_a_value_that_a_variant_needs_and_nothing_supplies_is_named(project):
    project.write("matgen.yaml", CAMERA)
    project.write("a.mat.yaml", material("if (WAVE) o.Albedo = _Time.y * mg_LightColor.rgb;", keywords=["_, WAVE"]))
    error = project.error()
    assert error["id"] == "uniform" and "'a' with WAVE needs mg_Time, mg_LightColor, which no block supplies" in error["message"]
    assert "'MatgenFrame: builtin' and 'MatgenPass: builtin'" in error["message"]
    assert project.build("--skip", "WAVE")["diagnostics"] == []


def test_an_edit_of_an_expression_is_seen_and_a_profile_can_take_a_block_away(project):
    project.write("a.mat.yaml", material("o.Albedo = _Time.y;"))
    for factor in ("2.0", "3.0"):
        project.write("matgen.yaml", f"{CAMERA}      mg_Time: t * {factor}\nprofiles: {{plain: {{blocks: {{camera: }}}}}}\n")
        project.build()
        assert f"* {factor}" in project.output().text(find_modules(project.output().material, "forward_base")[1])
    project.build("--profile", "plain")
    assert "camera" not in [block["name"] for block in project.output("matgen-out/plain").interface["blocks"]]


@pytest.mark.parametrize("line, kind, words", [
    ("      mg_time: t", "unknown-value", "mg_Time"),
    ("      mg_Time: seconds", "compile", "seconds"),
    ("      mg_Time: SECONDS", "compile", "SECONDS"),
    ("      mg_Time: float2(t, t)", "compile", "float4"),
    ("      mg_Time: t *", "syntax", "expected"),
    ("      mg_Time: mg_Time + 1", "compile", "itself"),
    ("      mg_Time: [1, 2]", "wrong-type", ""),
    ("  other: {members: {a: mat4}, supplies: {mg_ViewProjection: a}}", "repeated-key", "another block"),
    ("  other: {members: {a: texture2d}}", "unknown-value", "type"),
    ("  other: {members: {a: {count: 2}}}", "missing-key", "type"),
    ("  other: {members: {a: {type: mat4, count: 2000}}}", "limit", "65536"),
    ("  other: {rate: object}", "missing-key", "members"),
    ("  texture: {members: {a: float}}", "reserved-name", "texture"),
    ("  MatgenPas: builtin", "unknown-value", "MatgenPass"),
])
def test_a_mistake_is_an_error_at_its_line_even_if_nothing_uses_it(project, line, kind, words):
    project.write("matgen.yaml", f"{CAMERA}{line}\n")
    project.write("a.mat.yaml", material())
    error = project.error()
    assert (error["id"], error["file"], error["line"]) == (kind, "matgen.yaml", 7) and words in error["message"]


def test_code_that_reads_a_member_the_block_lacks_or_a_whole_supplied_array_is_told(project):
    project.write("matgen.yaml", CAMERA + "      mg_Probe: t\n")
    project.write("a.mat.yaml", material("o.Albedo = mpv[0].xyz;", "cbuffer camera { float4x4 mpv; };"))
    assert "block 'camera' has no member 'mpv'" in project.error()["message"]
    project.write("a.mat.yaml", material("float4 all[7] = mg_Probe; o.Albedo = all[1].xyz;"))
    assert "only an element at a time" in project.error()["message"]


def test_the_preview_draws_a_project_that_has_blocks(project):
    project.write("matgen.yaml", CAMERA + "bindings: sokol\n")
    studio = Studio(project)
    studio.material("m", "o.Emission = t;", code="cbuffer camera { float t; };")
    assert_close(studio.draw({"values": {"t": 0.25}})[0], 0.25)


def test_the_manuals_example_builds_and_meets_the_schema(project):
    text = re.search(r"```yaml\n(blocks:.*?)```", (ROOT / "docs/bindings.md").read_text(), re.S)[1]
    jsonschema.validate(yaml.safe_load(text), json.loads((ROOT / "schema/project.schema.json").read_text()))
    project.write("matgen.yaml", text + "passes: [forward_base]\nskip: [LIGHTPROBE_SH]\n")
    Studio(project).material("m", "o.Albedo = _Time.y;", "nolightmap nofog noinstancing")
    assert project.build("-t", "spirv")["diagnostics"] == []


@pytest.mark.parametrize("language, declaration, use, words", [
    ("hlsl", "cbuffer camera { row_major float4x4 mvp; };", "mvp[0].xyz", "'mvp' cannot be row_major"),
    ("hlsl", "struct Row { float4 v; }; cbuffer camera { Row mvp[4]; };", "mvp[0].v.xyz", "'mvp' is a mat4 in the project's block"),
    ("hlsl", "cbuffer camera { float t[2]; };", "t[1]", "'t' is a float in the project's block"),
    ("glsl", "layout(std140, row_major) uniform camera { mat4 mvp; };", "mvp[0].xyz", "'camera' cannot be row_major"),
    ("glsl", "uniform camera { vec4 mvp; } c;", "c.mvp.xyz", "'mvp' is a mat4 in the project's block"),
    ("glsl", "uniform camera { float u; } c;", "vec3(c.u)", "has no member 'u'"),
    ("glsl", "uniform camera { float t; } c; float f(vec4 c) { return c.t; }", "vec3(f(vec4(c.t)))", "can name nothing else"),
])
def test_code_that_would_misread_a_block_is_told(project, language, declaration, use, words):
    project.write("matgen.yaml", CAMERA)
    code = f"{declaration}\nstruct Input {{ {'vec3' if language == 'glsl' else 'float3'} worldPos; }};\nvoid surf(Input IN, inout SurfaceOutput o) {{ o.Albedo = {use}; }}"
    project.write("a.mat.yaml", f"language: {language}\nlighting: Unlit\nkeywords: [nofog, noinstancing]\ncode: |\n  " + code.replace("\n", "\n  "))
    error = project.error("--pass", "forward_base")
    assert error["line"] == 5 and words in error["message"]


def test_a_layout_renames_a_member(project):
    project.write("matgen.yaml", CAMERA + "bindings: ours.yaml\n")
    project.write("ours.yaml", "extends: raylib\nnames: {mg_camera_mvp: mvp}\n")
    project.write("a.mat.yaml", material())
    project.build()
    assert "uniform mat4 mvp;" in project.output().text(find_modules(project.output().material, "forward_base")[0])


def test_blocks_may_name_what_a_feature_that_is_off_would_bring(project):
    project.write("a.mat.yaml", "lighting: Unlit\npasses: [depth_only]\nkeywords: [noinstancing]\ncode: 'struct Input { float x; }; void surf(Input i, inout SurfaceOutput o) {}'\n")
    project.write("matgen.yaml", """
        blocks:
          camera: {members: {now: mat4, last: mat4}, supplies: {mg_ViewProjection: now, mg_PreviousViewProjection: last}}
          MatgenObject: builtin
          MatgenBones: builtin
        """)
    assert project.build("-t", "spirv")["diagnostics"] == []
