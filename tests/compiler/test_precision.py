"""`precision: half`: what gets 16 bits, what keeps 32, and how each target says so."""

import json
import re
import subprocess

import numpy as np
import pytest

from support import gl, rim, tiny
from support.project import BUILD, Project
from support.studio import Studio

TARGETS = "essl,glsl,hlsl,msl,spirv"
HALF, FULL = True, False

# Each case has one operation with the number K, and says what precision that has. `x` is a float and
# `h` a half; `result` is a float4.
HLSL = {
    "result += h * K;": HALF,
    "fixed f = x; result += f + K;": HALF,
    "min16float m = x; result += m / K;": HALF,
    "result += (half)x * K;": HALF,
    "result.xy += half2(x, 1) * K;": HALF,
    "result += _Half * K;": HALF,
    "result += _Halves[1] * K;": HALF,
    "Pair p = {x, x}; result += p.narrow * K;": HALF,
    "result += narrowed(x) * K;": HALF,
    "half4 c = tex2D(_Tex, i.uv) * h * K.0f; result += c;": HALF,
    "result += texCUBE(_Cube, half3(h, 1, h * K));": HALF,
    "result += x * K;": FULL,
    "result += (float)h * K;": FULL,
    "half c = (float)h * K; result += c;": FULL,
    "float wide = h; result += wide + K;": FULL,
    "Pair p = {h, h}; result += p.wide * K;": FULL,
    "result += h * K.0f;": FULL,
    "result += tex2D(_Tex, i.uv) * h * K;": FULL,
    "half near = x - K; result += near + 0.5;": FULL,  # an optimiser would merge the two
    "half product = x * K; result += product + h;": FULL,
    "half same = h * K; result += same + (float)h * K;": {HALF, FULL},
    "precise half exact = h * K; result += exact;": FULL,
    "result += clamp(h, 1e-7, K);": FULL,
    "result += clamp(h, K, 1e5);": FULL,
    "half2 uv = h * K; result += tex2D(_Tex, uv);": FULL,
    "result += _Shadow.SampleCmp(sampler_Shadow, i.uv, h * K);": FULL,
    "depth = h * K;": FULL,
}
VERTEX = {
    "o.tint = h * K;": HALF,
    "o.position.x += h * K;": FULL,
    "o.uv = h * K;": FULL,
    "o.widened = h * K;": FULL,
}
HLSL_FRAME = """
struct Link {{ half4 position : SV_Position; half2 uv : TEXCOORD0; half4 tint : COLOR; half widened : TEXCOORD1; }};
struct Pair {{ half narrow; float wide; }};
sampler2D _Tex; samplerCUBE _Cube; Texture2D _Shadow; SamplerComparisonState sampler_Shadow;
float _Float; half _Half, _Halves[2];
half narrowed(float x) {{ return x; }}
Link vert(float4 p : POSITION) {{ Link o; o.position = p; half h = p.z; {vertex} return o; }}
float4 frag(Link i, out half depth : SV_Depth) : SV_Target {{
    float x = _Float; half h = sin(x);
    float4 result = i.tint * h + i.widened * x;
    {fragment}
    return result;
}}"""
GLSL = {
    "mediump float m = x; result += m * K.0;": HALF,
    "lowp vec2 v = vec2(x); result.xy += v + K.0;": HALF,
    "result += _Medium * K.0;": HALF,
    "result += by_default(x, K.0);": HALF,
    "result += _Defaulted * K.0;": HALF,
    "result += x * K.0;": FULL,
    "result += _Float * K.0;": FULL,
    "mediump float m = x; result += texture(_Tex, vec2(m * K.0));": FULL,
}
GLSL_FRAME = """
uniform float _Float; uniform mediump float _Medium; uniform mediump sampler2D _Tex;
struct Link {{ vec4 position; }};
precision mediump float;
uniform float _Defaulted;
float by_default(float a, float b) {{ return a * b; }}
Link vert(highp vec4 vertex) {{ return Link(vertex); }}
highp vec4 frag(Link link) {{ highp float x = sin(_Float); highp vec4 result = vec4(0.0); {fragment} return result; }}"""
FIRST_NUMBER = 101


def numbered(cases):
    return "\n".join("{ %s }" % case.replace("K", str(FIRST_NUMBER + i)) for i, case in enumerate(cases))


def precisions(binary, cases):
    """Whether each case's operation is relaxed; a set where there are several."""
    text = rim.disassemble(binary)
    relaxed, found = set(re.findall(r"OpDecorate (%\w+) RelaxedPrecision", text)), {}
    for number, case in enumerate(cases, FIRST_NUMBER):
        holders = {f"%float_{number}", f"%float_n{number}"}
        lines = [(line.split()[0], line.split()[2], set(line.split()[3:])) for line in text.split("\n") if " = " in line]
        holders |= {result for result, op, operands in lines if op == "OpConstantComposite" and operands & holders}
        marks = {result in relaxed for result, op, operands in lines if operands & holders and not op.startswith("OpConstant")}
        found[case] = marks.pop() if len(marks) == 1 else marks
    return found


@pytest.fixture(scope="module")
def cases(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("cases"))
    codes = {"hlsl": HLSL_FRAME.format(vertex=numbered(VERTEX), fragment=numbered(HLSL)), "glsl": GLSL_FRAME.format(fragment=numbered(GLSL))}
    for language, code in codes.items():
        project.write(f"{language}.mat.yaml", json.dumps({"language": language, "passes": [{"name": "p", "vertex": "vert", "fragment": "frag"}], "code": code}))
    (warning,) = project.build("-t", "spirv,essl", "--precision", "half", "-j1")["diagnostics"]
    assert "has no 'precise'" in warning["message"]
    return project


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("rim"))
    return project, rim.build(project, "full", TARGETS), rim.build(project, "half", TARGETS, "--precision", "half")


@pytest.mark.parametrize("language, stage, table", [("hlsl", "fragment", HLSL), ("hlsl", "vertex", VERTEX), ("glsl", "fragment", GLSL)])
def test_each_operation_has_the_precision_of_its_types_unless_it_needs_more(cases, language, stage, table):
    output = cases.output()
    (module,) = [each for each in output.materials[language]["modules"] if each["stage"] == stage]
    rim.validate(rim.binary(output, module))
    assert precisions(rim.binary(output, module), table) == table


def test_only_a_varying_that_is_read_into_halves_is_mediump(cases):
    output = cases.output()
    for module in output.materials["hlsl"]["modules"]:
        declared = re.findall(r"^(?:in|out) (.*) mg_varying\d", output.text(module, "essl300"), re.M)
        assert declared == ["vec2", "mediump vec4", "float"]
    assert gl.link_all(output, "essl300") == 2


def test_without_the_setting_mediump_means_nothing(cases):
    assert "mediump" not in cases.run("show", "glsl.mat.yaml", "--pass", "p", "-t", "essl").stdout


@pytest.mark.parametrize("target, word", [("essl300", "mediump vec"), ("hlsl50", "min16float3"), ("msl21", "half3")])
def test_each_target_has_its_own_word(built, target, word):
    _, (full, full_modules), (half, half_modules) = built
    assert word in half.text(half_modules["fragment"], target)
    assert not re.search(r"mediump|min16|\bhalf", full.text(full_modules["fragment"], target))


def test_blocks_textures_and_the_stages_interface_do_not_change(built):
    _, (full, full_modules), (half, half_modules) = built
    assert half.interface == full.interface
    assert all(half.material[key] == full.material[key] for key in ("blocks", "textures", "layout_hash"))
    declarations = r"^(?:struct|cbuffer|layout\(std140\)) .*\n\{[^}]*\}|^uniform .*;"
    for stage in ("vertex", "fragment"):
        for target in ("essl300", "hlsl50", "msl21"):
            wanted = re.findall(declarations, full.text(full_modules[stage], target), re.M)
            assert wanted and sorted(re.findall(declarations, half.text(half_modules[stage], target), re.M)) == sorted(wanted)


def test_the_16_bit_module_behind_msl_and_hlsl_is_valid(built, cases):
    for output in built[2][0], cases.output():
        for path in output.folder.glob("shaders/*.frag.spv"):
            narrowed = subprocess.check_output([BUILD / "tests/narrow", path])
            rim.validate(narrowed)
            assert "OpTypeFloat 16" in rim.disassemble(narrowed)


def test_a_constant_becomes_the_nearest_half(project):
    numbers = np.float32([0.1, -1 / 3, 2049, 2051, 65503, 6.2e-5, 0.99999])
    body = "half h = IN.uv_MainTex.x;" + "".join(f"h = sin(h) * {number:.9e};" for number in numbers) + "o.Albedo = h;"
    project.write("a.mat.yaml", tiny.material(body))
    text = project.run("show", "a.mat.yaml", "--pass", "forward_base", "-t", "msl", "--precision", "half").stdout
    assert [float(each) for each in re.findall(r"\* half\(([-\d.e]+)\)", text)] == numbers.astype(np.float16).tolist()


@pytest.mark.unsanitized
def test_mesas_opengl_es_draws_nearly_the_same_picture(built):
    """A half has 11 bits, so a few dozen roundings stay within 1%."""
    studio = Studio(built[0])
    (full,), (half,) = (studio.draw("Rim", flags=["rim.shader", "-t", "essl", "--precision", each], **rim.SCENE) for each in ("full", "half"))
    assert len(np.unique(full[..., 0])) > 200
    np.testing.assert_allclose(half, full, rtol=0.01, atol=1e-3)


def test_a_profile_sets_it_a_flag_overrides_that_and_the_cache_tells_them_apart(project):
    project.write("a.mat.yaml", tiny.material("o.Albedo = (half)IN.uv_MainTex.x * 3;"))
    project.write("matgen.yaml", "targets: [msl]\nprofiles: {phone: {precision: half}}")
    for flags, wanted in [([], False), (["--profile", "phone"], True), (["--profile", "phone", "--precision", "full"], False)]:
        project.build("-o", "out", "-j1", *flags)
        assert any(b"half(" in text for text in tiny.output(project, "out").values()) == wanted
    assert "did you mean 'half'" in project.run("build", "--precision", "halve", status=2).stderr


def test_a_users_function_hides_the_librarys_whatever_their_precision(project):
    own = "float3 FresnelTerm(float3 f0, float cosine) { return 0.625; }"
    project.write("a.mat.yaml", tiny.material("half3 f0 = IN.uv_MainTex.x; o.Albedo = FresnelTerm(f0, f0.x);", own))
    assert "0.625" in project.run("show", "a.mat.yaml", "--pass", "forward_base", "-t", "glsl").stdout
