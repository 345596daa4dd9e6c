// Standard and StandardSpecular: Disney diffuse, and GGX with Smith visibility and Schlick Fresnel.
// Light colours have pi folded in, so white light on a white surface gives 1.

#define MG_DIELECTRIC 0.04

float Pow5(float x) { return x * x * (x * x) * x; }
half mg_pow5(half x) { return x * x * (x * x) * x; }
half3 FresnelTerm(half3 f0, half cosine) { return f0 + (1.0 - f0) * mg_pow5(1.0 - cosine); }
half3 FresnelLerp(half3 f0, half3 f90, half cosine) { return lerp(f0, f90, mg_pow5(1.0 - cosine)); }

half DisneyDiffuse(half nv, half nl, half lh, half perceptual_roughness)
{
    half grazing = 2.0 * lh * lh * perceptual_roughness - 0.5;
    return (1.0 + grazing * mg_pow5(1.0 - nl)) * (1.0 + grazing * mg_pow5(1.0 - nv));
}

float GGXTerm(float nh, float roughness)
{
    float a2 = roughness * roughness;
    float d = nh * nh * (a2 - 1.0) + 1.0;
    return a2 / (UNITY_PI * (d * d + 1e-7));
}

float SmithJointGGXVisibilityTerm(float nl, float nv, float roughness)
{
    return 0.5 / (lerp(2.0 * nl * nv, nl + nv, roughness) + 1e-5);
}

half OneMinusReflectivityFromMetallic(half metallic) { return (1.0 - MG_DIELECTRIC) * (1.0 - metallic); }

half3 DiffuseAndSpecularFromMetallic(half3 albedo, half metallic, out half3 specular, out half one_minus_reflectivity)
{
    specular = lerp(half3(MG_ONE3 * MG_DIELECTRIC), albedo, metallic);
    one_minus_reflectivity = OneMinusReflectivityFromMetallic(metallic);
    return albedo * one_minus_reflectivity;
}

half3 EnergyConservationBetweenDiffuseAndSpecular(half3 albedo, half3 specular, out half one_minus_reflectivity)
{
    one_minus_reflectivity = 1.0 - max(specular.r, max(specular.g, specular.b));
    return albedo * one_minus_reflectivity;
}

// Under premultiplied blending only the diffuse part fades, and what is reflected hides the background.
half3 PreMultiplyAlpha(half3 diffuse, half alpha, half one_minus_reflectivity, out half coverage)
{
    half3 faded = diffuse;
    coverage = alpha;
    if (_ALPHAPREMULTIPLY_ON) {
        faded *= alpha;
        coverage = 1.0 - one_minus_reflectivity * (1.0 - alpha);
    }
    return faded;
}

half3 mg_standard_indirect(half3 diffuse, half3 specular, half one_minus_reflectivity, half smoothness, half nv, UnityIndirect indirect)
{
    half roughness = max((1.0 - smoothness) * (1.0 - smoothness), 0.002);
    half3 grazing = half3(MG_ONE3) * saturate(smoothness + 1.0 - one_minus_reflectivity);
    return diffuse * indirect.diffuse + indirect.specular * FresnelLerp(specular, grazing, nv) / (roughness * roughness + 1.0);
}

half4 UNITY_BRDF_PBS(half3 diffuse, half3 specular, half one_minus_reflectivity, float smoothness, float3 normal,
                     float3 view, UnityLight light, UnityIndirect indirect)
{
    float3 halfway = mg_safe_normalize(light.dir + view);
    float nv = abs(dot(normal, view));
    float nl = saturate(dot(normal, light.dir));
    float lh = saturate(dot(light.dir, halfway));
    float perceptual = 1.0 - smoothness;
    float roughness = max(perceptual * perceptual, 0.002);
    float highlight = SmithJointGGXVisibilityTerm(nl, nv, roughness) * GGXTerm(saturate(dot(normal, halfway)), roughness) * UNITY_PI;
    float3 direct = diffuse * DisneyDiffuse(nv, nl, lh, perceptual) + FresnelTerm(specular, lh) * highlight;
    return half4(half3(direct * light.color * nl) + mg_standard_indirect(diffuse, specular, one_minus_reflectivity, smoothness, nv, indirect), 1.0);
}

// The metallic workflow is the specular one, once the colours are split.
struct MgPhysical {
    half3 diffuse;
    half3 specular;
    half one_minus_reflectivity;
    half alpha;
};

MgPhysical mg_from_metallic(SurfaceOutputStandard s)
{
    MgPhysical p;
    p.diffuse = DiffuseAndSpecularFromMetallic(s.Albedo, s.Metallic, p.specular, p.one_minus_reflectivity);
    p.diffuse = PreMultiplyAlpha(p.diffuse, s.Alpha, p.one_minus_reflectivity, p.alpha);
    return p;
}

MgPhysical mg_from_specular(SurfaceOutputStandardSpecular s)
{
    MgPhysical p;
    p.specular = s.Specular;
    p.diffuse = EnergyConservationBetweenDiffuseAndSpecular(s.Albedo, s.Specular, p.one_minus_reflectivity);
    p.diffuse = PreMultiplyAlpha(p.diffuse, s.Alpha, p.one_minus_reflectivity, p.alpha);
    return p;
}

half4 mg_standard(MgPhysical p, float smoothness, float3 normal, float3 view, UnityGI gi)
{
    return half4(UNITY_BRDF_PBS(p.diffuse, p.specular, p.one_minus_reflectivity, smoothness, normal, view, gi.light, gi.indirect).rgb, p.alpha);
}

half4 LightingStandard(SurfaceOutputStandard s, float3 view, UnityGI gi)
{
    return mg_standard(mg_from_metallic(s), s.Smoothness, normalize(s.Normal), view, gi);
}

half4 LightingStandardSpecular(SurfaceOutputStandardSpecular s, float3 view, UnityGI gi)
{
    return mg_standard(mg_from_specular(s), s.Smoothness, normalize(s.Normal), view, gi);
}

void LightingStandard_GI(SurfaceOutputStandard s, UnityGIInput data, inout UnityGI gi)
{
    gi = mg_glossy_gi(data, s.Occlusion, s.Smoothness, s.Normal);
}

void LightingStandardSpecular_GI(SurfaceOutputStandardSpecular s, UnityGIInput data, inout UnityGI gi)
{
    gi = mg_glossy_gi(data, s.Occlusion, s.Smoothness, s.Normal);
}

float4 LightingStandard_Deferred(SurfaceOutputStandard s, float3 view, UnityGI gi, out float4 diffuse, out float4 specular, out float4 normal)
{
    MgPhysical p = mg_from_metallic(s);
    diffuse = float4(p.diffuse, s.Occlusion);
    specular = float4(p.specular, s.Smoothness);
    normal = float4(s.Normal * 0.5 + 0.5, MG_MODEL_STANDARD);
    return float4(s.Emission + mg_standard_indirect(p.diffuse, p.specular, p.one_minus_reflectivity, s.Smoothness, abs(dot(s.Normal, view)), gi.indirect), 1.0);
}

float4 LightingStandardSpecular_Deferred(SurfaceOutputStandardSpecular s, float3 view, UnityGI gi, out float4 diffuse, out float4 specular, out float4 normal)
{
    MgPhysical p = mg_from_specular(s);
    diffuse = float4(p.diffuse, s.Occlusion);
    specular = float4(p.specular, s.Smoothness);
    normal = float4(s.Normal * 0.5 + 0.5, MG_MODEL_STANDARD);
    return float4(s.Emission + mg_standard_indirect(p.diffuse, p.specular, p.one_minus_reflectivity, s.Smoothness, abs(dot(s.Normal, view)), gi.indirect), 1.0);
}
