"""Errors in HLSL: all that are independent, in one run, in the user's words and at the user's place."""

import json
import re

import pytest

from support.shader_values import read_picture

# Each '@' stands before the token at fault, and the comment on its line is the message.
CODE = """\
struct Light { float3 colour; float range; };
static const float SCALE = 2;
float3 tint(float3 base, float amount) { return base * amount; }
void fill(out float4 all) { all = 1; }
float loop(float x) { return @loop(x); } // 'loop' leads back to itself, and a shader cannot recurse
float4 vert(float4 p : POSITION) : SV_Position {
    return p * @SCALEE; // unknown name 'SCALEE'; did you mean 'SCALE'?
}
float4 frag(half2 uv : TEXCOORD0) : SV_Target {
    Light light = (Light)0;
    float a = light.@color.x; // 'Light' has no member 'color'; did you mean 'colour'?
    float b = uv.@z; // a half2 has no '.z'
    float3 c = @uv; // a half2 does not convert to a float3
    c = @tint(c); // 'tint' takes (float3, float), not (float3)
    c = @tnit(c, 1) + a * b; // unknown function 'tnit'; did you mean 'tint'?
    @flaot3 d = c; // unknown type 'flaot3'; did you mean 'float3'?
    c = d.xyz + (1 + @); // expected a value before ')'
    SCALE @= 3; // this cannot be assigned to: it is a constant
    fill(c.@xxyz); // this cannot be assigned to: its swizzle names a component twice
    int2 e = 1 @<< uv; // '<<' does not apply to an int and a half2
    if (c @> 0) a = 1; // a condition is one value, not a bool3; use any() or all()
    float f[2] = {1, 2};
    a = f[@2]; // the index 2 is outside a float[2]
    a = @lerp(a, b); // 'lerp' does not take (float, float)
    a = @EvaluateAttributeAtCentroid(a); // 'EvaluateAttributeAtCentroid' is not supported: declare the input 'centroid'
    a = loop(a) + @1 // expected ';' after '1'
    @break; // this 'break' is in no loop
    return @float4(c); // this gives 3 components, and a float4 has 4
}
"""
STAGES = "float4 vert(float4 p : POSITION) : SV_Position { return p; }\nfloat4 frag(float4 p : SV_Position) : SV_Target {\n%s\n}\n"


def check(project, code, status=1):
    project.write("a.hlsl", code.encode())
    project.write("a.mat.yaml", json.dumps({"passes": [{"name": "only", "vertex": "vert", "fragment": "frag"}], "source": "a.hlsl"}))
    return project.json("check", "-t", "glsl", status=status)["diagnostics"]


def test_one_run_reports_each_independent_error_and_no_other(project):
    expected = [(number, line.index("@") + 1, line.split("// ")[1]) for number, line in enumerate(CODE.splitlines(), 1) if "@" in line]
    assert sorted((d["line"], d["column"], d["message"]) for d in check(project, CODE.replace("@", ""))) == expected


def test_an_error_names_the_macros_and_includes_that_led_to_it(project):
    project.write("inner.hlsl", "#define INNER(v) v.missing\n#define OUTER(v) INNER(v) * 2\nfloat f(float3 v) { return OUTER(v); }\n")
    first, *notes = check(project, '#include "inner.hlsl"\n' + STAGES % "return f(p);")
    assert (first["message"], first["file"], first["line"]) == ("a float3 has no '.missing'", "inner.hlsl", 3)
    assert [(note["id"], note["file"], note["line"]) for note in notes] == [("origin", "inner.hlsl", 1), ("origin", "inner.hlsl", 2), ("origin", "a.hlsl", 1)]


def test_an_error_inside_one_of_unitys_macros_is_at_the_users_line(project):
    (error,) = [d for d in check(project, STAGES % "float3 flat = 0;\nreturn TRANSFORM_TEX(flat, _Absent).xyxy;") if d["severity"] == "error"]
    assert (error["file"], error["line"]) == ("a.hlsl", 4) and "'_Absent_ST'" in error["message"] and not re.search("mg_|vec[234]", error["message"])


def test_the_glsl_compilers_warnings_are_not_passed_on(project):
    """GLSL reserves names with two underscores."""
    assert check(project, "float __dirty;\n" + STAGES % "float a__b = p.x; return a__b + __dirty;", status=0) == []


def test_mediump_in_glsl_earns_no_warning(project):
    project.write("a.mat.yaml", "language: glsl\nlighting: Lambert\npasses: [meta]\ncode: 'struct Input { vec2 x; }; void surf(Input i, inout SurfaceOutput o) { mediump float c = 1.0; o.Alpha = c; }'\n")
    assert project.build("-t", "spirv", "--precision", "half")["diagnostics"] == []


def test_a_function_of_a_stage_that_is_not_built_may_stay(project):
    geometry = "[maxvertexcount(1)] void spread(point float4 p[1] : SV_Position, inout PointStream<float4> to) { to.Append(p[0]); }\n"
    assert check(project, geometry + STAGES % "return p;", status=0) == []


def test_a_uniform_of_a_pass_file_is_laid_out_and_read(project):
    project.write("matgen.yaml", "pass_files: [glow.yaml]\npasses: [glow]")
    project.write("glow.yaml", "format: 1\npasses: {glow: {source: glow.hlsl, default: true, outputs: [color]}}")
    project.write("glow.hlsl", "float4 _Glow;\nvoid mg_fragment() { mg_target0 = _Glow; }")
    project.write("a.mat.yaml", "code: 'struct Input { float2 uv_A; }; void surf(Input i, inout SurfaceOutputStandard o) {}'")
    project.write("scene.yaml", "{preset: empty, mesh: quad, size: 1, draw: [glow], buffer: gbuffer0, values: {_Glow: [1, 2, 3, 4]}}")
    project.run("preview", "--scene", "scene.yaml", "-o", "a.pfm")
    assert read_picture(project.folder / "a.pfm") == [[(1, 2, 3)]]


@pytest.mark.parametrize("opening, closing", [("(", ")"), ("{", "}"), ("if (p.x) ", ""), ("-", ""), ("(float)", ""), ("abs(", ")"), ("p.x ? 1 : ", "")])
def test_nesting_builds_within_the_limit_and_is_one_error_past_it(project, opening, closing):
    def nested(depth):
        form = "%sp.y = 1;%s return p;" if opening in ("{", "if (p.x) ") else "return %sp.y%s;"
        return STAGES % (form % ((opening + " ") * depth, closing * depth))

    assert check(project, nested(250), status=0) == []
    assert [(d["id"], d["message"]) for d in check(project, nested(20000))] == [("limit", "this nests past the limit of 256 levels")]


def test_code_whose_tree_would_be_huge_is_refused_before_it_is_parsed(project):
    found = check(project, STAGES % ("{}" * 300_000))
    assert [(d["id"], d["message"]) for d in found] == [("limit", "the HLSL passes the limit of 600000 tokens")]
