"""Pieces of HLSL, with the values that follow from its definition. A case is the body of a function that gives a float4."""

import math

# Uniforms, so that nothing is folded.
PROPERTIES = {
    "_A": {"type": "float", "default": -1.5},
    "_B": {"type": "float", "default": 0.5},
    "_N": {"type": "int", "default": 3},
    "_V": {"type": "vec4", "default": [0.1, 0.2, 0.3, 0.4]},
}

DECLARATIONS = """
#define F4 (float4(1, 2, 3, 4) * (_N - 2))
#define M2 float2x2(F4)
#define M3 float3x3(F4, F4 + 4, 9)
static float ticks = 0;
float tick() { return ++ticks; }
static float order_a = 1, order_b = order_a + _B, never_set;
static const int SIZES[] = {2, 3};
typedef float Triple[3];
typedef struct { float2 uv; int id; } Anonymous;
struct Empty {};
struct Mixed { int2 i; float f[2]; bool b; };
struct Nested { Mixed m; float2x2 grid; };
struct Shape {
    float size;
    float area() { return size * side(); }
    float side() { return this.size; }
    void grow(float by) { size += by; }
    float later(float by);
    static float unit() { return 7; }
    static const float SCALE = 10;
};
float Shape::later(float by) { return size * by * SCALE; }
struct Box : Shape { float depth; float volume() { return area() * depth; } float side() { return -1; } };
void double_size(inout Shape s) { s.size *= 2; }
namespace outer {
    static const float K = 2;
    float pick(float x) { return x * K; }
    namespace inner { struct P { float x; }; float pick(float x) { return outer::pick(x) + K; } }
}
namespace outer { float again() { return pick(5); } }
float pick(float x) { return -x; }
float ahead(float x, float by = 3);
float uses_ahead(float x) { return ahead(x); }
float ahead(float x, float by) { return x + by; }
float width(half x) { return 16; }
float width(float x) { return 32; }
float sort(int x) { return 1; }
float sort(uint x) { return 2; }
float sort(float x) { return 3; }
float sort(bool x) { return 4; }
float shape(float3 v) { return 3; }
float shape(float3x1 m) { return 31; }
float shape(float1x3 m) { return 13; }
float offset(float x, float by = 0.5 * 4) { return x + by; }
void give(out float x, float value) { x = value; }
void give_int(out int x) { x = 7; }
void halve(inout float2 v) { v /= 2; }
void swap(inout float a, inout float b) { float t = a; a = b; b = t; }
float4 list(float a, float b, float c, float d) { return float4(a, b, c, d); }
float spoil(float3 v) { v.x = 9; return v.x; }
float counter() { static float count = 10; return ++count; }
float sum(Triple t) { return t[0] + t[1] + t[2]; }
float4 rows(float2x2 m) { return float4(m[0], m[1]); }
float mix(float a, float b) { return a - b; }
float fit(half x) { return 1; }
float fit(float3 x) { return 3; }
float cut(half3 x) { return 3; }
float cut(float2 x) { return 2; }
struct Twin { float2 a; int b; };
static const Mixed KNOWN = {2.5, 3, 4, 5, 6};
static const float2 TABLE[2] = {{1, 2}, {3, 4}};
interface Sized { float measure(); };
class Rod : Sized { float reach; float measure() { return reach; } };
string Author = "nobody";
technique Old { pass First {} }
"""

CASES = {
    # Matrices of every kind.
    "return rows((float2x2)(_N - 1));": 2,
    "int2x2 m = int2x2(F4) * 3 / 2; return rows(m);": (1, 3, 4, 6),
    "uint2x2 m = uint2x2(F4) << 1 | 1; return rows(m % 4);": (3, 1, 3, 1),
    "bool2x2 m = M2 >= 2 && !(M2 == 3); return rows(m);": (0, 1, 0, 1),
    "return rows(M2 > 2 ? M2 : -M2);": (-1, -2, 3, 4),
    "return rows((int2x2)M2 > 2 ? (int2x2)M2 : 9);": (9, 9, 3, 4),
    "return rows(mul((int2x2)M2, (int2x2)M2));": (7, 10, 15, 22),
    "return float4(mul((int3x3)M3, int3(1, 0, 2)), dot(int2(_N, 2), int2(4, 5)));": (7, 16, 25, 22),
    "int2x3 m = (int2x3)M3; int3x2 t = transpose(m); return float4(t[0], t[2]);": (1, 4, 3, 6),
    "float1x3 r = F4.xyz; float3x1 c = F4.yzw; return float4(mul(r, c), mul(c, r)[2]);": (20, 4, 8, 12),
    "float1x3 r = F4.xyz; float3x1 c = transpose(r); c[1] = 7; return float4(c._m00, c[1].x, c[_N - 1][0], r[0][_N - 2]);": (1, 7, 3, 2),
    "float1x2 r = F4.yz; return float4((r * 2).y, (r * r)._m01, mul((float1)_N, r));": (6, 9, 6, 9),
    "float1x2 r = F4.yz; float s = F4.w; return float4((r + s)._11, (s % r)._12, (r * F4.w).y, (r + _N)[1]);": (6, 1, 12, 6),
    "float1x2 r = F4.yz; int1x2 n = r; return float4((r + n)[1], (r < r + r)[1], (_N > 0 ? r : 0)[1], (_N > 0 ? r : r)._11);": (6, 1, 3, 2),
    "return mul((float1)_B + 1, F4) + mul((float1)_B, F4);": (2, 3.5, 5, 6.5),
    "float1 one = _B; float1x1 lone = one * 4; return float4(one.x, one[0], lone[0][0], determinant(lone));": (0.5, 0.5, 2, 2),
    "return float4(((float2x3)M3)[1], ((float3x2)M3)[2].y);": (4, 5, 6, 8),
    "return (float4)M2 + (float)M3;": (2, 3, 4, 5),
    "float2x2 m = M2; m._m01_m10 *= 10; halve(m._22_11); return rows(m);": (0.5, 20, 30, 2),
    "float2x2 m = M2; halve(m[1]); float2x2 old = m++; return rows(m) * 10 + rows(old);": (21, 32, 26.5, 32),
    "return float4(mul(F4.xy, (float2x3)M3), determinant(M2));": (9, 12, 15, -2),
    "return rows(max(abs(-M2), 2) + floor(M2 / 2) + step(3, M2));": (2, 3, 5, 7),
    "return rows(pow(-M2, 2) - sqrt(M2 * M2) + saturate(M2 - 2));": (0, 2, 7, 13),
    "return float4(all(M2), any(M2 > 4), any(M3 > 8), all(M3 < 9));": (1, 0, 1, 0),
    "float2x2 whole, part = modf(M2 * 0.75, whole); return rows(whole * 10 + part);": (0.75, 10.5, 20.25, 30),
    # Casts and lists flatten.
    "Mixed m = {F4, _B}; return float4(m.i, m.f[1], m.b);": (1, 2, 4, 1),
    "Nested n = {M3}; return float4(n.m.f[0], n.m.b, n.grid[1]);": (3, 1, 8, 9),
    "Nested n = (Nested)(_N + _B); return float4(n.m.i.y, n.m.f[1], n.m.b, n.grid._21);": (3, 3.5, 1, 3.5),
    "Mixed m = {F4, 0}; Anonymous a = (Anonymous)m; return float4(a.uv, a.id, 0) + (float4)m;": (2, 4, 6, 4),
    "float2 a[2] = (float2[2])F4; float b[4] = (float[4])a; return float4(a[1], b[0], b[3]);": (3, 4, 1, 4),
    "float a[][2] = {F4, {5, {6}}}; return float4(a[_N - 1][0], a[1][1], a[0][_N - 2], 0);": (5, 4, 2, 0),
    "Triple t = {F4.zw, 5}; Triple u = t; u[0] = 0; return float4(sum(t), sum(u), 0, 0);": (12, 9, 0, 0),
    "float a[SIZES[1] * 2 - (int)1.5]; a[4] = _B; return a[4];": 0.5,
    "Empty e = (Empty)0; struct Local { float x; float twice() { return 2 * x; } } l = {_A}; return l.twice();": -3,
    "Anonymous a = {F4.xyz}; Twin t = a; return float4(t.a, t.b, 0);": (1, 2, 3, 0),
    "float a[KNOWN.i.x * (int)TABLE[1].y + dot(int2(1, 2), int2(3, 4)) + (int)lerp(0, round(2.2), frac(1.5))]; a[19] = _B; return a[19];": 0.5,
    "Rod r; r.reach = _B; return r.measure();": 0.5,
    "Shape a = {1}, b = {2}; Shape c = a; if (_B > 0) c = b; return c.size;": 2,
    # Methods, inheritance and namespaces.
    "Shape s = {_N}; s.grow(1); return float4(s.area(), s.later(2), Shape::unit(), Shape::SCALE);": (16, 80, 7, 10),
    "Box b = {_N, 2}; b.grow(1); Shape s = (Shape)b; return float4(b.volume(), b.side(), s.side(), b.size);": (32, -1, 4, 4),
    "Shape all[2] = {1, 2}; all[_N - 2].grow(5); return float4(all[0].size, all[1].size, 0, 0);": (1, 7, 0, 0),
    "outer::inner::P p = {_N}; return float4(pick(p.x), outer::pick(p.x), outer::inner::pick(p.x), outer::again());": (-3, 6, 8, 10),
    # Overloads, defaults and out arguments.
    "half h = _B; return float4(width(h), width(_B), width(h * 2.0), width(h * _B));": (16, 32, 16, 32),
    "return float4(sort(_N), sort((uint)_N + 1), sort(_N * 0.5), sort(_N > 1));": (1, 2, 3, 4),
    "return float4(fit(_B), fit((half)_B), cut(F4), cut((half4)F4));": (3, 1, 2, 3),
    "return float4(offset(1), offset(1, 1), uses_ahead(_B), 0);": (3, 2, 3.5, 0),
    "int i; bool b; float f; give(i, _A * 3); give(b, _B); give_int(f); return float4(i, b, f, 0);": (-4, 1, 7, 0),
    "int2 v = int2(_N, 9); halve(v); float4 w = F4; halve(w.wx); return float4(v, w.xw);": (1, 4, 0.5, 2),
    "float3 v = F4.xyz; float got = spoil(v); swap(v.y, v.z); return float4(v, got);": (1, 3, 2, 9),
    # Each operand is evaluated once, and in order.
    "ticks = 0; return list(tick(), tick() * 10, ticks, tick());": (1, 20, 2, 3),
    "float x = _B; return list(x, x += 1, x++, x);": (0.5, 1.5, 1.5, 2.5),
    "float x = _B; return float4(x + (x += 1), x, x *= 2, x);": (2, 1.5, 3, 3),
    "ticks = 0; bool b = _A > 0 && tick() > 0; b = _B > 0 || tick() > 0; return ticks + (_B > 0 ? tick() : tick());": 5,
    "ticks = 0; float3 v = tick(); float2x2 m = tick(); Mixed s = (Mixed)tick(); return float4(v.z, m._22, s.f[1], ticks);": (1, 2, 3, 3),
    "ticks = 0; float4 r = float4(fmod(tick(), 5), pow(tick(), 3), frac(tick()), rows((float2x2)tick()).w); return r + ticks;": (5, 12, 4, 8),
    "float a[3] = {5, 6, 7}; int i = _N - 3; a[i++] %= 3; a[++i] -= 1; return float4(a[0], a[1], a[2], i);": (2, 6, 6, 2),
    "float a[2] = {0, 0}; int i = _N - 3; give(a[i++], 4); return float4(a[0], a[1], i, 0);": (4, 0, 1, 0),
    "ticks = 1; ticks += tick(); return ticks;": 4,
    "int n = 0; for (float x = 0; (x += _B) < 2; n += 2, n--) {} return n;": 3,
    # Statics and statements.
    "counter(); return float4(counter(), order_a, order_b, never_set);": (12, 1, 1.5, 0),
    "int i = 7; { for (int i = 0; i < _N; i++) {} return i; }": 3,
    "int n = 0; [unroll(2)] for (int i = 0; i < _N + 2; i++) n++; return n;": 2,
    "int n = 0, i = 0; [unroll(2)] do n += 10; while (++i < _N + 2); return n;": 30,
    "int n = 0; do { if (n == 1) { n += 2; continue; } n++; } while (n < _N + 1); return n;": 4,
    "float r = 0; switch (_N) { case 1: case SIZES[1]: r = 5; break; default: r = 6; break; } return r;": 5,
    "float input = 1, output = 2, vec3 = 3, fract = frac(_A); return float4(input, output, vec3, fract);": (1, 2, 3, 0.5),
    "precise float x = _B * _N + 1; return x;": 2.5,
    # Integers.
    "return float4(sign(_A) / 2, sign(_B) * 3 / 2, sign((uint)_N), 7 / 2);": (0, 1, 1, 3),
    "return float4(1 << (_N + 32), -16 >> _N, (uint)-_N >> 28, ~_N);": (8, -2, 15, -4),
    "return float4(-_N < 1u, 0xFFFFFFFF & _N, 017, (0x80000000 + _N) > 0u);": (0, 3, 15, 1),
    "return float4((_N * 0x9E3779B9) >> 28, (_N * 2654435761) >> 28, _N < 0xFFFFFFFF, -_N < 01);": (13, -3, 1, 0),
    "return float4(_B * 4294967295, (1 << 31) < 0, 1.#INF > _B, 0);": (-0.5, 1, 1, 0),
    "return float4(dot(F4 > 1, F4 > 0) / 2, max(_A > 0, _B > 0) / 2, mul(_B > 0, _B > 0) / 2, dot(F4 > 1, 1) / 2);": (1.5, 0.5, 0.5, 1),
    "float one = 1; bool2x2 m = bool2x2(one, _N, one, 0) ? int2x2(0, 1, 2, 3) : (int2x2)one; return rows(m);": (0, 1, 1, 1),
    "return float4(countbits(_N * 5), firstbithigh(_N * 5), firstbitlow(_N * 8), reversebits(_N) >> 28);": (4, 3, 3, 12),
    "return float4(firstbithigh(-_N), (int)firstbithigh(_N - 3), (int)firstbitlow(_N - 3), countbits(-_N));": (1, -1, -1, 31),
    "return float4(asuint(_B) >> 23, asint(_A) >> 28, asfloat(_N << 29) > 1e19, mad(_N, 4, 1));": (126, -5, 1, 13),
    "return float4(f32tof16(_A), f16tof32(0x3400 + _N * 0x400), f32tof16(F4.xy * float2(exp2(-24), 1e9)));": (0xBE00, 2, 1, 0x7C00),
    # Other intrinsics.
    "return lit(_B, 0.25, _N - 1);": (1, 0.5, 0.0625, 1),
    "return lit(_A, _B, 2) + lit(_B, _A, 2);": (2, 0.5, 0, 2),
    "return dst(F4, F4 + 4);": (1, 12, 3, 8),
    "float2 e; float2 m = frexp(float2(_N * 4, _A), e); return float4(m, e);": (0.75, 0.75, 4, 1),
    "int w; float2 c; float s; float p = modf(_A, w); sincos(_B * 0, s, c.y); return float4(p, w, s, c.y);": (-0.5, -1, 0, 1),
    "return float4(round(_B), round(-_A), round(_A - 1), trunc(_A));": (0, 2, -2, -1),
    "return float4(log10(_N * 100), rcp(_B), rsqrt(_B / 2), atan2(_B, _A));": (math.log10(300), 2, 2, math.atan2(0.5, -1.5)),
    "float big = exp2(_N * 100); return float4(isfinite(big), isinf(big), isfinite(_B), isnan(_B));": (0, 1, 1, 0),
    "return D3DCOLORtoUBYTE4(_V);": (76, 51, 25, 102),
    "return float4(max(log(-1.0), _B), saturate(sqrt(-2.0)), min(acos(2.0), 3), 0);": (0.5, 0, 3, 0),
    "return float4(faceforward(F4.xy, F4.xy, F4.zw), distance(_N, 1), length(_A));": (-1, -2, 2, 1.5),
}

# fxc refuses these or Wine cannot draw them. Their values follow from Cg's rules or from a formula.
BEYOND_FXC = {
    "float3x3 m = M3; m[_N - 2] = m[2] * 2; m[0][_N - 1] = 0; return float4(m[1], m._13);": (14, 16, 18, 0),
    "float3x3 m = M3; m[1].zx += 10; m[_N - 1].y++; return float4(m[1], m._32);": (14, 5, 16, 9),
    "float4 v = F4; v.zw[_N - 2] = 9; return float4(v.zw, v.wzx[_N - 1], v.xy[_N - 2]);": (3, 9, 1, 2),
    "Box b = {_N, 2}; double_size(b); return float4(b.size, b.depth, 0, 0);": (6, 2, 0, 0),
    "return float4(shape(F4.xyz), shape((float3x1)M3), shape((float1x3)M3), mix(_N, 1));": (3, 31, 13, 2),
    "return msad4(0x00030201 * (_N - 2), uint2(0x04030201, 0x08070605), uint4(0, 0, 0, 100));": (0, 3, 6, 109),
    "if (int k = _N - 3) return -1; else if (float j = _B) return j + k; return -2;": 0.5,
    "int n = _N, sum = 0; while (int left = n--) sum += left; return sum;": 6,
    "float3 v = {F4.xy, F4}; return float4(v, F4.stpq.q);": (1, 2, 1, 4),
    "Mixed a = {F4, 1}, b = a; b.f[1] = _B; return float4(a == a, a == b, a.f != b.f, a != a);": (1, 0, 1, 0),
    "return GetRenderTargetSampleCount();": 1,
    "return float4((float3)M3, 0);": (1, 2, 3, 0),
    'printf("%f", _B); if (_B > 9) abort(); return _B;': 0.5,
    "uint low, high; asuint(_A, low, high); return float4(high >> 16, low, asdouble(0u, 0xC0040000 + _N - 3), asdouble(low, high));": (0xBFF8, 0, -2.5, -1.5),
}
