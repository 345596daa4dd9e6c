// Cg's texture reads. An engine's own HLSL has them beside a material in GLSL too.

float4 tex2D(Texture2D t, float2 uv) { return t.Sample(mg_sampler, uv); }
float4 tex2Dlod(Texture2D t, float4 uv) { return t.SampleLevel(mg_sampler, uv.xy, uv.w); }
float4 tex2Dbias(Texture2D t, float4 uv) { return t.SampleBias(mg_sampler, uv.xy, uv.w); }
float4 tex2Dgrad(Texture2D t, float2 uv, float2 dx, float2 dy) { return t.SampleGrad(mg_sampler, uv, dx, dy); }
float4 tex2Dproj(Texture2D t, float4 uv) { return t.Sample(mg_sampler, uv.xy / uv.w); }
float4 tex3D(Texture3D t, float3 uv) { return t.Sample(mg_sampler, uv); }
float4 tex3Dlod(Texture3D t, float4 uv) { return t.SampleLevel(mg_sampler, uv.xyz, uv.w); }
float4 texCUBE(TextureCube t, float3 direction) { return t.Sample(mg_sampler, direction); }
float4 texCUBElod(TextureCube t, float4 direction) { return t.SampleLevel(mg_sampler, direction.xyz, direction.w); }
