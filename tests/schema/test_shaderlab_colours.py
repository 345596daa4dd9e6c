"""ShaderLab's colours are sRGB, and reach the shader linear."""

import json

import pytest

from support.shader_values import SURFACE, evaluate, read_picture
from support.shaderlab import shader


def linear(srgb):
    return ((srgb + 0.055) / 1.055) ** 2.4


HALF = linear(0.5)
# A property, how the code reads it, and the value.
CASES = [
    ('_A ("", Color) = (0.5, 0.5, 0.5, 0.5)', "_A", (HALF, HALF, HALF, 0.5)),
    ('_B ("", Color) = (0.02, 1, 2)', "_B", (0.02 / 12.92, 1, 2**2.2, 1)),
    ('[HDR] _C ("", Color) = (0.5, 2, 0, 0.5)', "_C", (0.5, 2, 0, 0.5)),
    ('[HDR] [Gamma] _D ("", Color) = (0.5, 2, 0, 0.5)', "_D", (HALF, 2**2.2, 0, 0.5)),
    ('_E ("", Vector) = (0.5, 0.5, 0.5, 0.5)', "_E", (0.5,) * 4),
    ('[Gamma] _F ("", Vector) = (0.5, 0.25, 0, 0.5)', "_F", (HALF, linear(0.25), 0, 0.5)),
    ('_G ("", Float) = 0.5', "_G", (0.5,) * 4),
    ('[gamma] _H ("", Range(0.25, 1)) = 0.5', "_H", (HALF,) * 4),
    ('_I ("", 2D) = "gray" {}', "tex2D(_I, float2(0, 0)) * unity_ColorSpaceDouble", (*[HALF * 2**2.2] * 3, 1)),
    ('_J ("", 2D) = "Grey" {}', "tex2D(_J, float2(0, 0))", (HALF, HALF, HALF, 0.5)),
    ('_K ("", Cube) = "" {}', "texCUBE(_K, float3(0, 0, 1))", (HALF, HALF, HALF, 0.5)),
    ('_L ("", 2D) = "linearGray" {}', "tex2D(_L, float2(0, 0))", (0.5,) * 4),
    ('_M ("", 2D) = "linearGrey" {}', "tex2D(_M, float2(0, 0))", (0.5,) * 4),
]


@pytest.mark.parametrize("path", ["a.shader", "a.mat.yaml"], ids=["as it is", "imported"])
def test_srgb_defaults_reach_the_shader_linear(project, path):
    calls = "".join(f"if (column == {i}) result = {read};\n" for i, (_, read, _) in enumerate(CASES))
    program = f"CGPROGRAM\n#pragma surface surf Unlit\n{SURFACE % (len(CASES), calls)}ENDCG\n"
    project.write("a.shader", shader(program, "\n".join(case[0] for case in CASES)))
    if path != "a.shader":
        project.run("import", "a.shader")
    project.write("scene.yaml", json.dumps({"preset": "empty", "mesh": "quad", "size": [len(CASES), 2]}))
    project.run("preview", path, "--scene", "scene.yaml", "-o", "a.pfm")
    colours, alphas = read_picture(project.folder / "a.pfm")
    for (line, _, expected), colour, alpha in zip(CASES, colours, alphas, strict=True):
        assert (*colour, alpha[0]) == pytest.approx(expected, abs=1e-3), line


def test_a_gamma_range_is_converted_with_its_default(project):
    project.write("a.shader", shader(properties='[Gamma] _A ("", Range(0.25, 1)) = 0.5'))
    project.build("a.shader", "-t", "glsl", "--pass", "forward_base")
    (member,) = project.output().material["properties"]
    assert member["range"] == pytest.approx([linear(0.25), 1])


def test_a_yaml_material_stays_linear(project):
    properties = {"_C": {"type": "color", "default": [0.5] * 4}, "_T": {"type": "texture2d", "default": "gray"}}
    for value in evaluate(project, ["_C", "tex2D(_T, float2(0, 0))"], properties=properties).values():
        assert value == pytest.approx((0.5,) * 4, abs=1e-3)
