"""The presets of `bindings`. Each engine's rules are written here from its own header, and are
checked against the shaders themselves."""

import re
import struct
import subprocess

import numpy as np
import pytest

from support import spirv
from support.bound_draw import BoundDraw, value_of
from support.compute import Computer
from support.packs import read_pack
from support.project import ROOT, Project

PRESETS = ["default", "sdl3", "sokol", "webgpu", "raylib"]
TARGETS = "glsl330,glsl450,essl300,hlsl60,msl21,spirv"
PROJECT = """
globals:
  _Wind: {type: vec3, scope: frame}
  _Gust: {type: float, scope: frame}
  _Sky: {type: texture2d, scope: frame}
  _Wear: {type: vec2, scope: object}
skip: [FOG_EXP, FOG_EXP2, DYNAMICLIGHTMAP_ON, DIRLIGHTMAP_COMBINED, SHADOWS_SHADOWMASK, VERTEXLIGHT_ON, _SCREEN_SPACE_OCCLUSION]
require:
  - pass == shadow_caster or FOG_LINEAR
  - pass != forward_single or INSTANCING_ON and SHADOWS_SCREEN
  - pass != forward_add or SPOT or POINT_COOKIE
"""
# Every shape of uniform, read whole, in parts, and by indices that only the device knows.
MATERIAL = """
name: Every
passes: [forward_single, forward_add, shadow_caster]
keywords: [vertex:bend, addshadow, fullforwardshadows]
properties:
  _Color: color
  _Gloss: float
  _Pair: vec2
  _Steps: int
  _Mask: uint
  _Tint: {type: vec3, instanced: true, default: [1, 2, 3]}
  _On: bool
  _Turn: mat3
  _Weights: {type: float, count: 3}
  _Frames: {type: mat4, count: 2}
  _MainTex: texture2d
  height: texture2d
code: |
  struct Input { float2 uv_MainTex; float4 color : COLOR; };
  struct Vertex { float4 vertex : POSITION; float3 normal : NORMAL; float4 texcoord : TEXCOORD0; float4 color : COLOR; uint4 bones : BLENDINDICES; };
  float pick(float weights[3], int i) { weights[0] += 1; return weights[i]; }
  void bend(inout Vertex v) {
      v.vertex.xyz += 0.1 * (_Wind * _Gust + tex2Dlod(height, float4(v.texcoord.xy, 0, 0)).rgb * _Weights[v.bones.y % 3]);
      v.color *= tex2Dlod(_MainTex, float4(_Wear, 0, 0));
  }
  void surf(Input i, inout SurfaceOutputStandard o) {
      o.Albedo = mul(_Turn, tex2D(_MainTex, i.uv_MainTex).rgb) * _Color.rgb * _Tint + tex2D(_Sky, _Pair).rgb * i.color.rgb;
      o.Emission = _Frames[_Steps][_Mask].xyz * _Color[_Steps] + _Frames[1][2][_Steps] * pick(_Weights, _Steps) + _Turn[_Steps] + _Wear.y;
      o.Smoothness = _On ? _Gloss * unity_WorldToObject[1][1] * unity_MatrixInvV[0][0] : 0;
  }
"""
pytestmark = pytest.mark.xdist_group("bindings")


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("bindings"))
    project.write("matgen.yaml", PROJECT)
    project.write("a.mat.yaml", MATERIAL)
    project.results = {
        preset: project.build("--bindings", preset, "-t", TARGETS, "-o", f".{preset}", "--emit", "files,pack,header")
        for preset in PRESETS
    }
    return project


def variants(output):
    """The two modules of each variant, in an order that no layout changes."""
    material = output.material
    return [
        [material["modules"][variant[stage]] for stage in ("vertex", "fragment")]
        for each_pass in material["passes"]
        for variant in each_pass["variants"]
    ]


def bindings(output, module, *kinds):
    listed = [output.material["bindings"][index] for index in module["bindings"]]
    return [binding for binding in listed if not kinds or binding["kind"] in kinds]


def slots(output, module, kind):
    return [binding["slot"] for binding in bindings(output, module, kind)]


def in_spirv(output, module):
    """The set and binding of each resource, and the location of each input and output, by name."""
    code = spirv.instructions((output.folder / module["files"]["spirv"]).read_bytes())
    names = {args[0]: struct.pack(f"<{len(args) - 1}I", *args[1:]).split(b"\0")[0].decode() for op, args in code if op == 5}
    pointees = {args[0]: args[2] for op, args in code if op == spirv.OP_TYPE_POINTER}
    names |= {args[1]: names[pointees[args[0]]] for op, args in code if op == spirv.OP_VARIABLE and args[2] == 2}
    marks = {(args[0], args[1]): args[2] for op, args in code if op == spirv.OP_DECORATE and len(args) > 2}
    places = {names[target]: (marks[target, 34], value) for (target, mark), value in marks.items() if mark == 33}
    return places, {names[target]: value for (target, mark), value in marks.items() if mark == 30}


def in_hlsl(output, module):
    found = re.findall(r"(\w+) : register\((\w)(\d+), space(\d+)\)", output.text(module, "hlsl60"))
    return {name: (bank, int(space), int(number)) for name, bank, number, space in found}


def in_msl(output, module):
    return {name: (bank, int(number)) for name, bank, number in re.findall(r"(\w+) \[\[(buffer|texture|sampler)\((\d+)\)\]\]", output.text(module, "msl21"))}


def numbers(places, *prefix):
    return sorted(place[-1] for place in places.values() if place[:-1] == prefix)


def test_a_change_of_bindings_calls_no_compiler(built):
    calls = {preset: result["shaderc_calls"] for preset, result in built.results.items()}
    assert calls.pop("default") > 0 and set(calls.values()) == {0}
    assert [result["diagnostics"] for result in built.results.values()] == [[]] * len(PRESETS)
    assert len({built.output(f".{preset}").interface["layout_hash"] for preset in PRESETS}) == len(PRESETS)


@pytest.mark.parametrize("preset, target", [(preset, "glsl330") for preset in PRESETS[1:]] + [("sokol", "glsl450"), ("raylib", "essl300")])
def test_a_preset_draws_what_the_default_draws(built, preset, target):
    draw, standard, output = BoundDraw(), built.output(".default"), built.output(f".{preset}")
    supplied = {  # as raylib's DrawMesh and DrawMeshInstanced do
        "instanceTransform": value_of("mg_InstanceToWorld", "mat4", 3),
        "matView": value_of("mg_View", "mat4"),
        "matProjection": value_of("mg_Projection", "mat4"),
        "matNormal": value_of("mg_WorldToObject", "mat4").transpose(0, 2, 1),
    }
    pictures = set()
    for expected, modules in [pair for pair in zip(variants(standard), variants(output)) if pair[0][1]["render_targets"]][::3]:
        wanted = draw.picture(standard, standard.material, expected)
        np.testing.assert_allclose(draw.picture(output, output.material, modules, target, supplied=supplied), wanted, rtol=2e-3, atol=1e-4)
        pictures.add(wanted.tobytes())
    assert len(pictures) > 4


@pytest.mark.parametrize("preset", PRESETS)
def test_reflection_says_what_the_shaders_have(built, preset):
    output = built.output(f".{preset}")
    for module in output.material["modules"]:
        vulkan, direct3d, metal = {}, {}, {}
        for binding in bindings(output, module, "block", "texture", "sampler"):
            on = binding["targets"]
            vulkan[on["spirv"]["name"]] = on["spirv"]["set"], on["spirv"]["binding"]
            for key, kind in (("name", binding["kind"]), ("sampler_name", "sampler")):
                if key in on["hlsl60"]:
                    direct3d[on["hlsl60"][key]] = kind[0], on["hlsl60"]["set"], on["hlsl60"]["binding"]
                    metal[on["msl21"][key]] = kind.replace("block", "buffer"), on["msl21"]["binding"]
        places, locations = in_spirv(output, module)
        assert (places, in_hlsl(output, module), in_msl(output, module)) == (vulkan, direct3d, metal)
        for attribute in bindings(output, module, "attribute"):
            assert locations[attribute["shader_name"]] == attribute["slot"]
            assert f"{attribute['shader_name']} : {attribute['semantic']}{attribute['semantic_index']};" in output.text(module, "hlsl60")
        kinds = [binding["kind"] for binding in bindings(output, module) if binding["kind"] != "pair"]
        assert module["counts"] == {kind: kinds.count(kind) for kind in kinds}


@pytest.mark.parametrize("preset", PRESETS[1:])
def test_the_spirv_is_valid_and_the_hlsl_compiles(built, preset, tmp_path):
    output = built.output(f".{preset}")
    for path in sorted(output.folder.glob("shaders/*.spv"))[::2]:
        result = subprocess.run(["spirv-val", "--target-env", "vulkan1.0", path], capture_output=True, text=True)
        assert result.returncode == 0, result.stderr
    for stage in ("vert", "frag"):
        paths = sorted(output.folder.glob(f"shaders/*.{stage}.hlsl"))[::2]
        result = subprocess.run(["glslc", "-c", f"-fshader-stage={stage}", *paths], cwd=tmp_path, capture_output=True, text=True)
        assert result.returncode == 0, result.stderr


def block_ends(output, module):
    """By block, the offset of its last member, as the SPIR-V declares it."""
    code = spirv.instructions((output.folder / module["files"]["spirv"]).read_bytes())
    return {args[0]: args[3] for op, args in code if op == 72 and args[2] == 35}


def test_sdl3_has_the_sets_spaces_and_indices_of_SDL_CreateGPUShader(built):
    output = built.output(".sdl3")
    for module in output.material["modules"]:
        first = 0 if module["stage"] == "vertex" else 2
        textures, blocks = (list(range(module["counts"].get(kind, 0))) for kind in ("texture", "block"))
        (vulkan, locations), direct3d, metal = in_spirv(output, module), in_hlsl(output, module), in_msl(output, module)
        assert (slots(output, module, "texture"), slots(output, module, "block")) == (textures, blocks) and len(blocks) <= 4
        assert (numbers(vulkan, first), numbers(vulkan, first + 1), len(vulkan)) == (textures, blocks, len(textures + blocks))
        assert [numbers(direct3d, *bank) for bank in (("t", first), ("s", first), ("b", first + 1))] == [textures, textures, blocks]
        assert [numbers(metal, bank) for bank in ("texture", "sampler", "buffer")] == [textures, textures, blocks]
        sizes = sorted(binding["targets"]["spirv"]["size"] for binding in bindings(output, module, "block"))
        assert all(last < size <= 4096 for last, size in zip(sorted(block_ends(output, module).values()), sizes, strict=True))
        if module["stage"] == "vertex":
            inputs = re.search(r"struct SPIRV_Cross_Input\n\{(.*?)\}", output.text(module, "hlsl60"), re.S)[1]
            assert re.findall(r": (?!SV_)(\w+);", inputs) == [f"TEXCOORD{i}" for i in range(module["counts"]["attribute"])]


def test_sdl3_pushes_no_instances_for_a_draw_that_has_none(built):
    output = built.output(".sdl3")
    sizes = {binding["targets"]["spirv"]["size"] for binding in output.material["bindings"] if binding["name"] == "MatgenObject"}
    assert sizes == {464, 464 + 2 * 64 * output.interface["instancing"]["max_instances"]}


def test_sokol_fits_sg_shader_desc(built):
    output = built.output(".sokol")
    for modules in variants(output):
        for kind, limit in (("block", 8), ("texture", 32), ("sampler", 12)):
            taken = [slot for module in modules for slot in slots(output, module, kind)]
            assert len(set(taken)) == len(taken) and max(taken, default=0) < limit
        vulkan = [place for module in modules for place in in_spirv(output, module)[0].values()]
        assert len(set(vulkan)) == len(vulkan) and all(binding < (16, 128)[number] for number, binding in vulkan)
    for module in output.material["modules"]:
        assert slots(output, module, "attribute") == list(range(module["counts"].get("attribute", 0)))
        assert all(number < {"b": 8, "t": 32, "s": 12}[bank] for bank, _, number in in_hlsl(output, module).values())
        assert all(number < {"buffer": 8, "texture": 31, "sampler": 12}[bank] for bank, number in in_msl(output, module).values())
        pairs = bindings(output, module, "pair")
        assert {pair["slot"] for pair in pairs} == set(slots(output, module, "texture"))
        assert {pair["sampler_slot"] for pair in pairs} == set(slots(output, module, "sampler"))
        arrays = {(b["type"], b["targets"]["glsl330"]["name"], str(b["targets"]["glsl330"]["size"] // 16)) for b in bindings(output, module, "block")}
        text = output.text(module, "glsl330")
        assert set(re.findall(r"^uniform (\w+) (\w+)\[(\d+)\];", text, re.M)) == arrays and "std140" not in text


def test_sokol_gets_a_view_of_a_buffer_for_each_stage_that_reads_it(project):
    """A view belongs to one stage, and no two may share a `glsl_binding_n`."""
    code = """
        passes: [{{name: draw, vertex: vert, fragment: frag}}]
        code: |
          StructuredBuffer<float4> _A, _B, _C, _D, _E;
          float4 vert(uint i : SV_VertexID) : SV_Position {{ return {0}[i]; }}
          float4 frag() : SV_Target {{ return {1}; }}
        """
    project.write("a.mat.yaml", code.format("_A", "_A[1]"))
    project.build("--bindings", "sokol", "-t", "glsl450")
    views = project.output().material["bindings"]
    assert len({view["slot"] for view in views}) == len({view["targets"]["glsl450"]["binding"] for view in views}) == 2
    corners = np.float32([[-1, -1, 0, 1], [3, -1, 0, 1], [-1, 3, 0, 1]])
    assert Computer().draw(project.output(), "draw", {"_A": corners}, 1)[0].tolist() == [[3, -1, 0, 1]]
    project.write("a.mat.yaml", code.format("_A", "_A[0] + _B[0] + _C[0] + _D[0] + _E[0]"))
    assert "'_A' and '_E', to which the bindings 'sokol' give the same binding on glsl450" in project.error("--bindings", "sokol", "-t", "glsl450")["message"]


def test_a_binding_says_whether_its_module_only_writes_an_image(project):
    """sg_shader_storage_image_view and WebGPU's layouts must state it."""
    project.write("a.compute", """
        #pragma kernel Set
        #pragma kernel Add
        RWTexture2D<float> _Height;
        [numthreads(1, 1, 1)] void Set() { _Height[uint2(0, 0)] = 1; }
        [numthreads(1, 1, 1)] void Add() { _Height[uint2(0, 0)] += 1; }
        """)
    project.build("a.compute", "--bindings", "sokol", "-t", "glsl450")
    output = project.output()
    for each in output.material["passes"]:
        module = output.material["modules"][each["variants"][0]["compute"]]
        (image,) = bindings(output, module)
        assert image.get("write_only", False) == (each["name"] == "Set") == ("writeonly" in output.text(module, "glsl450"))


def test_webgpu_has_four_groups_whose_bindings_never_move_and_no_combined_sampler(built):
    output, seen = built.output(".webgpu"), {}
    for module in output.material["modules"]:
        code = spirv.instructions((output.folder / module["files"]["spirv"]).read_bytes())
        combined = {args[0] for op, args in code if op == 27}
        assert not [args for op, args in code if op == spirv.OP_TYPE_POINTER and args[2] in combined]
        for name, place in in_spirv(output, module)[0].items():
            assert seen.setdefault(name, place) == place and place[0] < 4 and place[1] < 1000
    assert len(set(seen.values())) == len(seen)
    for resource in output.material["blocks"] + output.material["textures"]:
        assert seen[resource["targets"]["spirv"]["name"]] == (resource["set"], resource["binding"])


def test_raylib_has_loose_uniforms_and_the_names_and_locations_of_rlgl(built):
    output = built.output(".raylib")
    text = "".join(output.text(module, "glsl330") for module in output.material["modules"])
    assert set(re.findall(r"layout\(location = (\d+)\) in (\w+) (vertex\w+);", text)) == {
        ("0", "vec4", "vertexPosition"), ("1", "vec4", "vertexTexCoord"), ("2", "vec3", "vertexNormal"),
        ("3", "vec4", "vertexColor"), ("5", "vec4", "vertexTexCoord2"), ("7", "vec4", "vertexBoneIndices"),
    }
    loose = set(re.findall(r"^uniform \w+ (\w+)", text, re.M))
    assert {"matView", "matProjection", "matModel", "matNormal", "colDiffuse", "texture0"} <= loose
    assert "std140" not in text and not {"mg_ViewProjection", "mg_InstanceToWorld", "mg_WorldToInstance"} & loose
    assert "\nin mat4 instanceTransform;" in text  # rlLoadShaderProgram binds its location


def test_raylib_has_each_texture_in_the_slot_of_its_material_map(project):
    """DrawMesh binds map N to unit N, as a cube from 7 to 9, and points `textureN` at the first three."""
    maps = {"_Noise": 3, "_BumpMap": 2, "_EmissionMap": 5, "_MetallicGlossMap": 1, "_MainTex": 0}
    samples = " + ".join(f"tex2D({name}, IN.worldPos.xy)" for name in maps)
    project.write("a.mat.yaml", f"""
        keywords: [nolightmap, nofog, noinstancing, noshadow, novertexlights]
        properties: {{{", ".join(f"{name}: texture2d" for name in maps)}}}
        code: |
          struct Input {{ float3 worldPos; }};
          void surf(Input IN, inout SurfaceOutputStandard o) {{ o.Albedo = ({samples}).rgb; }}
        """)
    project.build("--bindings", "raylib", "-t", "glsl330", "--pass", "forward_base")
    output = project.output()
    textures = bindings(output, variants(output)[0][1], "texture")
    assert {each["name"]: each["slot"] for each in textures} == {**maps, "mg_ReflectionProbe": 9}
    assert {each["slot"]: each["targets"]["glsl330"]["name"] for each in textures if each["slot"] < 3} == {i: f"texture{i}" for i in range(3)}


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize("target", ["spirv", "msl21", "glsl330"])
def test_the_loader_gives_the_bindings_of_the_json(built, preset, target):
    output = built.output(f".{preset}")
    pack = read_pack(output.folder / f"{target}.pack")
    packed = pack["materials"]["Every"]
    for module, loaded in zip(output.material["modules"], packed["modules"], strict=True):
        for binding, found in zip(bindings(output, module), loaded["bindings"], strict=True):
            place = dict(binding.get("targets", {}).get(target, {}))
            given = {"shader_name": place.pop("name", None), **binding, **place, "resource": binding["name"]}
            given["resource"] *= binding["kind"] != "attribute"
            assert found == {key: given.get(key, type(value)()) for key, value in found.items()}
        assert loaded["counts"] == module["counts"]
        assert loaded["attributes"] == sum(1 << slot for slot in slots(output, module, "attribute"))
    own = packed["instances"][""]["blocks"]
    count = output.material["blocks"][1]["members"][0]["count"]
    assert bytes.fromhex(own["MatgenInstanceProperties"]) == struct.pack("<4f", 1, 2, 3, 0) * count
    assert struct.pack("<3f", 1, 2, 3) in bytes.fromhex(own["MatgenMaterial"])


def test_only_the_default_opens_in_the_released_loader(built):
    source = built.write("open.c", r"""
        #include <stdio.h>
        #include "matgen_pack.h"
        int main(void) {
            static char bytes[1 << 22];
            matgen_pack pack;
            return puts(matgen_result_text(matgen_pack_open(&pack, bytes, fread(bytes, 1, sizeof bytes, stdin)))) < 0;
        }""")
    subprocess.run(["cc", f"-I{ROOT}/tests/releases/sets/01-b6d877c", source, "-o", built.folder / "open"], check=True)
    said = [subprocess.check_output([built.folder / "open"], input=(built.folder / f".{preset}/spirv.pack").read_bytes()) for preset in PRESETS]
    assert said == [b"no error\n"] + [b"the pack is of another version than this loader\n"] * 4


@pytest.mark.parametrize("compiler", [["cc", "-std=c99"], ["c++", "-xc++", "-std=c++11"]])
def test_the_header_has_each_modules_bindings_and_counts(built, compiler):
    output = built.output(".sokol")
    source = built.write("tables.c", r"""
        #include <stdio.h>
        #include "matgen.h"
        int main(void) {
            for (size_t i = 0; i < sizeof MatgenModules_Every / sizeof *MatgenModules_Every; i++) {
                const MatgenModule *m = &MatgenModules_Every[i];
                printf("%s %u %u %u %u\n", m->stage, m->blocks, m->textures, m->samplers, m->attributes);
                for (uint32_t k = 0; k < m->binding_count; k++) {
                    const MatgenBinding *b = &MatgenBindings_Every[m->bindings[k]];
                    printf("%s %s %u %u %u\n", b->kind, b->name, b->slot, b->targets[MATGEN_TARGET_spirv].set, b->targets[MATGEN_TARGET_msl21].binding);
                }
            }
            return MATGEN_MAX_INSTANCES != sizeof ((MatgenObject *)0)->mg_InstanceToWorld / 64;
        }""")
    subprocess.run([*compiler, "-Wall", "-Wextra", "-pedantic", "-Werror", f"-I{output.folder}", source, "-o", built.folder / "tables"], check=True)
    expected = []
    for module in output.material["modules"]:
        expected.append([module["stage"], *(module["counts"].get(kind, 0) for kind in ("block", "texture", "sampler", "attribute"))])
        for b in bindings(output, module):
            expected.append([b["kind"], b["name"], b["slot"], *((b["targets"]["spirv"]["set"], b["targets"]["msl21"]["binding"]) if "targets" in b else (0, 0))])
    assert subprocess.check_output([built.folder / "tables"], text=True).splitlines() == [" ".join(map(str, row)) for row in expected]


def test_packs_and_header_are_the_same_when_made_from_kept_json(built, tmp_path):
    project = Project(tmp_path)
    project.write("matgen.yaml", PROJECT + "bindings: sokol\ntargets: [hlsl60]\nemit: [files, pack, header]\npasses: [shadow_caster]\n")
    project.write("a.mat.yaml", MATERIAL)
    project.write("b.mat.yaml", MATERIAL.replace("Every", "Other"))
    project.build()
    before = [(project.folder / "matgen-out" / name).read_bytes() for name in ("hlsl60.pack", "matgen.h")]
    assert project.build("b.mat.yaml", "--no-cache")["diagnostics"] == []
    assert [(project.folder / "matgen-out" / name).read_bytes() for name in ("hlsl60.pack", "matgen.h")] == before


@pytest.mark.unsanitized
@pytest.mark.parametrize("passes", [(), ("--pass", "forward_single")])
def test_every_variant_of_the_examples_builds_under_every_preset(project, passes):
    results = [project.build(ROOT / "examples", *passes, "--bindings", preset, "-t", "spirv", "-o", preset, "--cache", "cache") for preset in PRESETS]
    assert len({result["variants"] for result in results}) == 1 and results[0]["variants"] > 500
    built = [each for material in project.output("sdl3").materials.values() for each in material["passes"]]
    assert any("INSTANCING_ON" in each["keywords"] for each in built)
