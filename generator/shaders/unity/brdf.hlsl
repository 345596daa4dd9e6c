// The terms of UnityStandardBRDF and Lighting that lighting/brdf.hlsl does not need itself.

float Pow4(float x) { return (x * x) * (x * x); }
float2 Pow4(float2 x) { return (x * x) * (x * x); }
float3 Pow4(float3 x) { return (x * x) * (x * x); }
float4 Pow4(float4 x) { return (x * x) * (x * x); }
float2 Pow5(float2 x) { return Pow4(x) * x; }
float3 Pow5(float3 x) { return Pow4(x) * x; }
float4 Pow5(float4 x) { return Pow4(x) * x; }

float DotClamped(float3 a, float3 b) { return saturate(dot(a, b)); }
float LambertTerm(float3 normal, float3 to_light) { return DotClamped(normal, to_light); }
float BlinnTerm(float3 normal, float3 halfway) { return DotClamped(normal, halfway); }

float SmoothnessToPerceptualRoughness(float smoothness) { return 1.0 - smoothness; }
float PerceptualRoughnessToRoughness(float perceptual) { return perceptual * perceptual; }
float RoughnessToPerceptualRoughness(float roughness) { return sqrt(roughness); }
float SmoothnessToRoughness(float smoothness) { return PerceptualRoughnessToRoughness(1.0 - smoothness); }

// The Blinn-Phong exponent whose lobe is as wide as Beckmann's: 2 / roughness^2 - 2.
float PerceptualRoughnessToSpecPower(float perceptual) { return max(2.0 / max(Pow4(perceptual), 1e-4) - 2.0, 1e-4); }
float RoughnessToSpecPower(float perceptual) { return PerceptualRoughnessToSpecPower(perceptual); }

float3 FresnelLerpFast(float3 f0, float3 f90, float cosine) { return lerp(f0, f90, Pow4(1.0 - cosine)); }
float SmithVisibilityTerm(float nl, float nv, float k) { return 1.0 / (lerp(nl, 1.0, k) * lerp(nv, 1.0, k) + 1e-5); }
float SmithBeckmannVisibilityTerm(float nl, float nv, float roughness) { return 0.25 * SmithVisibilityTerm(nl, nv, roughness * sqrt(2.0 / UNITY_PI)); }
float NDFBlinnPhongNormalizedTerm(float nh, float exponent) { return pow(nh, exponent) * (exponent + 2.0) * UNITY_INV_TWO_PI; }

// One quality serves all three tiers.
#define BRDF1_Unity_PBS UNITY_BRDF_PBS
#define BRDF2_Unity_PBS UNITY_BRDF_PBS
#define BRDF3_Unity_PBS UNITY_BRDF_PBS

// Lightmaps hold no specular light, so older code that adds this term adds nothing.
#define UNITY_BRDF_GI(diffuse, specular, one_minus_reflectivity, smoothness, normal, view, occlusion, gi) MG_ZERO3

UnityGI mg_light_alone(UnityLight light)
{
    UnityGI gi = (UnityGI)0;
    gi.light = light;
    return gi;
}

float4 UnityLambertLight(SurfaceOutput s, UnityLight light) { return LightingLambert(s, mg_light_alone(light)); }
float4 UnityBlinnPhongLight(SurfaceOutput s, float3 view, UnityLight light) { return LightingBlinnPhong(s, view, mg_light_alone(light)); }
