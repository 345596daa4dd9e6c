// Cg's sampling functions, and the texture macros of HLSLSupport.

#define sampler2D_half Texture2D
#define sampler2D_float Texture2D
#define sampler3D_half Texture3D
#define sampler3D_float Texture3D
#define samplerCUBE_half TextureCube
#define samplerCUBE_float TextureCube
#define Texture2D_half Texture2D
#define Texture2D_float Texture2D
#define Texture3D_half Texture3D
#define Texture3D_float Texture3D
#define TextureCube_half TextureCube
#define TextureCube_float TextureCube
#define Texture2DArray_half Texture2DArray
#define Texture2DArray_float Texture2DArray

// A one-dimensional texture is the middle row of a two-dimensional one.
#define sampler1D Texture2D
float4 tex1D(Texture2D t, float u) { return t.Sample(mg_sampler, float2(u, 0.5)); }
float4 tex1Dlod(Texture2D t, float4 u) { return t.SampleLevel(mg_sampler, float2(u.x, 0.5), u.w); }

float4 tex2D(Texture2D t, float2 uv, float2 dx, float2 dy) { return t.SampleGrad(mg_sampler, uv, dx, dy); }
float4 tex2Dproj(Texture2D t, float3 uv) { return t.Sample(mg_sampler, uv.xy / uv.z); }
float4 tex3D(Texture3D t, float3 uv, float3 dx, float3 dy) { return t.SampleGrad(mg_sampler, uv, dx, dy); }
float4 tex3Dgrad(Texture3D t, float3 uv, float3 dx, float3 dy) { return t.SampleGrad(mg_sampler, uv, dx, dy); }
float4 tex3Dbias(Texture3D t, float4 uv) { return t.SampleBias(mg_sampler, uv.xyz, uv.w); }
float4 tex3Dproj(Texture3D t, float4 uv) { return t.Sample(mg_sampler, uv.xyz / uv.w); }
float4 texCUBE(TextureCube t, float3 direction, float3 dx, float3 dy) { return t.SampleGrad(mg_sampler, direction, dx, dy); }
float4 texCUBEgrad(TextureCube t, float3 direction, float3 dx, float3 dy) { return t.SampleGrad(mg_sampler, direction, dx, dy); }
float4 texCUBEbias(TextureCube t, float4 direction) { return t.SampleBias(mg_sampler, direction.xyz, direction.w); }
float4 texCUBEproj(TextureCube t, float4 direction) { return t.Sample(mg_sampler, direction.xyz / direction.w); }

#define MG_DECLARE_TEXTURE(type, name) type name; SamplerState sampler##name
#define UNITY_DECLARE_TEX2D(name) MG_DECLARE_TEXTURE(Texture2D, name)
#define UNITY_DECLARE_TEX2D_HALF(name) MG_DECLARE_TEXTURE(Texture2D, name)
#define UNITY_DECLARE_TEX2D_FLOAT(name) MG_DECLARE_TEXTURE(Texture2D, name)
#define UNITY_DECLARE_TEX3D(name) MG_DECLARE_TEXTURE(Texture3D, name)
#define UNITY_DECLARE_TEX3D_HALF(name) MG_DECLARE_TEXTURE(Texture3D, name)
#define UNITY_DECLARE_TEX3D_FLOAT(name) MG_DECLARE_TEXTURE(Texture3D, name)
#define UNITY_DECLARE_TEXCUBE(name) MG_DECLARE_TEXTURE(TextureCube, name)
#define UNITY_DECLARE_TEX2DARRAY(name) MG_DECLARE_TEXTURE(Texture2DArray, name)
#define UNITY_DECLARE_TEXCUBEARRAY(name) MG_DECLARE_TEXTURE(TextureCubeArray, name)
#define UNITY_DECLARE_SHADOWMAP(name) Texture2D name; SamplerComparisonState sampler##name
#define UNITY_DECLARE_TEXCUBEARRAY_NOSAMPLER(name) TextureCubeArray name
#define UNITY_DECLARE_TEX2D_NOSAMPLER(name) Texture2D name
#define UNITY_DECLARE_TEX2D_NOSAMPLER_HALF(name) Texture2D name
#define UNITY_DECLARE_TEX2D_NOSAMPLER_FLOAT(name) Texture2D name
#define UNITY_DECLARE_TEX3D_NOSAMPLER(name) Texture3D name
#define UNITY_DECLARE_TEXCUBE_NOSAMPLER(name) TextureCube name
#define UNITY_DECLARE_TEX2DARRAY_NOSAMPLER(name) Texture2DArray name
#define UNITY_DECLARE_DEPTH_TEXTURE(name) Texture2D name
#define UNITY_DECLARE_SCREENSPACE_TEXTURE(name) Texture2D name;

#define UNITY_ARGS_TEX2D(name) Texture2D name, SamplerState sampler##name
#define UNITY_ARGS_TEX3D(name) Texture3D name, SamplerState sampler##name
#define UNITY_ARGS_TEXCUBE(name) TextureCube name, SamplerState sampler##name
#define UNITY_ARGS_TEX2DARRAY(name) Texture2DArray name, SamplerState sampler##name
#define UNITY_PASS_TEX2D(name) name, mg_sampler
#define UNITY_PASS_TEX3D(name) name, mg_sampler
#define UNITY_PASS_TEXCUBE(name) name, mg_sampler
#define UNITY_PASS_TEX2DARRAY(name) name, mg_sampler
#define UNITY_PASS_TEXCUBE_SAMPLER(name, owner) name, sampler##owner

#define UNITY_SAMPLE_TEX2D(name, uv) name.Sample(mg_sampler, (float2)(uv))
#define UNITY_SAMPLE_TEX3D(name, uv) name.Sample(mg_sampler, (float3)(uv))
#define UNITY_SAMPLE_TEXCUBE(name, direction) name.Sample(mg_sampler, (float3)(direction))
#define UNITY_SAMPLE_TEX2DARRAY(name, uv) name.Sample(mg_sampler, (float3)(uv))
#define UNITY_SAMPLE_TEXCUBEARRAY(name, place) name.Sample(mg_sampler, (float4)(place))
#define UNITY_SAMPLE_TEXCUBEARRAY_LOD(name, place, level) name.SampleLevel(mg_sampler, (float4)(place), level)
#define UNITY_SAMPLE_SHADOW(name, place) MG_SAMPLE_SHADOW(name, (place).xy, (place).z)
#define UNITY_SAMPLE_SHADOW_PROJ(name, place) UNITY_SAMPLE_SHADOW(name, (place).xyz / (place).w)
#define UNITY_SAMPLE_TEX2D_LOD(name, uv, level) name.SampleLevel(mg_sampler, (float2)(uv), level)
#define UNITY_SAMPLE_TEX3D_LOD(name, uv, level) name.SampleLevel(mg_sampler, (float3)(uv), level)
#define UNITY_SAMPLE_TEXCUBE_LOD(name, direction, level) name.SampleLevel(mg_sampler, (float3)(direction), level)
#define UNITY_SAMPLE_TEX2DARRAY_LOD(name, uv, level) name.SampleLevel(mg_sampler, (float3)(uv), level)
#define UNITY_SAMPLE_TEX2DARRAY_GRAD(name, uv, dx, dy) name.SampleGrad(mg_sampler, (float3)(uv), dx, dy)
#define UNITY_SAMPLE_TEX2D_SAMPLER(name, owner, uv) name.Sample(sampler##owner, (float2)(uv))
#define UNITY_SAMPLE_TEX3D_SAMPLER(name, owner, uv) name.Sample(sampler##owner, (float3)(uv))
#define UNITY_SAMPLE_TEXCUBE_SAMPLER(name, owner, direction) name.Sample(sampler##owner, (float3)(direction))
#define UNITY_SAMPLE_TEX2DARRAY_SAMPLER(name, owner, uv) name.Sample(sampler##owner, (float3)(uv))
#define UNITY_SAMPLE_TEX2D_SAMPLER_LOD(name, owner, uv, level) name.SampleLevel(sampler##owner, (float2)(uv), level)
#define UNITY_SAMPLE_TEX3D_SAMPLER_LOD(name, owner, uv, level) name.SampleLevel(sampler##owner, (float3)(uv), level)
#define UNITY_SAMPLE_TEXCUBE_SAMPLER_LOD(name, owner, direction, level) name.SampleLevel(sampler##owner, (float3)(direction), level)
#define UNITY_SAMPLE_TEX2DARRAY_SAMPLER_LOD(name, owner, uv, level) name.SampleLevel(sampler##owner, (float3)(uv), level)
#define UNITY_SAMPLE_SCREENSPACE_TEXTURE(name, uv) tex2D(name, uv)

#define SAMPLE_RAW_DEPTH_TEXTURE(name, uv) tex2D(name, uv)
#define SAMPLE_RAW_DEPTH_TEXTURE_PROJ(name, uv) tex2Dproj(name, uv)
#define SAMPLE_RAW_DEPTH_TEXTURE_LOD(name, uv) tex2Dlod(name, uv)
#define SAMPLE_DEPTH_TEXTURE(name, uv) (tex2D(name, uv).r)
#define SAMPLE_DEPTH_TEXTURE_PROJ(name, uv) (tex2Dproj(name, uv).r)
#define SAMPLE_DEPTH_TEXTURE_LOD(name, uv) (tex2Dlod(name, uv).r)
#define SAMPLE_DEPTH_CUBE_TEXTURE(name, direction) (texCUBE(name, direction).r)
#define UNITY_SAMPLE_DEPTH(texel) (texel).r
#define UNITY_SAMPLE_1CHANNEL(name, uv) (tex2D(name, uv).a)
