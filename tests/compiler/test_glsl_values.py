"""GLSL that glslang, SPIRV-Tools or SPIRV-Cross gets wrong when left to itself. The values follow from the specification."""

from support import glsl_cases
from support.programs.drawing import ProgramDraw

DECLARATIONS = """
struct Pair { float a[2]; };
float shared_value;
float bump() { return shared_value += 1.0; }
vec2 both(float a, float b) { return vec2(a, b); }
vec2 firsts(Pair p, Pair q) { return vec2(p.a[0], q.a[0]); }
float raise(inout float v) { return v += 1.0; }
vec2 into(out float a, float b) { a = b; return vec2(b); }
vec2 sampled(sampler2D t, float b) { return vec2(textureSize(t, 0).x, b); }
"""
# `x` is 2, and `n` is 2 too, but only when it runs.
CASES = {
    "return both(x, x += 1.0);": (2, 3),
    "return both((x), x++) + both(x, --x);": (5, 4),
    "return both(x, raise(x));": (2, 3),
    "shared_value = x; return both(shared_value, bump());": (2, 3),
    "float a[3] = float[](x, 7.0, 9.0); int i = 0; vec2 r = both(a[i++], a[0] = 5.0); return r + float(i);": (3, 6),
    "Pair p = Pair(float[](x, x)); return firsts(p, p = Pair(float[](5.0, 6.0)));": (2, 5),
    "return both(x, both(x, x *= 2.0).x + x);": (2, 6),
    "float y = 0.0; into(y, x + y++); return vec2(y);": (2, 2),
    "return sampled(_Flat, sampled(_Flat, x).y);": (4, 2),
    "switch (n) { case 0: case 3: x += 1.0; default: if (x > 1.0) { x *= 3.0; break; } x = 0.0; break; } return vec2(x);": (6, 6),
    "float y; switch (n - 1) { case 0: default: y = x * x; if (y > 9.0) break; x = y * y; break; } return vec2(x, y);": (16, 4),
    "uint u = uint(n) * 4u; return vec2(-(u / 3u) & 15u, (-u / 3u) >> 24);": (14, 85),
}


def test_values(project):
    project.write("cases.mat.yaml", glsl_cases.material(CASES, DECLARATIONS))
    project.build("-t", "glsl450")
    assert glsl_cases.values(CASES, ProgramDraw().draw_variant(project.output(), "cases")) == CASES
