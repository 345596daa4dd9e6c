"""HLSL on which glslang, SPIRV-Cross or Mesa, left to itself, gives invalid code, a wrong value or a crash."""

import json
import subprocess

import pytest

from support import spirv
from support.programs.drawing import INPUTS, PROPERTIES, ProgramDraw
from support.project import find_modules, find_pass

DECLARATIONS = f"""
#define TWO (_Inputs[0].x - ({INPUTS[0, 0] - 2}))
void fill(out float values[3]) {{ values = (float[3])5; }}
float pick(const float2 v, uint i) {{ return v[i]; }}
static int4 counts;
float early(float x) {{ if (!K) return 1; return x * counts.y + counts.z; }}
"""
CASES = {
    "a keyword selects an array": ("float2 v[2] = K ? (float2[2])3 : (float2[2])4; return v[int(TWO) - 1].y;", 3),
    "a keyword selects a matrix of integers": ("int2x2 m = K ? int2x2(1, 2, 3, 4) : int2x2(5, 6, 7, 8); return m[int(TWO) - 1].y;", 4),
    "a value selects an array of arrays": ("int2 a[2][2] = {1, 2, 3, 4, 5, 6, 7, TWO}, b[2][2] = (int2[2][2])9, v[2][2] = TWO > 1 ? a : b; return v[1][int(TWO) - 1].y;", 2),
    "a constant array is given out": ("float v[3]; fill(v); return v[int(TWO)];", 5),
    "a uniform's swizzle is indexed": ("return pick(_Inputs[int(TWO)].zw, uint(TWO) - 1);", INPUTS[2, 3]),
    "an unsigned quotient is negated": ("return -(1u / (uint(TWO) | 1u)) & 7u;", 0),
}


def build(project, body, *flags):
    project.write("a.mat.yaml", json.dumps({
        "passes": [{"name": "programs", "vertex": "vert", "fragment": "frag"}], "keywords": [{"multi_compile": ["_", "K"]}], "properties": PROPERTIES,
        "code": f"{DECLARATIONS}float f() {{ {body} }}\nfloat4 vert(float4 p : POSITION) : SV_Position {{ return p; }}\nfloat4 frag() : SV_Target {{ return f() + K; }}\n",
    }))
    project.build("-t", "glsl450,hlsl,msl,spirv", *flags)
    return project.output()


@pytest.mark.parametrize("flags", [(), ("--debug",)], ids=["plain", "debug"])
@pytest.mark.parametrize("case", CASES)
def test_the_value_is_right(project, case, flags):
    body, value = CASES[case]
    assert ProgramDraw().draw_variant(build(project, body, *flags), "a", ["K"])[0, 0, 0] == value + 1


@pytest.mark.parametrize("case", CASES)
def test_late_spirv_is_valid(project, case):
    output = build(project, CASES[case][0], "--late", "all")
    _, fragment = find_modules(output.material, "programs", "K")
    result = subprocess.run(["spirv-val", "--target-env", "vulkan1.0", output.folder / fragment["files"]["spirv"]], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr


@pytest.mark.parametrize("case", CASES)
def test_the_emitted_source_has_the_value(project, case):
    body, value = CASES[case]
    output = build(project, body, "--emit", "files,source")
    (variant,) = [each for each in find_pass(output.material, "programs")["variants"] if each["keywords"] == ["K"]]
    binary = spirv.glslc(next(output.folder.glob(f"source/{variant['id']}.frag.*")))
    fragment = project.write("direct.frag", subprocess.check_output(["spirv-cross", "-", "--version", "450"], input=binary))
    vertex, _ = find_modules(output.material, "programs", "K")
    assert ProgramDraw().draw(output.folder / vertex["files"]["glsl450"], fragment, [0])[0][0, 0, 0] == value + 1


def test_a_loop_tests_a_component_that_a_function_with_early_returns_has_read(project):
    body = """counts = TWO; counts[int(TWO) + 1] = 7; float sum = early(TWO); int i = 0;
              if (sum > 1) { [loop] do { sum += counts.z; } while (++i < counts.y); } return sum + counts[int(TWO) + 1];"""
    assert ProgramDraw().draw_variant(build(project, body), "a", ["K"])[0, 0, 0] == 18
