// What the rest of the library builds on.

#define MG_HLSL 1
#define MG_MATRIX3(m) ((float3x3)(m))

// Every texture is bound with a sampler of its own, so the one named in a call is never used.
SamplerState mg_sampler;
SamplerComparisonState mg_comparison;

// generator/declare.c writes it for each stage.
void mg_load_instance_properties(uint index);

#ifdef MG_UNITY
float4 tex2D(Texture2D t, float2 uv) { return t.Sample(mg_sampler, uv); }
float4 tex2Dlod(Texture2D t, float4 uv) { return t.SampleLevel(mg_sampler, uv.xy, uv.w); }
float4 tex2Dbias(Texture2D t, float4 uv) { return t.SampleBias(mg_sampler, uv.xy, uv.w); }
float4 tex2Dgrad(Texture2D t, float2 uv, float2 dx, float2 dy) { return t.SampleGrad(mg_sampler, uv, dx, dy); }
float4 tex2Dproj(Texture2D t, float4 uv) { return t.Sample(mg_sampler, uv.xy / uv.w); }
float4 tex3D(Texture3D t, float3 uv) { return t.Sample(mg_sampler, uv); }
float4 tex3Dlod(Texture3D t, float4 uv) { return t.SampleLevel(mg_sampler, uv.xyz, uv.w); }
float4 texCUBE(TextureCube t, float3 direction) { return t.Sample(mg_sampler, direction); }
float4 texCUBElod(TextureCube t, float4 direction) { return t.SampleLevel(mg_sampler, direction.xyz, direction.w); }
#endif

#define MG_SAMPLE(t, uv) t.Sample(mg_sampler, uv)
#define MG_SAMPLE_LEVEL(t, uv, level) t.SampleLevel(mg_sampler, uv, level)
#define MG_SAMPLE_SHADOW(t, uv, depth) t.SampleCmpLevelZero(mg_comparison, uv, depth)
