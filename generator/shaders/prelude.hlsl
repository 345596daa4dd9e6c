// Makes HLSL accept Cg, and gives the shared library its few language-specific words.

#define MG_HLSL 1
#define MG_FLAT nointerpolation
#define MG_SMOOTH
#define MG_MATRIX3(m) ((float3x3)(m))

// Reduced precision is unsafe in this toolchain, so these are all full floats.
#define fixed float
#define fixed2 float2
#define fixed3 float3
#define fixed4 float4
#define fixed2x2 float2x2
#define fixed3x3 float3x3
#define fixed4x4 float4x4
#define half float
#define half2 float2
#define half3 float3
#define half4 float4
#define half2x2 float2x2
#define half3x3 float3x3
#define half4x4 float4x4

// Every texture is bound with a sampler of its own, so the one named in a call is never used.
#define sampler2D Texture2D
#define sampler3D Texture3D
#define samplerCUBE TextureCube
SamplerState mg_sampler;
SamplerComparisonState mg_comparison;

float4 tex2D(Texture2D t, float2 uv) { return t.Sample(mg_sampler, uv); }
float4 tex2Dlod(Texture2D t, float4 uv) { return t.SampleLevel(mg_sampler, uv.xy, uv.w); }
float4 tex2Dbias(Texture2D t, float4 uv) { return t.SampleBias(mg_sampler, uv.xy, uv.w); }
float4 tex2Dgrad(Texture2D t, float2 uv, float2 dx, float2 dy) { return t.SampleGrad(mg_sampler, uv, dx, dy); }
float4 tex2Dproj(Texture2D t, float4 uv) { return t.Sample(mg_sampler, uv.xy / uv.w); }
float4 tex3D(Texture3D t, float3 uv) { return t.Sample(mg_sampler, uv); }
float4 tex3Dlod(Texture3D t, float4 uv) { return t.SampleLevel(mg_sampler, uv.xyz, uv.w); }
float4 texCUBE(TextureCube t, float3 direction) { return t.Sample(mg_sampler, direction); }
float4 texCUBElod(TextureCube t, float4 direction) { return t.SampleLevel(mg_sampler, direction.xyz, direction.w); }

#define MG_SAMPLE(t, uv) t.Sample(mg_sampler, uv)
#define MG_SAMPLE_LEVEL(t, uv, level) t.SampleLevel(mg_sampler, uv, level)
#define MG_SAMPLE_SHADOW(t, uv, depth) t.SampleCmpLevelZero(mg_comparison, uv, depth)
