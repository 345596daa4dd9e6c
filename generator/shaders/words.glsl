// HLSL's words in GLSL: for the lists that main.glsl shares with the templates, and for a pass file
// in GLSL.

#define float2 vec2
#define float3 vec3
#define float4 vec4
#define int2 ivec2
#define int3 ivec3
#define int4 ivec4
#define uint2 uvec2
#define uint3 uvec3
#define uint4 uvec4
#define float3x3 mat3
#define float4x4 mat4
#define static
#define lerp mix
#define frac fract
#define rsqrt inversesqrt
#define saturate(x) clamp(x, 0.0, 1.0)
#define mul(a, b) ((a) * (b))
