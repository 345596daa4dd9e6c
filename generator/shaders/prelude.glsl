// The shared library uses HLSL's words. These macros make it GLSL; private.hlsl hides them again
// from the user's code.

#define MG_GLSL 1
#define __FILE__ 0
#define MG_FLAT flat
#define MG_SMOOTH
#define MG_MATRIX3(m) mat3(m)

#define float2 vec2
#define float3 vec3
#define float4 vec4
#define float3x3 mat3
#define float4x4 mat4
#define uint4 uvec4
#define static
#define lerp mix
#define frac fract
#define rsqrt inversesqrt
#define saturate(x) clamp(x, 0.0, 1.0)
#define mul(a, b) ((a) * (b))

#define MG_SAMPLE(t, uv) texture(t, uv)
#define MG_SAMPLE_LEVEL(t, uv, level) textureLod(t, uv, level)
#define MG_SAMPLE_SHADOW(t, uv, depth) textureLod(t, vec3(uv, depth), 0.0)
