"""Cg gives the values that HLSL defines, where the compiler alone would reject it or go wrong."""

import math

import pytest

from support.project import Project
from support.shader_values import as_float4, evaluate

# Uniforms, so that nothing is folded. _M holds 0 to 15, row after row.
PROPERTIES = {
    "_V": {"type": "vec4", "default": [-1.5, 5.5, -7, 3]},
    "_N": {"type": "int", "default": -7},
    "_M": {"type": "mat4", "default": [4 * row + column for column in range(4) for row in range(4)]},
    "_Speed": {"type": "float", "default": 2},
    "_Count": {"type": "float", "default": 3},
    "_Tint": {"type": "color", "default": [0.25, 0.5, 0.75, 1]},
    "point": {"type": "float", "default": 6},
    "line": {"type": "texture2d", "default": "white"},
    "_Passed": {"type": "vec2", "default": [1, 2]},
    "_Sine": {"type": "float", "default": 9},
    "_Steps": {"type": "float", "count": 3, "default": [10, 20, 30]},
}

DECLARATIONS = """
int _Count;
float3 _Tint;
float given = 2, another = 0.5;
float3 direction = float3(1, -2, 3);
float twice(float x) { return 2 * x; }
float3 twice(float3 x) { return 3 * x; }
static float K = twice(1.5);
float computed = twice(4.0);
static const int SEVEN = 7;
static const float TABLE[SEVEN % 4] = {1, 2, 3};
typedef float2x2 Square;
struct Pair { float2x2 m; float char; };
struct Wrapper { float value; float wrapped(float by) { return value % by; } };
void bump(inout float2 v) { v += 10; }
float first(float x) { return x; }
float size(float2 v) { return 2; }
float size(float3 v) { return 3; }
float kind(int v) { return 1; }
float kind(float v) { return 2; }
half narrow(half x) { return x + 1; }
float narrow(float x) { return x + 1; }
float total(float values[2]) { return 2; }
float total(float values[3]) { return values[0] + values[1] + values[2]; }
float weighted(uniform float x, float weight = 4) { return x * weight; }
float max(float a, float b, float c) { return max(a, max(b, c)); }
float main(float x) { return -x; }
float4 fetch(sampler t) { return tex2D(t, 0.5); }
"""

A = "float2x2 a = float2x2(1, 2, 3, 4) * (_V.w - 2), b = float2x2(5, 6, 7, 8);"

CASES = {
    # A remainder has the dividend's sign.
    "fmod(_V.x, 1.0)": -0.5,
    "fmod(-1.5, 1.0)": -0.5,
    "fmod(_V, 2)": (-1.5, 1.5, -1, 1),
    "fmod(_V.y, -2)": 1.5,
    "fmod(_V.w + float4(38, 44, 52, 58), float4(41, 47, 55, 61))": 0,
    "_V.x % 1": -0.5,
    "5.5 % 2.0": 1.5,
    "_V % float4(1, 2, 4, 2)": (-0.5, 1.5, -3, 1),
    "_N % 3": -1,
    "-7 % 3": -1,
    "7 % -_Count": 1,
    "int4(_V) % 4": (-1, 1, -3, 3),
    "uint(_V.w + 4) % 4u": 3,
    "1 + _V.y * 2 % 4 * 2": 7,
    "-_V.y % 2 % 1": -0.5,
    "float4 v = _V; v.xz %= 1 + 1; return v;": (-1.5, 5.5, -1, 3),
    "int n = _N; n %= 4; return n;": -3,
    "TABLE[2]": 3,
    "Wrapper w; w.value = _V.x; return w.wrapped(1.0);": -0.5,
    # '*' on matrices goes element by element.
    A + " float2x2 c = a * b; return float4(c[0], c[1]);": (5, 12, 21, 32),
    A + " a *= b; return float4(a[0], a[1]);": (5, 12, 21, 32),
    A + " a *= 2; return float4(a[0], a[1]);": (2, 4, 6, 8),
    A + " float2x2 c = mul(a, b); return float4(c[0], c[1]);": (19, 22, 43, 50),
    A + " Pair p; p.m = a; Square c = transpose(p.m) * (Square)b; return float4(c[0], c[1]);": (5, 18, 14, 32),
    A + " float2x2 c = b % a; return float4(c[0], c[1]);": (0, 0, 1, 0),
    A + " float2x2 c = lerp(a, b, 0.25); return float4(c[0], c[1]);": (2, 3, 4, 5),
    "(_M * _M)[1]": (16, 25, 36, 49),
    # Matrix swizzles.
    "_M._14_24_34_44 + _M._m00_m11_m22_m33": (3, 12, 21, 30),
    "float4(_M._m03_m13_m23 * 2, _M._21)": (6, 14, 22, 4),
    "float4x4 m = _M; m._m00_m01 = m._m33_m32; return m[0];": (15, 14, 2, 3),
    "mul(_M, _V.www)": (9, 45, 81, 117),
    "float4(mul((float2x2)_M, _V), 0, 0)": (5.5, 21.5, 0, 0),
    # Globals.
    "float4(given, another, direction.yz)": (2, 0.5, -2, 3),
    "float4(K, computed, 0, 0)": (3, 8, 0, 0),
    "_Speed *= 3; return _Speed;": 6,
    "bump(_Passed); return _Passed.xyxy;": (11, 12, 11, 12),
    "float c; sincos(0.0, _Sine, c); return _Sine + c;": 1,
    "float _Tint = 5; _Tint++; return _Tint;": 6,
    "float4(_Tint, _Count / 2)": (0.25, 0.5, 0.75, 1),
    "total(_Steps)": 60,
    # Names that the compiler reserves.
    "float char = 1, sample = 2, triangle = 3, new = 4; return float4(char, sample, triangle, new);": (1, 2, 3, 4),
    "Pair p; p.char = point; return p.char + fetch(line);": 7,
    "float texture = 2; return main(texture);": -2,
    # Literals and types.
    "float4(15E-1h, 2h, 3f / 2, 1.0L)": (1.5, 2, 1.5, 1),
    "0.5.xxxx + 1.xxxx": 1.5,
    "'9' - '0'": 9,
    "unsigned int u = 3; min16float2 m = 0.5; half1 h = 2; return float4(u, m, h);": (3, 0.5, 0.5, 2),
    "vector<half, 2> v = 2; matrix<float, 2, 2> m = 3; vector w = _V; return float4(v, m._12, w.x);": (2, 2, 3, -1.5),
    # Conversions.
    "int n = 10; n *= 0.25 + 0.25; return n;": 5,
    "int n = _N; n /= 0.5; return n;": -14,
    "bool b = _V.y; return float4(b + b, -b, b * 0.5, b > 0.5);": (2, -1, 0.5, 1),
    "float4(any(_V.xy), all(_V * 0), any(_V.x), all(_V))": (1, 0, 1, 1),
    "float4(_V.x < 0 ? _V : _Tint, 0)": (-1.5, 5.5, -7, 0),
    "_V > 0 ? 1 : _V": (-1.5, 1, -7, 1),
    "float4(lerp(_Tint, _V, 1), dot(_Tint, 1))": (-1.5, 5.5, -7, 1.5),
    "float4(refract(float3(0, 0, -1), float3(0, 0, 1), _V.wwww / 3), 0)": (0, 0, -1, 0),
    "bool b = _V.y > 0; b &= _N < 0; return float4(b & b, b ^ true, (_V.x > 0 | b), b);": (1, 0, 1, 1),
    "switch (_V.w) { case 3: return 1; default: return 2; }": 1,
    "float4(mul(_V.xy, 2), mul(2, _V.xy))": (-3, 11, -3, 11),
    "float2 a[3] = {1, 2, _V.xy, 5, _V.w}; return float4(a[1], a[2]);": (-1.5, 5.5, 5, 3),
    "static const float2 a[] = {float2(1, 2), {3, 4},}; return float4(a[0], a[1]);": (1, 2, 3, 4),
    # Overloads.
    "float4(first(_V), size(_V), size(_V.xy), weighted(_V.w))": (-1.5, 3, 2, 12),
    "float4(kind(_N), kind(_V.x), kind(_V.x > 0), narrow(1))": (1, 2, 1, 2),
    "float4(twice(_V), twice(_N))": (-4.5, 16.5, -21, -14),
    "float4(max(_V.x, _V.y, _V.z), max(_V.xyz, 0))": (5.5, 0, 5.5, 0),
    # Intrinsics.
    "float4(pow(_V.x, 2), pow(_V.xz, 3.0), pow(_V.w, 0.5))": (2.25, -3.375, -343, math.sqrt(3)),
    "float4(ldexp(_V.xy, _V.w), normalize(_V.x), normalize(_V.y))": (-12, 44, -1, 1),
    # A loop's variable outlives it, unless an outer one has its name.
    "for (int i = 0, j = 5; i < _Count; i++) { j++; } return float4(i, j, 0, 0);": (3, 8, 0, 0),
    "int n = 0; for (int i = 0; i < 2; i++) n++; for (int i = 0; i < _Count; i++) n++; return n;": 5,
}


@pytest.fixture(scope="module")
def values(tmp_path_factory):
    return evaluate(Project(tmp_path_factory.mktemp("cg")), list(CASES), DECLARATIONS, PROPERTIES)


@pytest.mark.parametrize("case", CASES)
def test_gives_hlsls_value(values, case):
    assert values[case] == pytest.approx(as_float4(CASES[case]), rel=1e-4, abs=1e-5)
