// Formulas for what GLSL 3.30 and ESSL lack. compiler/stand_in.c puts the parts that a shader needs
// before its functions. A macro must fit one line in those versions.

// part bits
uvec4 mg_count(uvec4 x)
{
    x -= x >> 1 & 0x55555555u;
    x = (x & 0x33333333u) + (x >> 2 & 0x33333333u);
    return ((x + (x >> 4)) & 0x0F0F0F0Fu) * 0x01010101u >> 24;
}
uvec4 mg_reverse(uvec4 x)
{
    x = x >> 1 & 0x55555555u | (x & 0x55555555u) << 1;
    x = x >> 2 & 0x33333333u | (x & 0x33333333u) << 2;
    x = x >> 4 & 0x0F0F0F0Fu | (x & 0x0F0F0F0Fu) << 4;
    x = x >> 8 & 0x00FF00FFu | (x & 0x00FF00FFu) << 8;
    return x >> 16 | x << 16;
}
ivec4 mg_highest(uvec4 x)
{
    for (int shift = 1; shift < 32; shift *= 2)
        x |= x >> shift;
    return ivec4(mg_count(x)) - 1;
}
ivec4 mg_highest(ivec4 x) { return mg_highest(uvec4(x ^ x >> 31)); }
#define MG_COUNTS(T, R, WIDE) R mg_bitCount(T x) { return R(mg_count(uvec4(WIDE))); } T mg_bitfieldReverse(T x) { return T(mg_reverse(uvec4(WIDE))); }
#define MG_FINDS(T, R, WIDE) R mg_findMSB(T x) { return R(mg_highest(WIDE)); } R mg_findLSB(T x) { return R(mg_highest(uvec4(WIDE & -WIDE))); }
#define MG_BITS(T, R, WIDE) MG_COUNTS(T, R, WIDE) MG_FINDS(T, R, WIDE)
MG_BITS(int, int, ivec4(x)) MG_BITS(ivec2, ivec2, x.xyyy) MG_BITS(ivec3, ivec3, x.xyzz) MG_BITS(ivec4, ivec4, x)
MG_BITS(uint, int, uvec4(x)) MG_BITS(uvec2, ivec2, x.xyyy) MG_BITS(uvec3, ivec3, x.xyzz) MG_BITS(uvec4, ivec4, x)
#define bitCount mg_bitCount
#define bitfieldReverse mg_bitfieldReverse
#define findMSB mg_findMSB
#define findLSB mg_findLSB

// part halves
uint mg_to_half(float x)
{
    uint bits = floatBitsToUint(x), size = bits & 0x7FFFFFFFu;
    uint normal = min((size - 0x38000000u + 0xFFFu + (size >> 13 & 1u)) >> 13, 0x7C00u);
    uint small = uint(roundEven(abs(x) * 16777216.0));
    return bits >> 16 & 0x8000u | (size > 0x7F800000u ? 0x7E00u : size < 0x38800000u ? small : normal);
}
float mg_from_half(uint bits)
{
    uint size = bits & 0x7FFFu;
    uint wide = size < 0x400u ? floatBitsToUint(float(size) / 16777216.0) : (size << 13) + (size < 0x7C00u ? 0x38000000u : 0x70000000u);
    return uintBitsToFloat(wide | (bits & 0x8000u) << 16);
}
uint mg_packHalf2x16(vec2 v) { return mg_to_half(v.x) | mg_to_half(v.y) << 16; }
vec2 mg_unpackHalf2x16(uint bits) { return vec2(mg_from_half(bits), mg_from_half(bits >> 16)); }
#define packHalf2x16 mg_packHalf2x16
#define unpackHalf2x16 mg_unpackHalf2x16

// part wide bits
#define MG_WIDE(T) highp T mg_wide(highp T x) { return x; }
MG_WIDE(int) MG_WIDE(ivec2) MG_WIDE(ivec3) MG_WIDE(ivec4)
#define bitCount(x) mg_wide(bitCount(x))
#define findMSB(x) mg_wide(findMSB(x))
#define findLSB(x) mg_wide(findLSB(x))

// part wide halves
highp vec2 mg_unpackHalf2x16(uint bits) { return unpackHalf2x16(bits); }
#define unpackHalf2x16 mg_unpackHalf2x16

// part gather
// Each of the four texels is read at its centre, where filtering changes nothing.
vec4 mg_corners(vec2 uv, ivec2 offset, vec2 size) { return (floor(uv * size - 0.5).xyxy + vec4(offset.xyxy) + vec4(0.5, 0.5, 1.5, 1.5)) / size.xyxy; }
#define MG_FOUR(READ) { vec4 c = mg_corners(at.xy, offset, vec2(textureSize(t, 0).xy)); return vec4(READ(c.xw), READ(c.zw), READ(c.zy), READ(c.xy)); }
#define MG_GATHER(S, C, X, READ) vec4 mg_gathered(highp S t, C at, X x, ivec2 offset) MG_FOUR(READ) vec4 mg_gathered(highp S t, C at, X x) { return mg_gathered(t, at, x, ivec2(0)); }
#define MG_PLAIN(uv) textureLod(t, uv, 0.0)[x]
#define MG_LAYER(uv) textureLod(t, vec3(uv, at.z), 0.0)[x]
#define MG_COMPARED(uv) textureLod(t, vec3(uv, x), 0.0)
#define MG_COMPARED_LAYER(uv) textureGrad(t, vec4(uv, at.z, x), vec2(0.0), vec2(0.0))
MG_GATHER(sampler2D, vec2, int, MG_PLAIN)
MG_GATHER(sampler2DArray, vec3, int, MG_LAYER)
MG_GATHER(sampler2DShadow, vec2, float, MG_COMPARED)
MG_GATHER(sampler2DArrayShadow, vec3, float, MG_COMPARED_LAYER)
#define mg_gather mg_gathered

// part level
// The level without anisotropy: clamped to a full chain of mip levels, and as it is.
vec2 mg_level(vec3 texels, ivec3 size)
{
    float level = log2(max(length(dFdx(texels)), length(dFdy(texels))));
    return vec2(clamp(level, 0.0, floor(log2(float(max(size.x, max(size.y, size.z)))) + 1e-4)), level);
}
vec2 mg_level(vec2 uv, ivec2 size) { return mg_level(vec3(uv * vec2(size), 0.0), size.xyy); }
vec2 mg_level_at(highp sampler2D t, vec2 uv) { return mg_level(uv, textureSize(t, 0)); }
vec2 mg_level_at(highp sampler2DArray t, vec2 uv) { return mg_level(uv, textureSize(t, 0).xy); }
vec2 mg_level_at(highp sampler3D t, vec3 at) { return mg_level(at * vec3(textureSize(t, 0)), textureSize(t, 0)); }
vec2 mg_level_at(highp samplerCube t, vec3 at)
{
    vec3 away = abs(at);
    return mg_level(at * (0.5 * float(textureSize(t, 0).x) / max(away.x, max(away.y, away.z))), textureSize(t, 0).xxx);
}
#define mg_level_of_detail mg_level_at


// part half
// ESSL has no cast to another precision.
mediump float mg_half(mediump float x) { return x; }
mediump vec2 mg_half(mediump vec2 x) { return x; }
mediump vec3 mg_half(mediump vec3 x) { return x; }
mediump vec4 mg_half(mediump vec4 x) { return x; }

// part full
float mg_full(float x) { return x; }
vec2 mg_full(vec2 x) { return x; }
vec3 mg_full(vec3 x) { return x; }
vec4 mg_full(vec4 x) { return x; }
