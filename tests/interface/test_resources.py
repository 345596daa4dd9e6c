"""Buffers, images and compute passes as an engine is told of them, and what is refused."""

import json
import subprocess

import numpy as np
import pytest
from support import gl, kernels
from support.compute import Computer, bindings_of
from support.packs import read_pack
from support.project import Project

KERNEL = "#pragma kernel Run\n{}\n[numthreads(1, 1, 1)] void Run() {{ {} }}\n"
OUT = "RWStructuredBuffer<float> _Out; "


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("resources"))
    for name in "matgen.yaml", "surface.mat.yaml", "drawn.mat.yaml":
        project.write(name, kernels.FILES[name])
    assert project.build("-t", "glsl450,spirv", "--emit", "files,pack,header")["diagnostics"] == []
    return project


def by_name(entries):
    return {entry["name"]: entry for entry in entries}


def test_properties_and_globals_are_reflected(built):
    output = built.output()
    shared, surface = by_name(output.interface["storage"]), output.materials["surface"]
    assert [(m["name"], m["type"], m["offset"]) for m in shared["_Lights"]["members"]] == [
        ("position", "vec3", 0), ("radius", "float", 12), ("cone", "struct", 16), ("cone.axis", "vec2", 16), ("cone.id", "int", 24)]
    assert (shared["_Lights"]["stride"], shared["_Words"]["type"], shared["_Debug"]["format"], shared["_Debug"]["set"]) == (40, "byte_buffer", "rgba16f", 3)
    assert {name: (each["stride"], each["members"][0]["type"]) for name, each in by_name(surface["storage"]).items()} == {"_Palette": (16, "vec4"), "_Bones": (48, "mat4x3")}
    textures = {each["name"]: (each["type"], each["sampler"]) for each in surface["textures"] + output.interface["textures"] if each["name"][0] == "_"}
    assert textures == {
        "_Shadow": ("shadow_cubemap", "compare_linear_clamp"), "_Atlas": ("shadow2d_array", "compare_linear_clamp"), "_Ids": ("utexture2d", "nearest_clamp"),
        **{f"_Set_{i}": ("texture2d", "any") for i in range(2)}, **{f"_Decals_{i}": ("texture2d", "linear_clamp") for i in range(3)}}
    vertex, fragment = surface["modules"]
    assert "texcoord7" in vertex["attributes"] and "_Set_1" in fragment["textures"] and "_Set_0" not in fragment["textures"]
    gl.Linker(es=False).link(*(output.folder / module["files"]["glsl450"] for module in (vertex, fragment)))


def test_the_loader_says_what_the_json_does(built):
    output = built.output()
    pack = read_pack(output.folder / "spirv.pack")
    for loaded, material in [(pack["interface"], output.interface)] + [(pack["materials"][name], each) for name, each in output.materials.items()]:
        assert loaded["storage"] == {
            each["name"]: [each["type"], each.get("format", ""), each["writable"], each.get("stride", 0),
                           [[m["name"], m["type"], m["offset"], m["size"], m.get("count", 0), m.get("stride", 0)] for m in each.get("members", [])]]
            for each in material["storage"]}
        for from_pack, module in zip(loaded["modules"], material.get("modules", []), strict=True):
            assert from_pack.get("group_size") == module.get("group_size")
            assert [(b["kind"], b["resource"], b["binding"]) for b in from_pack["bindings"] if b["kind"] != "attribute"] == [
                (b["kind"], b["name"], b["targets"]["spirv"]["binding"]) for b in bindings_of(material, module) if b["kind"] != "attribute"]
    assert (output.folder / "spirv.pack").read_bytes()[8:12] == bytes([2, 0, 0, 0])  # the version
    assert pack["materials"]["drawn"]["modules"][0]["group_size"] == [3, 1, 1]
    assert pack["materials"]["surface"]["instances"]["dark"]["textures"]["_Set_1"] == "black"


def test_the_header_has_each_element_as_a_struct(built):
    source = built.write("a.c", """
        #include "matgen-out/matgen.h"
        _Static_assert(sizeof(MatgenElement_Lights) == 40 && offsetof(MatgenElement_Lights, u_cone[1].u_id) == 36, "");
        _Static_assert(sizeof(MatgenElement_drawn_Corners) == 16, "");
        """)
    subprocess.run(["cc", "-std=c11", "-fsyntax-only", source], check=True)


def test_a_report_counts_compute_passes_and_show_prints_them(built):
    assert "fill" in built.run("report", "-t", "glsl450").stdout
    show = ["show", "drawn.mat.yaml", "--pass", "fill", "-t", "glsl450"]
    assert "local_size_x = 3" in built.run(*show).stdout
    assert "has no fragment stage" in built.run(*show, "--stage", "frag", status=2).stderr


def test_rules_and_the_cache_apply_to_compute_passes(project):
    text = """
        properties: {_Out: {type: buffer, element: float, writable: true}}
        exclude: [A and B]
        passes:
          - name: run
            compute: run
            keywords: [multi_compile: [_, A], multi_compile: [_, B]]
            code: "[numthreads(SIZE, 1, 1)] void run() { _Out[0] = A + 2 * B; }"
        """
    project.write("a.mat.yaml", text)
    for size, compiled in (2, 3), (2, 0), (4, 3):
        result = project.run("build", "-t", "glsl450", "-D", f"SIZE={size}")
        assert f"3 variants, 3 modules ({compiled} compiled" in result.stdout + result.stderr
        assert {tuple(module["group_size"]) for module in project.output().material["modules"]} == {(size, 1, 1)}
    assert Computer().dispatch(project.output(), "run", {"_Out": np.float32([9])}, keywords=["B"])["_Out"] == 2


def test_a_projects_passes_leave_kernels_in_and_the_flag_picks_among_them(project):
    project.write("matgen.yaml", "materials: [a.compute]\ntargets: [spirv]\npasses: [forward_base]\n")
    project.write("a.compute", "#pragma kernel Other\n[numthreads(1, 1, 1)] void Other() {}\n" + KERNEL.format("", ""))
    for flags, passes in ([], ["Other", "Run"]), (["--pass", "Run"], ["Run"]):
        project.build(*flags)
        assert [each["name"] for each in project.output().material["passes"]] == passes


def test_kernels_are_built_only_when_asked_for(project):
    project.write("m/a.compute", KERNEL.format("", ""))
    project.write("m/b.mat.yaml", "lighting: Unlit\npasses: [meta]\ncode: 'struct Input { float x; }; void surf(Input i, inout SurfaceOutput o) {}'\n")
    for materials, paths, built in [("m", [], "b"), ("m/*", [], "b"), ("m", ["m"], "b"), ("m, m/*.compute", ["m"], "ab"), ("m, m/a.compute", [], "ab"), ("'**/*.compute', m", [], "ab")]:
        project.write("matgen.yaml", f"materials: [{materials}]\ntargets: [spirv]\n")
        assert [note["id"] for note in project.build(*paths)["diagnostics"]] == ["skipped"] * (built == "b")
        assert "".join(project.output().materials) == built


def test_a_globs_kernels_are_skipped_when_a_target_cannot_run_them(project):
    project.write("matgen.yaml", "materials: [., '*.compute']\n")
    project.write("a.compute", KERNEL.format("", ""))
    project.write("b.mat.yaml", "lighting: Unlit\npasses: [meta]\ncode: 'struct Input { float x; }; void surf(Input i, inout SurfaceOutput o) {}'\n")
    assert [note["id"] for note in project.build("-t", "glsl410")["diagnostics"]] == ["skipped"]
    assert "glsl410 has no compute shaders; use the target glsl450" in project.error("a.compute", "-t", "glsl410")["message"]


def test_the_preview_leaves_compute_passes_out(project):
    fill = "{name: fill, compute: fill, code: '[numthreads(1, 1, 1)] void fill() {}'}"
    project.write("a.mat.yaml", f"lighting: Unlit\npasses: [{fill}, forward_base]\ncode: 'struct Input {{ float x; }}; void surf(Input i, inout SurfaceOutput o) {{}}'\n")
    project.write("b.mat.yaml", f"passes: [{fill}]\n")
    assert "skipping 'b'" in project.run("preview", "-o", "a.html").stderr
    assert "nothing to draw" in project.run("preview", "b.mat.yaml", "-o", "b.png", status=1).stderr


def test_textures_of_one_state_share_a_sampler_in_glsl(project):
    project.write("a.mat.yaml", """
        language: glsl
        properties:
          _Tiles: {type: texture2d, count: 20, sampler: linear_repeat}
          _Out: {type: buffer, element: vec4, writable: true}
        passes:
          - {name: run, compute: run, code: "layout(local_size_x = 20) in; void run() { uint i = gl_LocalInvocationIndex; _Out[i] = texture(_Tiles[i], vec2(1.0)); }"}
        """)
    assert "needs 20 texture slots" in project.error("-t", "glsl450")["message"]
    project.build("-t", "glsl450", "--bindings", "sokol")
    output = project.output()
    assert output.material["modules"][0]["counts"]["sampler"] == 1
    tiles = {f"_Tiles_{i}": np.float32([[[i] * 4, [i + 2] * 4]]) for i in range(20)}
    assert Computer().dispatch(output, "run", dict(tiles, _Out=np.zeros((20, 4), np.float32)))["_Out"][:, 0].tolist() == list(range(1, 21))


def test_an_image_has_the_channels_of_its_widest_declaration(project):
    project.write("a.compute", """
        #pragma kernel One TEXEL=float
        #pragma kernel Four TEXEL=float4
        RWTexture2D<TEXEL> _A;
        [numthreads(1, 1, 1)] void One() { _A[uint2(0, 0)] = 1; }
        [numthreads(1, 1, 1)] void Four() { _A[uint2(0, 0)] = 4; }
        """)
    project.build("a.compute", "-t", "essl310", "--debug")
    assert project.output().material["storage"][0]["format"] == "rgba32f"
    assert (Computer("essl310").dispatch(project.output(), "Four", {"_A": np.zeros((1, 1, 4), np.float32)})["_A"] == 4).all()


def test_half_is_a_whole_word_in_a_buffer(project):
    project.write("a.compute", KERNEL.format("struct S { half a; min16float2 b; }; RWStructuredBuffer<S> _A;", "_A[1].b = _A[0].a * _A[0].b;"))
    project.build("a.compute", "-t", "essl310", "--precision", "half")
    assert Computer("essl310").dispatch(project.output(), "Run", {"_A": np.float32([2, 3, 4, 0, 0, 0])})["_A"].tolist() == [2, 3, 4, 0, 6, 8]


def test_unitys_cube_arrays_and_shadow_maps(project):
    project.write("a.shader", """
        Shader "a" { Properties { _Probes ("", CubeArray) = "" {} } SubShader { Pass { CGPROGRAM
        #pragma vertex vert
        #pragma fragment frag
        UNITY_DECLARE_TEXCUBEARRAY(_Probes);
        UNITY_DECLARE_SHADOWMAP(_Depth);
        float4 vert(uint i : SV_VertexID) : SV_Position { return float4(i == 1 ? 3 : -1, i == 2 ? 3 : -1, 0, 1); }
        float4 frag(float4 at : SV_Position) : SV_Target {
            return UNITY_SAMPLE_TEXCUBEARRAY(_Probes, float4(-1, 0, 0, 1)) * UNITY_SAMPLE_SHADOW_PROJ(_Depth, float4(1, 1, at.x, 2));
        }
        ENDCG Cull Off } } }
        """)
    project.build("a.shader", "-t", "glsl450")
    output, probes = project.output(), np.repeat(np.arange(12, dtype=np.float32), 4).reshape(12, 1, 1, 4)
    pixels, _ = Computer().draw(output, output.material["passes"][0]["name"], {"_Probes": probes, "_Depth": np.float32([[[0.5]]])}, 2)
    assert pixels[:, 0].tolist() == [7, 0]


def test_each_of_eight_uv_sets_has_its_own_attribute(project):
    names = ["uv_T"] + [f"uv{n}_T" for n in range(2, 9)]
    project.write("a.mat.yaml", f"""
        lighting: Unlit
        passes: [forward_base]
        keywords: [nofog, noinstancing, "vertex: cover"]
        properties: {{_T: texture2d}}
        code: |
          struct Corner {{ float4 vertex : POSITION; uint i : SV_VertexID; }};
          struct Input {{ float2 {", ".join(names)}; }};
          void cover(inout Corner v) {{ v.vertex = float4(v.i == 1 ? 3 : -1, v.i == 2 ? 3 : -1, 0, 1); }}
          void surf(Input IN, inout SurfaceOutput o) {{ o.Albedo = {" + ".join(f"IN.{name}.x * {4**i}" for i, name in enumerate(names))}; }}
        """)
    project.build("-t", "glsl450")
    output, computer, same = project.output(), Computer(), np.eye(4, dtype=np.float32)
    for attribute in output.interface["attributes"]:
        if attribute["name"].startswith("texcoord"):
            computer.call("glVertexAttrib1s", attribute["location"], int(attribute["name"][-1]) + 1)
    pixels, _ = computer.draw(output, "forward_base", {"_T_ST": np.float32([1, 1, 0, 0]), "mg_ObjectToWorld": same, "mg_ViewProjection": same}, 1)
    assert pixels[0, 0] == pytest.approx(sum((i + 1) * 4**i for i in range(8)), abs=0.1)


def test_a_layout_can_rename_a_buffer(project):
    project.write("a.compute", KERNEL.format(OUT, "_Out[0] = 5;"))
    project.write("layouts/own.yaml", "format: 1\nextends: default\nnames: {_Out: results}\n")
    project.build("a.compute", "-t", "glsl450,msl", "--bindings", "layouts/own.yaml")
    output = project.output()
    assert "& results [[buffer(9)]]" in output.text(output.material["modules"][0], "msl21")
    assert Computer().dispatch(output, "Run", {"_Out": np.float32([0])})["_Out"] == 5


@pytest.mark.parametrize("declarations, body, target, line, words", [
    ("RWTexture2D<float4> _A;", "_A[uint2(0, 0)] += 1;", "essl310", 2, "essl310 has no images that are both read and written"),
    ("RWTexture2D<float2> _A;", "_A[uint2(0, 0)] = 1;", "essl310", 2, "no images of this format"),
    ("RWTexture2D<uint> _A;", "InterlockedAdd(_A[uint2(0, 0)], 1);", "msl", 2, "msl21 has no atomic operations on images"),
    (OUT, "uint n, s; _Out.GetDimensions(n, s); _Out[0] = n;", "msl", 2, "ask a buffer for its length"),
    (OUT + "TextureCubeArray _A; SamplerState sampler_A;", "_Out[0] = _A.SampleLevel(sampler_A, 1, 0).x;", "essl310", 2, "no cube arrays"),
    ("StructuredBuffer<float> _A;", "_A[0] = 1;", "spirv", 3, "it is read-only"),
    ("RWStructuredBuffer<double> _A;", "_A[0] = 1;", "spirv", 2, "holds a double"),
    ("struct S { row_major float2x2 m; }; RWStructuredBuffer<S> _A;", "_A[0].m = 1;", "spirv", 2, "row_major"),
    ("struct S { Texture2D t; }; StructuredBuffer<S> _A;", "_A[0];", "spirv", 2, "holds a Texture2D"),
    ("RWStructuredBuffer<float> _A[2];", "_A[0][0] = 1;", "spirv", 2, "an array"),
    ("Texture2D _A[2];", "Texture2D t = _A[1];", "spirv", 2, "an array of textures"),
    ("Texture2D _A_1, _A[2];", "_A[1].Load(0);", "spirv", 2, "'_A_1', and that name is taken"),
    ("groupshared float4 all[2049];", "all[0] = 1;", "spirv", 2, "limit of 32768 bytes"),
    ("struct S { int a; uint b; }; RWStructuredBuffer<S> _A;", "InterlockedMin(_A[0].a, 1); InterlockedMax(_A[0].b, 1);", "spirv", 1, "both ints and uints"),
    ("", "discard;", "spirv", 3, "only the fragment stage"),
    ("#pragma kernel Big\n[numthreads(32, 32, 2)] void Big() {}", "", "spirv", 3, "32 by 32 by 2 threads"),
    ("#pragma kernel Bare\nvoid Bare() {}", "", "spirv", 3, "[numthreads(64, 1, 1)]"),
    ("#pragma kernel Odd\n[numthreads(1, 1, 1)] void Odd(float2 uv : TEXCOORD0) {}", "", "spirv", 3, "'uv' is none of them"),
    ("#pragma kernel Runn", "", "spirv", 2, "did you mean 'Run'"),
    ("#pragma kernel", "", "spirv", 2, "needs the name of a function"),
])
def test_a_kernel_is_refused_at_its_line(project, declarations, body, target, line, words):
    project.write("a.compute", KERNEL.format(declarations, body))
    error = project.error("a.compute", "-t", target)
    assert words in error["message"] and error["line"] == line, error


def drawing(vertex="", fragment="", outputs="SV_Target"):
    code = f"float4 vert() : SV_Position {{ {vertex} return 1; }} float4 frag() : {outputs} {{ float4 c = 0; {fragment} return c; }}"
    return f"passes: [{{name: draw, vertex: vert, fragment: frag, code: {json.dumps(code)}}}]\n"


WRITABLE = "properties: {_A: {type: buffer, element: float, writable: true}}\n"
GLSL = "language: glsl\npasses: [{name: run, compute: run, code: '%s void run() { %s }'}]\n"
SIZED = "layout(local_size_x = 1) in; "


@pytest.mark.parametrize("settings, material, words", [
    ("targets: [glsl410]", WRITABLE + drawing(fragment="c = _A[0];"), "uses '_A', and glsl410 has no buffers or images; use the target glsl450"),
    ("targets: [essl300]", "properties: {_A: texture2d_ms}\n" + drawing(fragment="c = _A.Load(0, 0);"), "essl300 has no multisampled textures"),
    ("bindings: sdl3", WRITABLE + drawing(fragment="_A[0] = 1;"), "writable_buffer '_A' in its fragment stage, where the bindings 'sdl3' allow none"),
    ("bindings: webgpu", WRITABLE + drawing(vertex="_A[0] = 1;"), "in its vertex stage"),
    ("", WRITABLE + drawing("_A[0] = 1;", "c = _A[0];"), "in one stage and only reads it in the other"),
    ("targets: [hlsl50]", WRITABLE + drawing(fragment="_A[0] = 1;", outputs="SV_Target4"), "must come after its render targets"),
    ("", "properties: {_A: buffer}\n" + drawing(fragment="c = _A[0];"), "needs a declaration in the code, or an 'element'"),
    ("", drawing(fragment="GroupMemoryBarrier();"), "for the compute stage only"),
    ("globals: {_A: buffer}", drawing(), "needs its 'element'"),
    ("globals: {_A: {type: image2d, format: rgba9}}", drawing(), "did you mean 'rgba8'"),
    ("globals: {_A: {type: buffer, element: {a: texture2d}}}", drawing(), "texture2d"),
    ("globals: {_A: {type: float, writable: true}}", drawing(), "'writable' is for a buffer or an image"),
    ("globals: {_A: {type: texture2d, sampler: point_clamp}}", drawing(), "as in 'nearest_clamp'"),
    ("globals: {_A: {type: shadow2d, sampler: linear_clamp}}", drawing(), "starts with 'compare_'"),
    ("globals: {_A: {type: buffer, element: vec3, writable: true}}", GLSL % (SIZED + "buffer B { vec3 _A[]; };", "_A[0].x = 1.0;"),
     "holds (16 bytes each: vec3 at 0) here, and (12 bytes each: vec3 at 0) elsewhere; with 'layout(scalar)'"),
    ("globals: {_A: {type: buffer, element: float}}", GLSL % (SIZED + "buffer B { float _A[]; };", "_A[0] = 1.0;"), "is read-only in the project"),
    ("", GLSL % (SIZED + "writeonly uniform image2D a;", "imageStore(a, ivec2(0), vec4(0));"), "needs a format"),
    ("", GLSL % ("", ""), "layout(local_size_x = 64) in;"),
    ("", GLSL % ("layout(local_size_x = 64, local_size_y = 64) in;", ""), "64 by 64 by 1 threads"),
    ("", "passes: [{name: run, compute: run, state: {cull: front}, code: ''}]", "draws nothing, so it has no 'state'"),
])
def test_what_cannot_be_bound_is_refused(project, settings, material, words):
    project.write("matgen.yaml", settings + "\n" + "targets: [spirv]\n" * ("targets" not in settings))
    project.write("a.mat.yaml", material)
    assert words in project.error()["message"]
