// The library's macros, as code in GLSL needs them.

#undef MG_HLSL
#define MG_GLSL 1
#define __FILE__ 0
#define MG_MATRIX3(m) mat3(m)
#define MG_ZERO3 vec3(0.0)
#define MG_ONE3 vec3(1.0)

#define MG_SAMPLE(t, uv) texture(t, uv)
#define MG_SAMPLE_LEVEL(t, uv, level) textureLod(t, uv, level)
#define MG_SAMPLE_SHADOW(t, uv, depth) textureLod(t, vec3(uv, depth), 0.0)
