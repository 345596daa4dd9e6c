"""Texture methods and bit functions give Direct3D's values, by a formula where a version of GLSL lacks them."""

import pytest

from support.shader_values import as_float4, draw, evaluate

# The texel at (x, y) is (x, y, 10 y + x, 1). Rows are listed from the top, and y counts from the bottom.
GRID = {"pixels": [[[x, y, 10 * y + x, 1] for x in range(4)] for y in reversed(range(4))], "filter": "nearest"}
PROPERTIES = {"_N": {"type": "int", "default": 3}, "_RenderTargetSampleCount": {"type": "int", "default": 4}, "_Grid": "texture2d"}
DECLARATIONS = """
Texture2D _Grid; SamplerState sampler_Grid;
#define AT(x, y) (float2(x, y) / 4 * _N / 3)
"""
CASES = {
    "_Grid.GatherBlue(sampler_Grid, AT(2, 1))": (11, 12, 2, 1),
    "_Grid.Gather(sampler_Grid, AT(2, 1), int2(_N - 2, 0))": (2, 3, 3, 2),
    "_Grid.GatherBlue(sampler_Grid, AT(1, 1), int2(0, 0), int2(1, 0), int2(0, 1), int2(2, 2))": (10, 12, 11, 22),
    "_Grid.Sample(sampler_Grid, AT(0.5, 0.5), int2(1, 2))": (1, 2, 21, 1),
    "float4 sum = 0; [unroll] for (int i = 0; i < 3; i++) sum += _Grid.SampleBias(sampler_Grid, AT(0.5, 0.5), 0, int2(i, 1)); return sum;": (3, 3, 33, 3),
    "float4 sum = 0; [unroll] for (int i = 0; i < 2; i++) sum += _Grid.SampleGrad(sampler_Grid, AT(0.5, 0.5), 0, 0, int2(3, i)); return sum;": (6, 1, 16, 2),
    "_Grid.Load(int3(_N, 1, 0), int2(-1, 1)) + _Grid[uint2(1, _N)] + _Grid.mips[0][uint2(0, 1)]": (3, 6, 63, 3),
    "float w; uint h; _Grid.GetDimensions(w, h); return float4(w, h, 0, 0);": (4, 4, 0, 0),
    "float4(countbits(_N * 5), firstbithigh(-_N * 16), firstbitlow(_N * 8), reversebits(_N) >> 28)": (4, 5, 3, 12),
    "GetRenderTargetSampleCount()": 4,
    "countbits(_N * 5) * 100000 + firstbitlow(_N * 8) * 70000": 610000,
    "float4(f32tof16(-_N / 2.0), f16tof32(0x3400 + _N * 0x400), f32tof16(_N * 1e9), f16tof32(_N) * 16777216)": (0xBE00, 2, 0x7C00, 3),
}


@pytest.fixture(scope="module", params=["glsl330", "essl300", "essl310", "glsl450"])
def target(request):
    return request.param


def test_values(project, target):
    values = evaluate(project, list(CASES), DECLARATIONS, PROPERTIES, {"values": {"_Grid": GRID}}, ["-t", target])
    assert {case: pytest.approx(as_float4(value), rel=1e-5) for case, value in CASES.items()} == values


def test_derivatives_and_the_level_of_detail(project, target):
    """The quad is 4 pixels wide, so at 8 times its uv a pixel spans 2 ** 3 texels."""
    code = DECLARATIONS + """
        struct Input { float2 uv_Grid; };
        void surf(Input IN, inout SurfaceOutput o) {
            float u = IN.uv_Grid.x;
            o.Albedo = float3(_Grid.CalculateLevelOfDetailUnclamped(sampler_Grid, IN.uv_Grid * 8), ddx_fine(u) + ddx_coarse(u), EvaluateAttributeSnapped(u, int2(4, 0)) - u);
        }"""
    rows, _ = draw(project, {"lighting": "Unlit", "code": code}, {"size": 4, "values": {"_Grid": GRID}}, "-t", target)
    assert rows[1][1] == pytest.approx((3, 0.5, 0.0625), abs=0.01)
