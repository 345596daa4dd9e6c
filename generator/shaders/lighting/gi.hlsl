// Indirect light: ambient colour, probes and lightmaps.

float3 ShadeSH9(float4 n)
{
    float4 products = n.xyzz * n.yzzx;
    float3 sum = float3(dot(mg_Probe[0], n), dot(mg_Probe[1], n), dot(mg_Probe[2], n));
    sum += float3(dot(mg_Probe[3], products), dot(mg_Probe[4], products), dot(mg_Probe[5], products));
    return sum + mg_Probe[6].rgb * (n.x * n.x - n.y * n.y);
}

float3 DecodeDirectionalLightmap(float3 color, float4 direction, float3 normal)
{
    return color * ((dot(normal, direction.xyz - 0.5) + 0.5) / max(direction.w, 1e-4));
}

half3 mg_indirect_diffuse(float3 normal, float4 lightmap_uv, half3 vertex_light)
{
    half3 sum = MG_ZERO3;
    if (LIGHTPROBE_SH)
        sum = max(ShadeSH9(float4(normal, 1.0)), MG_ZERO3);
    if (!(LIGHTPROBE_SH || LIGHTMAP_ON || DYNAMICLIGHTMAP_ON || MG_NO_AMBIENT))
        sum = mg_AmbientColor.rgb;
    if (LIGHTMAP_ON) {
        sum = MG_SAMPLE(mg_Lightmap, lightmap_uv.xy).rgb;
        if (DIRLIGHTMAP_COMBINED)
            sum = DecodeDirectionalLightmap(sum, MG_SAMPLE(mg_LightmapDirection, lightmap_uv.xy), normal);
    }
    if (DYNAMICLIGHTMAP_ON) {
        half3 bounced = MG_SAMPLE(mg_DynamicLightmap, lightmap_uv.zw).rgb;
        if (DIRLIGHTMAP_COMBINED)
            bounced = DecodeDirectionalLightmap(bounced, MG_SAMPLE(mg_DynamicLightmapDirection, lightmap_uv.zw), normal);
        sum += bounced;
    }
    if (VERTEXLIGHT_ON || _ADDITIONAL_LIGHTS_VERTEX)
        sum += vertex_light;
    return sum;
}

// The reflection probe is the specular half of ambient light, so `noambient` takes it away too.
half3 mg_reflection(float3 direction, float perceptual_roughness)
{
    float level = perceptual_roughness * (1.7 - 0.7 * perceptual_roughness) * mg_ReflectionParams.y;
    half3 radiance = MG_ZERO3;
    if (!MG_NO_AMBIENT)
        radiance = MG_SAMPLE_LEVEL(mg_ReflectionProbe, direction, level).rgb * mg_ReflectionParams.x;
    return radiance;
}

Unity_GlossyEnvironmentData UnityGlossyEnvironmentSetup(float smoothness, float3 view, float3 normal, float3 fresnel0)
{
    Unity_GlossyEnvironmentData glossy;
    glossy.roughness = 1.0 - smoothness;
    glossy.reflUVW = reflect(-view, normal);
    return glossy;
}

UnityGI UnityGlobalIllumination(UnityGIInput data, half occlusion, float3 normal)
{
    UnityGI gi;
    gi.light = data.light;
    gi.light.color *= data.atten;
    gi.indirect.diffuse = mg_indirect_diffuse(normal, data.lightmapUV, data.ambient) * occlusion;
    gi.indirect.specular = MG_ZERO3;
    return gi;
}

UnityGI UnityGlobalIllumination(UnityGIInput data, half occlusion, float3 normal, Unity_GlossyEnvironmentData glossy)
{
    UnityGI gi = UnityGlobalIllumination(data, occlusion, normal);
    gi.indirect.specular = mg_reflection(glossy.reflUVW, glossy.roughness) * occlusion;
    return gi;
}

UnityGI mg_glossy_gi(UnityGIInput data, half occlusion, float smoothness, float3 normal)
{
    return UnityGlobalIllumination(data, occlusion, normal, UnityGlossyEnvironmentSetup(smoothness, data.worldViewDir, normal, MG_ZERO3));
}
