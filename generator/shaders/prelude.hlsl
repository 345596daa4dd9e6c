// What the rest of the library builds on.

#define MG_HLSL 1
#define MG_MATRIX3(m) ((float3x3)(m))

// Every texture is bound with a sampler of its own, so the one named in a call is never used.
SamplerState mg_sampler;
SamplerComparisonState mg_comparison;

static bool mg_in_last_frame = false; // see last_frame.hlsl

// generator/declare.c writes it for each stage.
void mg_load_instance_properties(uint index);

#ifdef MG_UNITY
#include "cg_textures.hlsl"
#endif

#define MG_SAMPLE(t, uv) t.Sample(mg_sampler, uv)
#define MG_SAMPLE_LEVEL(t, uv, level) t.SampleLevel(mg_sampler, uv, level)
#define MG_SAMPLE_SHADOW(t, uv, depth) t.SampleCmpLevelZero(mg_comparison, uv, depth)
