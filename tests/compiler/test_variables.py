"""Calls are inlined and variables are replaced by their values; these are the shapes in which that could change a value."""

import json
import subprocess

import pytest

from support.programs.drawing import INPUTS, PROPERTIES, ProgramDraw
from support.project import find_modules

DECLARATIONS = f"""
#define TWO (_Inputs[0].x - ({INPUTS[0, 0] - 2}))
struct Inner {{ float2 v; float a[2]; }};
struct Outer {{ Inner inner; float w; }};
static float total = 10;
float add(float x) {{ total += x; return total; }}
float early(float x) {{ if (x > 1) return add(x); return 0; }}
float twice(float x) {{ if (x > 0) x *= 2; return x; }}
int step_or_leave(int i) {{ if (i > 50) discard; return i + 1; }}
void swap(inout float a, inout float b) {{ float c = a; a = b; b = c; }}
"""
CASES = {
    "a write comes round a loop": ("float x = 1, y = 0; [loop] for (int i = 0; i < TWO; i++) { y += x; x = 5; } return y;", 6),
    "it comes round the outer of two": ("float x = 1, y = 0; [loop] for (int i = 0; i < TWO; i++) { [loop] for (int k = 0; k < TWO; k++) y += x; x = 5; } return y;", 12),
    "it comes round the inner of two": ("float y = 0; [loop] for (int i = 0; i < TWO; i++) { float x = 1; [loop] for (int k = 0; k < TWO; k++) { y += x; x = 5; } } return y;", 12),
    "a component is written in a loop": ("float2 v = 1; [loop] for (int i = 0; i < TWO; i++) v.x = v.x + v.y; return v.x;", 3),
    "a member is written in a loop": ("Outer o = (Outer)1; float y = 0; [loop] for (int i = 0; i < TWO; i++) { y += o.w; o.w = 7; } return y + o.inner.a[1];", 9),
    "a loop may not run": ("float x = 1; [loop] for (int i = 2; i < TWO; i++) x = 5; return x;", 1),
    "the other branch writes": ("float x = 1, y; if (TWO < 1) { x = 5; y = 0; } else y = x; return y;", 1),
    "a member is written in a branch": ("Outer o = (Outer)1; if (TWO < 1) o.inner.v = 5; Outer p = o; return p.inner.v.y + p.w;", 2),
    "a part follows the whole": ("Outer o = (Outer)TWO; o.inner.a[1] = 7; Outer p = o; o = (Outer)0; return p.inner.a[0] * 10 + p.inner.a[1] + o.w;", 27),
    "an index is not constant": ("float a[3] = {1, 2, 3}; a[int(TWO)] = 8; return a[2];", 8),
    "a function with two returns changes a global": ("total = 1; early(TWO); return total;", 3),
    "each call has its own variables": ("return twice(TWO) * 10 + twice(-TWO);", 38),
    "a call with a branch is an operand of &&": ("bool both = twice(TWO) > 3 && twice(add(1)) > 21; return both ? total : 0;", 11),
    "a loop's step may discard": ("float y = 0; [loop] for (int i = 0; i < TWO; i = step_or_leave(i)) y += 3; return y;", 6),
    "a loop's step has a branch": ("float y = 0; [loop] for (float x = 1; x < 4 * TWO; x = twice(x)) y += x; return y;", 7),
    "arguments are copied back": ("float a = TWO, b = 5; swap(a, b); return a * 10 + b;", 52),
}


@pytest.mark.parametrize("case", CASES)
def test_the_value_is_right_and_the_module_is_valid(project, case):
    body, value = CASES[case]
    project.write("a.mat.yaml", json.dumps({
        "passes": [{"name": "programs", "vertex": "vert", "fragment": "frag"}], "properties": PROPERTIES,
        "code": f"{DECLARATIONS}float f() {{ {body} }}\nfloat4 vert(float4 p : POSITION) : SV_Position {{ return p; }}\nfloat4 frag() : SV_Target {{ return f(); }}\n",
    }))
    project.build("-j1", "-t", "glsl450,spirv")
    output = project.output()
    assert ProgramDraw().draw_variant(output, "a")[0, 0, 0] == value
    module = output.folder / find_modules(output.material, "programs")[1]["files"]["spirv"]
    result = subprocess.run(["spirv-val", "--target-env", "vulkan1.0", module], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
