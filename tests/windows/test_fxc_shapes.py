"""Code that SPIRV-Cross alone writes in a shape that fxc refuses. It compiles, and draws the right values."""

import pytest

from support import glsl_cases, semantics
from support.both_apis import BothApis
from support.programs.direct3d import Direct3DDraw
from support.programs.drawing import COLUMNS, ProgramDraw
from support.project import find_modules, find_pass
from support.tiny import material
from support.windows import COVERING

SAMPLED = "texture(_Flat, vec2(0.1 * float(i), x)).r"  # from 0.1 to 0.9
# `x` and `n` are 2.
CASES = {
    "for (int i = 0; i < 64; i++) { if (x > 10.0) return vec2(x, i); x *= 2.0; } return vec2(-1.0);": (16, 3),
    "for (int i = 0; i < 2; i++) { if (x > 10.0) return vec2(x, i); x *= 2.0; } return vec2(x, -1.0);": (8, -1),
    "int i; for (i = 0; i < 9; i++) { x += 1.0; if (i == n) break; } return vec2(x, i);": (5, 2),
    "int i; for (i = 0; i < n; i++) { x += 1.0; if (x > 9.0) break; } return vec2(x, i);": (4, 2),
    "for (int i = 0; i < 1; i++) { if (x > 1.0) return vec2(x, 5.0); } return vec2(-1.0);": (2, 5),
    "int i; for (i = 0; i < 1; i++) { if (x > 1.0) break; x = 0.0; } return vec2(x, i);": (2, 0),
    "int i; for (i = 0; i < 1; i++) { if (x > 3.0) break; x *= 4.0; } return vec2(x, i);": (8, 1),
    "int i = 0; do { x = n > i ? x * 3.0 : x + 1.0; } while (++i < 4); return vec2(x, i);": (20, 4),
    "float a = x, b = 7.0; for (int i = 0; i < 3; i++) { float t = a; a = b; b = t; if (i == n + 5) { a = 0.0; break; } } return vec2(a, b);": (7, 2),
    f"for (int i = 0; i < 4; i++) {{ x += 1.0; if ({SAMPLED} < float(i - n)) break; x += 10.0; }} return vec2(x);": (36, 36),
    f"for (int i = 0; i < n; i++) {{ if ({SAMPLED} > 1.0) break; x += 1.0; }} return vec2(x);": (4, 4),
    f"int i = 0; while (true) {{ if ({SAMPLED} < float(i - n)) break; i++; }} return vec2(i);": (3, 3),
    f"int turns = int(ceil(3.5)); for (int i = 0; i < turns; i++) {{ if ({SAMPLED} > 1.0) break; x += float(turns * turns); }} return vec2(x);": (66, 66),
    "vec4 v = vec4(1.0); for (int i = 0; i < 4; i++) { v[i] = x + float(i); if (i == n) break; } return v.zw;": (4, 1),
    "switch (n) { case 1: case 5: x += 1.0; default: if (x > 1.0) { x *= 3.0; break; } x = 0.0; break; } return vec2(x);": (6, 6),
    "vec2 v = vec2(x, 7.0); v[n - 1] = 5.0; switch (n & 3) { case 0: v[n] = 1.0; } return v;": (2, 5),
    "vec4 v = vec4(1.0); v[n] = 5.0; return v.zw;": (5, 1),
    "mat3 m = mat3(1.0); m[n][n - 1] = 5.0; m[n - 1] = vec3(7.0); return vec2(m[2][1] + m[2][2], m[1][0] + m[0][1]);": (6, 7),
    "vec2 a[3] = vec2[](vec2(1.0), vec2(2.0), vec2(3.0)); a[n][n - 1] = 9.0; return a[2];": (3, 9),
    "for (int i = 0; i < 4; i++) { switch (i - n) { case 0: continue; case 1: x += 100.0; default: x += 1.0; } x += 10.0; } return vec2(x);": (135, 135),
    "for (int i = 0; i < 4; i++) { switch (i & 1) { case 0: switch (i - n) { case 0: continue; } x += 1.0; } x += 10.0; } return vec2(x);": (33, 33),
}

SURFACES = {
    "march": """
        float depth = 0;
        for (int step = 0; step < 48; step++) {
            float gap = length(float3(IN.uv_MainTex, depth - 2)) - _Size;
            if (gap < 0.02) { o.Albedo = depth; return; }
            depth += gap;
        }
        o.Albedo = -depth / 1e15;""",
    "layers": """
        float2 uv = IN.uv_MainTex;
        [unroll(6)] for (int layer = 0; layer < _Layers * 40; layer++) {
            if (tex2D(_MainTex, uv).g > 0.85 - 0.05 * layer) break;
            uv += _Size;
        }
        o.Albedo = float3(uv, 0);""",
    "components": """
        float3 sum = 0;
        for (int i = 0; i < 3; i++) {
            sum[i] = tex2D(_MainTex, IN.uv_MainTex * i).r;
            if (sum[i] > _Size) break;
        }
        o.Albedo = sum;""",
}
PROPERTIES = "properties: {_MainTex: texture2d, _Size: float, _Layers: int, _Stack: texture2d_array}\n"


def test_glsl_that_fxc_would_refuse_draws_its_values(project, windows):
    project.write("cases.mat.yaml", glsl_cases.material(CASES))
    project.build("-t", "hlsl50,hlsl60")
    output, gl = project.output(), ProgramDraw()
    assert glsl_cases.values(CASES, Direct3DDraw(windows, gl).draw_variant(output, "cases")) == CASES
    for module in output.material["modules"]:
        assert windows.compile_module(output, module, "hlsl60")


@pytest.mark.parametrize("name", SURFACES)
def test_a_surface_with_a_loop_draws_as_in_opengl(project, windows, name):
    project.write("a.mat.yaml", material(SURFACES[name], head=PROPERTIES))
    project.build("-t", "glsl450,hlsl50,hlsl60")
    output = project.output()
    (variant,) = find_pass(output.material, "forward_base")["variants"]
    assert (BothApis(windows, output).compare(output.material, variant) != -1).any()
    assert windows.compile_module(output, output.material["modules"][variant["fragment"]], "hlsl60")


def test_the_level_of_detail_of_an_array_takes_two_coordinates(project, windows):

    project.write("a.mat.yaml", material("o.Albedo = _Stack.CalculateLevelOfDetail(sampler_Stack, IN.uv_MainTex);",
                                         "Texture2DArray _Stack; SamplerState sampler_Stack;", head=PROPERTIES))
    project.build("-t", "hlsl50,hlsl60")
    output = project.output()
    (module,) = [module for module in output.material["modules"] if module["stage"] == "fragment"]
    assert "CalculateLevelOfDetail" in output.text(module, "hlsl50")
    assert windows.compile(output.text(module, "hlsl50"), "ps_5_0", "/WX") and windows.compile(output.text(module, "hlsl60"), "ps_6_0", "-WX")


def test_direct3d_interpolates_and_clips_as_the_formulas_say(project, windows):
    """Wine gives 1 / w where Windows gives w."""
    project.write("a.mat.yaml", semantics.material())
    project.build("-t", "hlsl50,hlsl60")
    output, expected = project.output(), semantics.expected_row()
    windows.attribute(0, "POSITION", 0, COVERING)
    drawn = windows.draw(*(windows.compile_module(output, module) for module in find_modules(output.material, "programs")), COLUMNS, COLUMNS, 2)[:, 0]
    drawn[1, :, 1] = 1 / drawn[1, :, 1]
    assert drawn == pytest.approx(expected, abs=1e-4)
    assert all(windows.compile_module(output, module, "hlsl60") for module in output.material["modules"])
