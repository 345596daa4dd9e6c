"""The promises to an engine: one layout, one slot and one name, whatever the variant or target."""

import json
import re
import subprocess

import pytest

from support import gl
from support.project import FEW, find_modules, find_pass, tree

ALL_TARGETS = "glsl330,glsl410,glsl450,essl300,essl310,hlsl50,hlsl60,msl21,msl21-ios,spirv"
PROPERTIES = """
properties:
  _V3: vec3
  _AfterV3: float
  _Lone: float
  _AfterLone: vec3
  _V2: vec2
  _Floats: {type: float, count: 3}
  _V3s: {type: vec3, count: 2}
  _M3: mat3
  _Flag: bool
  _Count: int
  _M4: mat4
"""
# By the rules of std140.
OFFSETS = {"_V3": 0, "_AfterV3": 12, "_Lone": 16, "_AfterLone": 32, "_V2": 48, "_Floats": 64, "_V3s": 112, "_M3": 144,
           "_Flag": 192, "_Count": 196, "_M4": 208}
SUM = "_V3 * _AfterV3 * _Lone + _AfterLone * _V2.y * _Floats[_Count] + _V3s[1]"
CODE = {
    "hlsl": f"""
code: |
  struct Input {{ float3 worldPos; }};
  void bend(inout appdata_full v) {{ v.texcoord1 = mul(_M4, v.vertex); }}
  void surf(Input i, inout SurfaceOutputStandard o) {{ if (_Flag) o.Albedo = mul(_M3, {SUM}); }}
""",
    "glsl": f"""
language: glsl
code: |
  struct Input {{ vec3 worldPos; }};
  void bend(inout appdata_full v) {{ v.texcoord1 = _M4 * v.vertex; }}
  void surf(Input i, inout SurfaceOutputStandard o) {{ if (_Flag) o.Albedo = _M3 * ({SUM}); }}
""",
}


@pytest.mark.parametrize("language", CODE)
def test_a_block_has_the_same_bytes_on_every_target(project, language):
    project.write("a.mat.yaml", "passes: [meta]\nkeywords: [vertex: bend]" + PROPERTIES + CODE[language])
    project.build("-t", ALL_TARGETS)
    output = project.output()
    (block,) = output.material["blocks"]
    assert {m["name"]: m["offset"] for m in block["members"]} == OFFSETS and block["size"] == 272
    vertex, fragment = find_modules(output.material, "meta")
    assert "MatgenMaterial" in vertex["blocks"] and "MatgenMaterial" in fragment["blocks"]

    names = [f"MatgenMaterial.{name}" for name in OFFSETS]
    for target in ("glsl330", "glsl410", "glsl450", "essl300", "essl310"):
        (pair,) = gl.distinct_pairs(output, target)
        assert gl.Linker(es=target.startswith("essl")).link(*pair, names) == list(OFFSETS.values()), target

    for target in ("hlsl50", "hlsl60"):
        found = re.findall(r"mg_Material(_\w+)\S* : packoffset\(c(\d+)\.?(\w?)\)", output.text(fragment, target))
        assert {name: int(row) * 16 + "xyzw".index(part) * 4 for name, row, part in found} == OFFSETS

    listing = subprocess.check_output(["spirv-dis", output.folder / fragment["files"]["spirv"]], text=True)
    assert [int(n) for n in re.findall(r"%MatgenMaterial \d+ Offset (\d+)", listing)] == list(OFFSETS.values())


def test_a_texture_keeps_its_slot_whatever_else_a_variant_uses(project):
    project.write("matgen.yaml", "globals: {_Wetness: texture2d, _Wind: vec3, _Height: {type: float, scope: object}}\n")
    project.write("a.mat.yaml", f"""
        keywords: [{FEW}, addshadow, "alphatest: _Cutoff", shader_feature: DETAIL]
        properties: {{_Optional: texture2d, _Fixed: texture2d}}
        code: |
          struct Input {{ float2 uv_Fixed; }};
          void surf(Input i, inout SurfaceOutputStandard o) {{
              o.Alpha = tex2D(_Fixed, i.uv_Fixed + _Wind.xz * _Height).a * tex2D(_Wetness, i.uv_Fixed).r;
          #ifdef DETAIL
              o.Alpha *= tex2D(_Optional, i.uv_Fixed).a;
          #endif
          }}
    """)
    project.build("-t", "glsl450,hlsl,msl")
    output = project.output()
    slots = {t["name"]: t["slot"] for t in output.material["textures"] + output.interface["textures"]}
    slots.update({b["name"]: b["slot"] for b in output.interface["blocks"]})
    assert (slots["_Optional"], slots["_Fixed"], slots["_Wetness"]) == (0, 1, 7)
    seen = set()
    for module in output.material["modules"]:
        glsl, hlsl, msl = (output.text(module, target) for target in ("glsl450", "hlsl50", "msl21"))
        for name in module["textures"]:
            assert re.search(rf"binding = {slots[name]}\) uniform \w+ {name};", glsl)
            assert f" {name} : register(t{slots[name]})" in hlsl and f"{name}_sampler : register(s{slots[name]})" in hlsl
            assert f" {name} [[texture({slots[name]})]]" in msl and f" {name}Smplr [[sampler({slots[name]})]]" in msl
        for name in module["blocks"]:
            assert f"binding = {slots[name]}, std140) uniform {name}\n" in glsl
            assert f"cbuffer {name} : register(b{slots[name]})" in hlsl
            assert re.search(rf"constant {name}& \w+ \[\[buffer\({slots[name]}\)", msl)
        assert msl.count("[[texture(") == len(module["textures"]) and msl.count("[[buffer(") == len(module["blocks"])
        seen.update(module["textures"], module["blocks"])
    assert {"_Optional", "_Fixed", "_Wetness", "mg_ShadowMap", "mg_Cookie", "MatgenFrameGlobals", "MatgenObjectGlobals"} <= seen


PLAIN = """
code: |
  struct Input { float2 uv_A; };
  void surf(Input i, inout SurfaceOutputStandard o) {
      o.Albedo = i.uv_A.xyx;
  #ifdef TINT
      o.Albedo *= 0.5;
  #endif
  }
"""


@pytest.mark.parametrize("language", CODE)
def test_position_is_invariant(project, language):
    project.write("a.mat.yaml", "passes: [meta]" + PROPERTIES + CODE[language])
    project.build("-t", "glsl,essl,hlsl,msl")
    output = project.output()
    vertex, _ = find_modules(output.material, "meta")
    assert "invariant gl_Position;" in output.text(vertex, "glsl410") and "invariant gl_Position;" in output.text(vertex, "essl300")
    assert "precise float4 gl_Position" in output.text(vertex, "hlsl50")
    assert "[[position, invariant]]" in output.text(vertex, "msl21")


@pytest.mark.parametrize("call, old, new", [("unpackSnorm2x16", "glsl410", "glsl450"), ("unpackUnorm4x8", "essl300", "essl310")])
def test_a_function_that_a_version_lacks_is_an_error(project, call, old, new):
    code = f"struct Input {{ vec2 uv_A; }}; void surf(Input i, inout SurfaceOutput o) {{ o.Albedo = {call}(uint(i.uv_A.x)).xyx; }}"
    project.write("a.mat.yaml", f"passes: [meta]\nlighting: Lambert\nlanguage: glsl\ncode: {code}")
    assert f"{old} lacks" in project.error("-t", old)["message"]
    project.build("-t", new)
    assert gl.link_all(project.output(), new) == 1


def test_a_fragment_keyword_adds_no_vertex_module(project):
    project.write("a.mat.yaml", f"keywords: [{FEW}, shader_feature: TINT]" + PLAIN)
    project.build("-t", "spirv")
    material = project.output().material
    plain, tinted = (find_modules(material, "forward_base", "DIRECTIONAL", *extra) for extra in ((), ("TINT",)))
    assert plain[0] is tinted[0] and plain[1] is not tinted[1]
    assert len({v["vertex"] for v in find_pass(material, "forward_add")["variants"]}) == 1


def test_output_is_the_same_in_any_folder_with_any_job_count(project):
    for folder in ("one", "deeper/other folder"):
        project.write(f"{folder}/a.mat.yaml", f"keywords: [{FEW}, shader_feature: TINT]" + PLAIN)
    project.build("one", "-o", "out1", "-j1", "--no-cache", "--emit", "files,source", "-t", ALL_TARGETS)
    project.build(project.folder / "deeper/other folder", "-o", "out2", "-j8", "--no-cache", "--emit", "files,source", "-t", ALL_TARGETS,
                  env={"LC_ALL": "de_DE.UTF-8", "TZ": "Asia/Tokyo"})
    assert tree(project.folder / "out1") == tree(project.folder / "out2")


def test_trace_shows_each_compiler_call(project):
    project.write("a.mat.yaml", f"keywords: [{FEW}]" + PLAIN)
    result = project.build("--trace", "trace.json", "-t", "glsl")
    events = [e for e in json.loads((project.folder / "trace.json").read_text())["traceEvents"] if e["ph"] == "X"]
    names = [event["name"] for event in events]
    assert names.count("probe") + names.count("compile") == result["shaderc_calls"]
    assert names.count("cross-compile") == result["cross_compiled"]
    assert all(event["dur"] >= 0 and event["ts"] >= 0 for event in events)
