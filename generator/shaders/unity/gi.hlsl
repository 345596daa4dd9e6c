// UnityGlobalIllumination and UnityImageBasedLighting, beyond lighting/gi.hlsl.

#define UNITY_LIGHT_FUNCTION_APPLY_INDIRECT 1

void ResetUnityLight(out UnityLight light)
{
    light = (UnityLight)0;
    light.dir.y = 1.0;
}

void ResetUnityGI(out UnityGI gi)
{
    gi = (UnityGI)0;
    ResetUnityLight(gi.light);
}

float perceptualRoughnessToMipmapLevel(float perceptual) { return perceptual * mg_ReflectionParams.y; }
float mipmapLevelToPerceptualRoughness(float level) { return level / mg_ReflectionParams.y; }

float3 Unity_GlossyEnvironment(TextureCube probe, SamplerState unused, float4 decode, Unity_GlossyEnvironmentData glossy)
{
    float level = perceptualRoughnessToMipmapLevel(glossy.roughness * (1.7 - 0.7 * glossy.roughness));
    return DecodeHDR(probe.SampleLevel(mg_sampler, glossy.reflUVW, level), decode);
}

UnityGI UnityGI_Base(UnityGIInput data, float occlusion, float3 normal) { return UnityGlobalIllumination(data, occlusion, normal); }

float3 UnityGI_IndirectSpecular(UnityGIInput data, float occlusion, Unity_GlossyEnvironmentData glossy)
{
    return mg_reflection(glossy.reflUVW, glossy.roughness) * occlusion;
}

float3 UnityGI_IndirectSpecular(UnityGIInput data, float occlusion, float3 normal, Unity_GlossyEnvironmentData glossy)
{
    return UnityGI_IndirectSpecular(data, occlusion, glossy);
}

UnityGI UnityGlobalIllumination(UnityGIInput data, float occlusion, float smoothness, float3 normal)
{
    return mg_glossy_gi(data, occlusion, smoothness, normal);
}

UnityGI UnityGlobalIllumination(UnityGIInput data, float occlusion, float smoothness, float3 normal, bool reflections)
{
    UnityGI gi = mg_glossy_gi(data, occlusion, smoothness, normal);
    if (!reflections)
        gi.indirect.specular = MG_ZERO3;
    return gi;
}

#define UNITY_GLOSSY_ENV_FROM_SURFACE(name, s, data) \
    Unity_GlossyEnvironmentData name = UnityGlossyEnvironmentSetup(s.Smoothness, data.worldViewDir, s.Normal, MG_ZERO3)
#define UNITY_GI(result, s, data) result = mg_glossy_gi(data, s.Occlusion, s.Smoothness, s.Normal);

float UnitySampleBakedOcclusion(float2 lightmap_uv, float3 position) { return mg_mix_shadow_mask(1.0, mg_shadow_mask(lightmap_uv), mg_LightMaskChannel); }
float4 UnityGetRawBakedOcclusions(float2 lightmap_uv, float3 position) { return mg_shadow_mask(lightmap_uv); }

// Shadows end at the last cascade and do not fade before it.
float UnityComputeShadowFadeDistance(float3 position, float depth) { return depth; }
float UnityComputeShadowFade(float depth) { return step(mg_ShadowSplits.w, depth); }
float UnityMixRealtimeAndBakedShadows(float realtime, float baked, float fade) { return min(lerp(realtime, 1.0, fade), baked); }
