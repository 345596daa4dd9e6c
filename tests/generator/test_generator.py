"""The generator: the preprocessor, uniforms, names shared with the library, hand-written passes."""

import json
import os
import subprocess

import pytest

from support import gl
from support.project import FEW, MATGEN, Project, find_modules
from support.shader_values import as_float4, draw, evaluate

HEADER = f"lighting: Unlit\nkeywords: [{', '.join(FEW.split())}%s]\nsource: %s.cginc\n"
SURF = "struct Input { float3 worldPos; };\nvoid surf(Input IN, inout SurfaceOutput o) { %s }\n"
ONE_PASS = ("--pass", "forward_base", "-t", "glsl")


def write_material(project, name, code, keywords="", extra=""):
    project.write(f"{name}.mat.yaml", HEADER % (keywords and ", " + keywords, name) + extra)
    project.write(f"{name}.cginc", code.encode())


def members(output):
    """The material's uniforms and textures by name."""
    uniforms = [member for block in output.material["blocks"] for member in block["members"]]
    return {entry["name"]: entry for entry in uniforms + output.material["textures"]}


PREPROCESSED = """
#define TWICE(x) ((x) * 2)
#define JOIN(a, b) a##b
#define LATER TWICE
#define SUM(first, ...) (first + float2(__VA_ARGS__).y)
#define LONG(a) a + \\
    10
static const float itself = 3;
#define itself (itself + 1)
#define LEVEL 3
#if LEVEL * 2 > 5 && !defined(ABSENT) && ABSENT == 0
#  define CHOSEN 1
#elif 1 / 0
#  error not reached
#else
#  include "absent.cginc"
#endif
#undef LEVEL
#ifndef LEVEL
#  define LEVEL 7
#endif
#include "once.cginc"
#include "once.cginc"
#if UNITY_VERSION >= 560 && SHADER_TARGET >= 30 && !defined(SHADER_API_D3D11)
#  define MODERN 1
#endif

// The user's names, which the library has too.
float Luminance(float3 c) { return 42; }
float3 UnpackNormal(float x) { return x; }
float Pow4(float x) { return -1; }
#define UNITY_TWO_PI 6
static const float UNITY_HALF_PI = 1.5;
float4 SHADOW_ATTENUATION(float x) { return x + 1; }
float GGXTerm = 5;
float4 _Time;
struct UnityIndirect { float mine; };
"""

CASES = {
    "TWICE(TWICE(1 + 1))": 8,
    "float JOIN(my, 2) = JOIN(1, 5); return my2;": 15,
    "LATER(4)": 8,
    "SUM(1, 2, 3)": 4,
    "LONG(1)": 11,
    "itself": 4,
    "float4(CHOSEN, LEVEL, included(), MODERN)": (1, 7, 9, 1),
    "Luminance(1)": 42,
    "LinearRgbToLuminance(1)": 1,
    "float4(UnpackNormal(2).x, UnpackNormal(float4(0.5, 0.5, 1, 1)).z, 0, 0)": (2, 1, 0, 0),
    "float4(Pow4(2.0), FresnelLerpFast(0, 1, 0.5))": (-1, 0.0625, 0.0625, 0.0625),
    "float4(UNITY_TWO_PI, UNITY_HALF_PI, SHADOW_ATTENUATION(1).x, GGXTerm)": (6, 1.5, 2, 5),
    "_Time.y": 3,
    "_SinTime": (1, 2, 3, 4),
    "UnityIndirect u; u.mine = 2; return u.mine;": 2,
}


@pytest.fixture(scope="module")
def values(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("names"))
    project.write("once.cginc", b"\xef\xbb\xbf#pragma once\r\n// \xff\xfe\r\nfloat included() { return 9; }")
    properties = {"_SinTime": {"type": "vec4", "default": [1, 2, 3, 4]}}
    return evaluate(project, list(CASES), PREPROCESSED, properties, {"time": 3})


@pytest.mark.parametrize("case", CASES)
def test_macros_expand_as_in_c_and_the_users_names_win(values, case):
    assert values[case] == pytest.approx(as_float4(CASES[case]), rel=1e-4)


# The diagnostic must point at what follows the '@'.
FAULTS = {
    "unknown_name": ("error", "compile", "float f() {\n  return 1 + @missing % 2;\n}\n" + SURF % "o.Albedo = f();"),
    "in_macro": ("error", "compile", "#define BAD (missing + 1)\n" + SURF % "o.Albedo = @BAD;"),
    "in_argument": ("error", "compile", "#define ID(x) (x)\n" + SURF % "o.Albedo = ID(1 + @missing);"),
    "unknown_type": ("error", "compile", "float f(float a, @Thing b) { return a; }\n" + SURF % "o.Albedo = f(1, 2);"),
    "stray": ("error", "syntax", "/* é */ float a = @$;\n" + SURF % ""),
    "open_comment": ("error", "syntax", SURF % "" + "@/* never ends"),
    "open_brace": ("error", "syntax", "void f() @{ if (true) {\n" + SURF % ""),
    "open_if": ("error", "preprocessor", "#@if 1\n" + SURF % ""),
    "lone_else": ("error", "preprocessor", "#@else\n" + SURF % ""),
    "error": ("error", "preprocessor", "#@error stop\n" + SURF % ""),
    "arguments": ("error", "preprocessor", "#define F(a, b) a\n" + SURF % "o.Albedo = @F(1);"),
    "no_include": ("error", "include", '#include @"absent.cginc"\n' + SURF % ""),
    "terrain": ("error", "unsupported", '#include @"TerrainEngine.cginc"\n' + SURF % ""),
    "cycle": ("error", "cycle", '#include @"cycle.cginc"\n' + SURF % ""),
    "buffer": ("error", "unsupported", "StructuredBuffer<float> @_Data;\n" + SURF % "o.Albedo = _Data[0];"),
    "matrix_vector": ("error", "matrix-operator", SURF % "o.Albedo = unity_ObjectToWorld @* IN.worldPos.xyzz;"),
    "double": ("warning", "precision", SURF % "@double d = IN.worldPos.x; o.Albedo = d;"),
    "inline_sampler": ("warning", "sampler", "Texture2D _A; SamplerState sampler_point_clamp;\n" + SURF % "o.Albedo = _A.Sample(@sampler_point_clamp, IN.worldPos);"),
    "shared_sampler": ("warning", "sampler", "UNITY_DECLARE_TEX2D(_A); UNITY_DECLARE_TEX2D_NOSAMPLER(_B);\n" + SURF % "o.Albedo = @UNITY_SAMPLE_TEX2D_SAMPLER(_B, _A, 0);"),
    "passed_sampler": ("warning", "sampler", "Texture2D _A; SamplerState other;\nfloat4 f(Texture2D t, SamplerState s) { return t.Sample(s, 0); }\n" + SURF % "o.Albedo = f(_A, @other);"),
    "pragma": ("warning", "pragma", "#pragma @multi_compile A B\n" + SURF % ""),
}


@pytest.fixture(scope="module")
def diagnostics(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("faults"))
    for name, (_, _, code) in FAULTS.items():
        write_material(project, name, code.replace("@", ""))
    return project.build(*ONE_PASS, status=1)["diagnostics"]


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_is_reported_once_at_its_line_and_column(diagnostics, name):
    severity, identifier, code = FAULTS[name]
    before = code[: code.index("@")].split("\n")
    found = [(d["severity"], d["id"], d["line"], d["column"]) for d in diagnostics if os.path.basename(d["file"]) == f"{name}.cginc" and d["id"] != "origin"]
    assert found == [(severity, identifier, len(before), len(before[-1]) + 1)]


def test_runaway_code_meets_a_limit_in_bounded_memory(project):
    doubling = "#define A0 1 +\n" + "".join(f"#define A{i + 1} A{i} A{i}\n" for i in range(60))
    bombs = {
        "doubling": doubling + SURF % "o.Albedo = A60 1;",
        "arguments": "#define D(x) x x\n" + SURF % ("D(" * 60 + ";" + ")" * 60),
        "pasting": "#define P(x) x##x\n#define Q(x) P(x)\n" + SURF % ("Q(" * 60 + "a" + ")" * 60),
        "chain": "".join(f"#define C{i} C{i + 1}\n" for i in range(500)) + SURF % "o.Albedo = C0;",
        "brackets": SURF % ("o.Albedo = " + "(" * 5000 + "1" + ")" * 5000 + ";"),
        "assignments": SURF % ("float a; " + "a = " * 5000 + "1;"),
        "remainders": SURF % ("o.Albedo = IN.worldPos" + " % 2" * 20000 + ";"),
        "deep": '#include "deep0.h"\n',
        "wide": '#include "wide0.h"\n',
    }
    for i in range(100):
        project.write(f"deep{i}.h", f'#include "deep{i + 1}.h"\n')
    for i in range(30):
        project.write(f"wide{i}.h", f'#include "wide{i + 1}.h"\n' * 2 * (i < 29) + "\n")
    for name, code in bombs.items():
        write_material(project, name, code)
        process = subprocess.Popen([MATGEN, "check", f"{name}.mat.yaml", *ONE_PASS, "--json"], cwd=project.folder,
                                   env=project.environment(), stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        with process:
            report = json.load(process.stdout)
            peak_kib = os.wait4(process.pid, 0)[2].ru_maxrss
        assert {d["id"] for d in report["diagnostics"]} - {"origin"} == {"limit"}, name
        assert peak_kib < 1 << 20, name


def test_uniforms_that_are_no_property_are_laid_out_over_all_keywords(project):
    write_material(project, "union", """
        float _Always, _Other = 3;
        CBUFFER_START(Mine)
            half3 _InBlock;
        CBUFFER_END
        float4 _Detail_TexelSize;
        #if defined(WET) && defined(COLD)
            float4 _Ice[3];
            sampler2D _Frost;
        #elif defined(WET)
            float2 _Rain;
        #endif
    """ + SURF % "o.Albedo = _Always + _InBlock;", "shader_feature: WET, shader_feature: COLD")
    project.build(*ONE_PASS, "--skip", "WET")
    found = members(project.output())
    assert {"_Always", "_Other", "_InBlock", "_Ice", "_Frost", "_Rain"} <= set(found)
    assert (found["_Other"]["default"], found["_Detail_TexelSize"]["default"], found["_Ice"]["count"]) == (3, [1, 1, 1, 1], 3)


def test_textures_work_as_objects_and_as_parameters(project):
    declarations = """
        Texture2D<float4> _Red; SamplerState sampler_Red;
        texture2D<float> _Level; SamplerState sampler_Level;
        sampler2D_float _Green;
        uint2 size;
        float4 through(sampler2D t) { sampler2D copy = t; return tex2Dlod(copy, 0.5); }
        float4 paired(UNITY_ARGS_TEX2D(t)) { return UNITY_SAMPLE_TEX2D(t, 0.5); }
    """
    red, green = (0.75, 0, 0, 1), (0, 0.5, 0, 1)
    cases = {
        "_Red.Sample(sampler_Red, float3(0.5, 0.5, 0))": red,
        "_Red[uint2(0, 0)] + _Red.Load(int3(1, 0, 0))": (1.5, 0, 0, 2),
        "_Red.GetDimensions(size.x, size.y); return size.xyxy;": (2, 1, 2, 1),
        "-_Level.Sample(sampler_Level, 0) % 0.25": -0.125,
        "through(_Green)": green,
        "paired(UNITY_PASS_TEX2D(_Red))": red,
    }
    scene = {"values": {"_Red": {"pixels": [[red, red]]}, "_Green": green, "_Level": [0.625, 0, 0, 1]}}
    found = evaluate(project, list(cases), declarations, scene=scene)
    assert found == {case: pytest.approx(as_float4(value)) for case, value in cases.items()}
    assert project.json("check", "drawn.mat.yaml", *ONE_PASS)["diagnostics"] == []


def test_when_slots_are_short_textures_of_unused_functions_get_none(project):
    header = "".join(f"sampler2D _T{i}; float4 read{i}() {{ return tex2D(_T{i}, 0); }}\n" for i in range(10))
    project.write("many.shader", """
        Shader "Many" { SubShader {
            CGPROGRAM
            #pragma surface surf Lambert %s
            %s
            ENDCG
        } }
    """ % (FEW, header + SURF % "o.Albedo = read9();"))
    project.build("many.shader", *ONE_PASS)
    assert [name for name in members(project.output()) if name.startswith("_T")] == ["_T9"]


HAND_WRITTEN = {
    "hlsl": """
        struct Out { float4 at : SV_POSITION; float2 uv : TEXCOORD3; nointerpolation int id : TEXCOORD1; float2x2 m : TEXCOORD4; };
        Out vs(float2 uv : TEXCOORD0, float3 position : POSITION) {
            Out o = {UnityObjectToClipPos(position), uv, 3, float2x2(1, 2, 3, 4)};
            return o;
        }
        void main(int id : texcoord1, float2 row : TEXCOORD5, float2 uv : TEXCOORD3, float side : VFACE, out float4 color : SV_Target) {
            color = float4(uv * _Gain, (id + row.y) * side, 1);
        }
    """,
    "glsl": """
        struct Out { vec4 position; vec2 uv; int id; };
        Out vs(vec2 uv, vec3 position) { return Out(UnityObjectToClipPos(position), uv, 7); }
        vec4 main(Out given) { return vec4(given.uv * _Gain, given.id, 1.0); }
    """,
}


@pytest.mark.parametrize("language", HAND_WRITTEN)
def test_a_hand_written_pass_gets_its_attributes_and_varyings(project, language):
    own = {"name": "own", "vertex": "vs", "fragment": "main", "language": language, "code": HAND_WRITTEN[language]}
    rows, _ = draw(project, {"properties": {"_Gain": {"type": "float", "default": 4}}, "passes": [own]}, {"size": 2})
    assert [pixel for row in rows for pixel in row] == [pytest.approx((x, y, 7)) for y in (1, 3) for x in (1, 3)]
    project.build("drawn.mat.yaml", "-t", "essl,hlsl,msl")
    output = project.output()
    assert gl.link_all(output, "essl300") == 1
    # The world position that AutoLight's macros would need is not computed.
    assert "mg_InverseView *" not in output.text(find_modules(output.material, "own")[0], "essl300")
