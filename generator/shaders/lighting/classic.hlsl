// Lambert and BlinnPhong.

uniform float4 _SpecColor = float4(1.0, 1.0, 1.0, 1.0);

// Premultiplied blending fades the diffuse part here, as it does in the physically based models.
half3 mg_classic_albedo(SurfaceOutput s)
{
    half3 albedo = s.Albedo;
    if (_ALPHAPREMULTIPLY_ON)
        albedo *= s.Alpha;
    return albedo;
}

half4 LightingLambert(SurfaceOutput s, UnityGI gi)
{
    half3 light = gi.light.color * max(dot(s.Normal, gi.light.dir), 0.0) + gi.indirect.diffuse;
    return half4(mg_classic_albedo(s) * light, s.Alpha);
}

void LightingLambert_GI(SurfaceOutput s, UnityGIInput data, inout UnityGI gi) { gi = UnityGlobalIllumination(data, 1.0, s.Normal); }

float4 LightingLambert_Deferred(SurfaceOutput s, UnityGI gi, out float4 diffuse, out float4 specular, out float4 normal)
{
    diffuse = float4(s.Albedo, 1.0);
    specular = float4(0.0, 0.0, 0.0, 0.0);
    normal = float4(s.Normal * 0.5 + 0.5, MG_MODEL_BLINN_PHONG);
    return float4(s.Emission + s.Albedo * gi.indirect.diffuse, 1.0);
}

float4 LightingLambert_PrePass(SurfaceOutput s, float4 light) { return float4(s.Albedo * light.rgb, s.Alpha); }

// pow(0, 0) is undefined on a GPU, hence the floor under the cosine.
float mg_blinn_phong(float3 normal, float3 to_light, float3 view, float exponent)
{
    return pow(max(dot(normal, mg_safe_normalize(to_light + view)), 1e-20), exponent);
}

half4 LightingBlinnPhong(SurfaceOutput s, float3 view, UnityGI gi)
{
    float highlight = mg_blinn_phong(s.Normal, gi.light.dir, view, s.Specular * 128.0) * s.Gloss;
    return LightingLambert(s, gi) + half4(gi.light.color * _SpecColor.rgb * highlight, 0.0);
}

void LightingBlinnPhong_GI(SurfaceOutput s, UnityGIInput data, inout UnityGI gi) { LightingLambert_GI(s, data, gi); }

float4 LightingBlinnPhong_Deferred(SurfaceOutput s, float3 view, UnityGI gi, out float4 diffuse, out float4 specular, out float4 normal)
{
    float4 emission = LightingLambert_Deferred(s, gi, diffuse, specular, normal);
    specular = float4(_SpecColor.rgb * s.Gloss, s.Specular);
    return emission;
}

// The light buffer has the highlight's strength but not its colour, so the diffuse light tints it.
float4 LightingBlinnPhong_PrePass(SurfaceOutput s, float4 light)
{
    return float4(light.rgb * (s.Albedo + _SpecColor.rgb * (light.a * s.Gloss)), s.Alpha);
}
