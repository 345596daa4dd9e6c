"""An engine's own passes: their vertex functions and resources, and the shading interface."""

import re

import numpy as np
import pytest

from support.project import ROOT
from support.studio import X, Y, Studio, assert_close

PASS = "passes: {own: {default: true, source: %s, outputs: [color]}}\n"
SOURCES = {
    "own.hlsl": """
        #include "shared.inc"
        struct Ink { float3 color; float gain; };
        Ink _Ink;
        float _Shrink = 0.5;
        Texture2D _Paper;
        SamplerState sampler_Paper;
        struct Varyings { float2 uv : TEXCOORD0; nointerpolation uint id : ID; };
        void mg_vertex(float2 uv : TEXCOORD0, uint id : OBJECT_ID, out Varyings o) {
            o.uv = uv; o.id = id;
            mg_clip_position.xy *= _Shrink;
        }
        float4 mg_fragment(Varyings i) : SV_Target {
            mg_evaluate_surface();
            return float4(_Ink.color * _Ink.gain * _Paper.Sample(sampler_Paper, i.uv).rgb * mg_surface.Albedo + float3(mg_screen_uv().x, i.uv.y, i.id * SCALE), 1);
        }""",
    "own.glsl": """
        #include "shared.inc"
        struct Ink { vec3 color; float gain; };
        uniform Ink _Ink;
        uniform float _Shrink = 0.5;
        uniform sampler2D _Paper;
        struct Varyings { vec2 uv; uint id; };
        void mg_vertex(vec2 uv, uint id, out Varyings o) { o = Varyings(uv, id); mg_clip_position.xy *= _Shrink; }
        void mg_fragment(Varyings i) {
            mg_evaluate_surface();
            mg_target0 = vec4(_Ink.color * _Ink.gain * texture(_Paper, i.uv).rgb * mg_surface.Albedo + vec3(mg_screen_uv().x, i.uv.y, i.id * SCALE), 1);
        }""",
}


@pytest.mark.parametrize("source", SOURCES)
def test_a_pass_has_a_vertex_function_varyings_attributes_uniforms_and_textures(project, source):
    studio = Studio(project)
    project.write("matgen.yaml", "pass_files: [passes.yaml]\npasses: [own]\ndefines: {SCALE: 2}\n")
    project.write("passes.yaml", PASS % source)
    project.write(source, SOURCES[source])
    project.write("shared.inc", "uniform float _Grey;\nfloat grey() { return _Grey; }\n")  # the pass does not call it
    for language, vector in ("hlsl", "float"), ("glsl", "vec"):
        studio.material(language, f"o.Albedo = {vector}3(IN.uv_A.x, 1, 1) * grey();", inputs=f"{vector}2 uv_A;", code='#include "shared.inc"',
                        language=language, properties={"_Grey": {"type": "float", "default": 0.5}, "_A": "texture2d"})
    values = {"_Ink_color": [1, 2, 3], "_Ink_gain": 2, "_Paper": [3, 1, 1, 1], "id": 5}
    inside = np.maximum(abs(X), abs(Y)) < 0.5
    for picture in studio.draw("hlsl", "glsl", draw=["own"], values=values):
        assert_close(picture, np.dstack([3 * (X + 0.5) + (X + 1) / 2, 2 + Y + 0.5, 13 + 0 * X]) * inside[..., None])


@pytest.mark.parametrize("code, line, id", [
    ("void mg_vertex() {}", 1, "missing-function"),
    ("\nfloat4 mg_fragment() : SV_Target1 { return 1; }", 2, "signature"),
    ("void mg_fragment() {\nmg_target0 = mg_previous_clip_position; }", 2, "compile"),
    ("#ifdef MG_SURFACE\nfloat _Late;\n#endif\nvoid mg_fragment() { mg_target0 = _Late; }", 2, "uniform"),
])
def test_a_fault_in_a_pass_file_is_an_error_at_its_line(project, code, line, id):
    project.write("matgen.yaml", "pass_files: [passes.yaml]\npasses: [own]\ntargets: [spirv]\n")
    project.write("passes.yaml", PASS % "own.hlsl")
    project.write("own.hlsl", code.encode())
    Studio(project).material("a")
    error = project.error("-j1")
    assert (error["file"], error["line"], error["id"]) == ("own.hlsl", line, id)


def test_a_directive_that_tests_a_keyword_in_a_pass_file_gets_a_warning(project):
    project.write("matgen.yaml", "pass_files: [passes.yaml]\npasses: [own]\ntargets: [spirv]\n")
    project.write("passes.yaml", PASS % "own.hlsl")
    project.write("own.hlsl", "void mg_fragment() {\n#ifdef FOG_EXP\nmg_target0 = 1;\n#endif\n}\n")
    Studio(project).material("a")
    (warning,) = project.build("-j1")["diagnostics"]
    assert warning["file"] == "own.hlsl" and "test FOG_EXP with 'if'" in warning["message"]


def test_a_pass_has_samplers_and_a_glsl_buffer_of_its_own(project):
    project.write("matgen.yaml", "pass_files: [passes.yaml]\npasses: [own, other]\ntargets: [spirv]\nbindings: webgpu\n")
    project.write("passes.yaml", "passes: {own: {source: own.hlsl, outputs: [id]}, other: {source: other.glsl, outputs: [color]}}")
    project.write("own.hlsl", "Texture2D _Ramp; SamplerState my_point_clamp;\nuint mg_fragment() : SV_Target { return _Ramp.Sample(my_point_clamp, 0.5).r; }")
    project.write("other.glsl", "readonly buffer Colors { vec4 colors[]; };\nvoid mg_fragment() { mg_target0 = colors[3]; }")
    Studio(project).material("a")
    assert project.build("-j1")["diagnostics"] == []
    bound = {(each["kind"], each["name"], each.get("sampler")) for each in project.output().material["bindings"]}
    assert {("sampler", "my_point_clamp", "nearest_clamp"), ("buffer", "colors", None)} <= bound


def test_the_built_in_passes_use_only_the_documented_interface():
    documented = (ROOT / "docs/passes.md").read_text().split("## An engine's code")[1] + (ROOT / "interface/interface.yaml").read_text()
    known = set(re.findall(r"\w+", documented)) | {f"mg_target{i}" for i in range(8)}
    sources = [path for path in ROOT.glob("generator/shaders/passes/*.hlsl") if path.stem != "probe"]
    assert len(sources) >= 10
    for path in sources:
        text = path.read_text()
        own = set(re.findall(r"^\w+ (\w+)", text, re.M))
        assert set(re.findall(r"\bmg_\w+|\bMG_\w+|\bUnity\w+", text, re.I)) - {"UNITY_HDR_ON"} <= known | own, path.name


def test_the_manuals_pass_and_vertex_function_build(project):
    def block(page, language, start):
        return re.search(rf"```{language}\n({re.escape(start)}.*?)```", (ROOT / "docs" / page).read_text(), re.S)[1]

    project.write("matgen.yaml", block("vertices.md", "yaml", "features") + "pass_files: [passes/normals.yaml]\n")
    project.write("engine/decode.hlsl", block("vertices.md", "hlsl", ""))
    project.write("passes/normals.yaml", block("passes.md", "yaml", "# passes/normals"))
    project.write("passes/normals.hlsl", block("passes.md", "hlsl", "// passes/normals"))
    Studio(project).material("a")
    result = project.build("--pass", "normals", "-t", "spirv", "-j1")
    assert result["diagnostics"] == [] and result["variants"] == 16
