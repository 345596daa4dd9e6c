// Lit and MetallicBlinnPhong: cheaper models that shade what Standard shades.

uniform float _FresnelStrength = 1.0;

half3 mg_lit_indirect(MgPhysical p, SurfaceOutputStandard s, float3 view, UnityIndirect indirect)
{
    half roughness = (1.0 - s.Smoothness) * (1.0 - s.Smoothness);
    half edge = 1.0 - saturate(dot(s.Normal, view));
    half3 grazing = half3(MG_ONE3) * half(saturate(s.Smoothness + 1.0 - p.one_minus_reflectivity));
    half3 tint = lerp(p.specular, grazing, _FresnelStrength * (edge * edge) * (edge * edge));
    return indirect.diffuse * p.diffuse + indirect.specular * tint / (roughness * roughness + 1.0);
}

half4 LightingLit(SurfaceOutputStandard s, float3 view, UnityGI gi)
{
    MgPhysical p = mg_from_metallic(s);
    float3 halfway = mg_safe_normalize(gi.light.dir + view);
    float nh = saturate(dot(s.Normal, halfway));
    float lh = saturate(dot(gi.light.dir, halfway));
    float roughness = (1.0 - s.Smoothness) * (1.0 - s.Smoothness);
    float r2 = roughness * roughness;
    float d = nh * nh * (r2 - 1.0) + 1.00001;
    float highlight = r2 / (d * d * max(0.1, lh * lh) * (roughness * 4.0 + 2.0));
    half3 direct = (p.specular * highlight + p.diffuse) * gi.light.color * saturate(dot(s.Normal, gi.light.dir));
    return half4(direct + mg_lit_indirect(p, s, view, gi.indirect), s.Alpha);
}

void LightingLit_GI(SurfaceOutputStandard s, UnityGIInput data, inout UnityGI gi) { LightingStandard_GI(s, data, gi); }

float4 LightingLit_Deferred(SurfaceOutputStandard s, float3 view, UnityGI gi, out float4 diffuse, out float4 specular, out float4 normal)
{
    MgPhysical p = mg_from_metallic(s);
    diffuse = float4(p.diffuse, s.Occlusion);
    specular = float4(p.specular, s.Smoothness);
    normal = float4(s.Normal * 0.5 + 0.5, MG_MODEL_LIT);
    return float4(s.Emission + mg_lit_indirect(p, s, view, gi.indirect), 1.0);
}

// The specular colour is mixed from the unscaled albedo: from the scaled one, pure metal is black.
// For the same reason metal mirrors the reflection probe, though with no Fresnel term.
half4 LightingMetallicBlinnPhong(SurfaceOutputStandard s, float3 view, UnityGI gi)
{
    MgPhysical p = mg_from_metallic(s);
    float highlight = mg_blinn_phong(s.Normal, gi.light.dir, view, exp2(10.0 * s.Smoothness + 1.0)) * s.Smoothness * 16.0;
    half3 diffuse_light = gi.light.color * saturate(dot(s.Normal, gi.light.dir)) + gi.indirect.diffuse;
    float3 specular_light = gi.light.color * highlight + gi.indirect.specular * s.Metallic;
    return float4(p.diffuse * diffuse_light + p.specular * specular_light, p.alpha);
}

void LightingMetallicBlinnPhong_GI(SurfaceOutputStandard s, UnityGIInput data, inout UnityGI gi) { LightingStandard_GI(s, data, gi); }
