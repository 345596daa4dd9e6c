// The structs that pass between surface, GI and lighting functions.
//
// In the library, `half` is for colours and for shares from 0 to 1. Positions, directions, smoothness
// and the height of a highlight need a float.

struct SurfaceOutput {
    half3 Albedo;
    float3 Normal;
    half3 Emission;
    half Specular;
    half Gloss;
    half Alpha;
};

struct SurfaceOutputStandard {
    half3 Albedo;
    float3 Normal;
    half3 Emission;
    half Metallic;
    float Smoothness;
    half Occlusion;
    half Alpha;
};

struct SurfaceOutputStandardSpecular {
    half3 Albedo;
    half3 Specular;
    float3 Normal;
    half3 Emission;
    float Smoothness;
    half Occlusion;
    half Alpha;
};

struct UnityLight {
    float3 color; // too great for a half, close to a lamp
    float3 dir;
    float ndotl;
};

struct UnityIndirect {
    half3 diffuse;
    half3 specular;
};

struct UnityGI {
    UnityLight light;
    UnityIndirect indirect;
};

struct UnityGIInput {
    UnityLight light;
    float3 worldPos;
    float3 worldViewDir;
    float atten;
    half3 ambient;     // light gathered per vertex
    float4 lightmapUV; // baked in xy, dynamic in zw
    // Code written for Unity fills these. Nothing reads them, as there is one probe and no box projection.
    float4 boxMin[2];
    float4 boxMax[2];
    float4 probePosition[2];
    float4 probeHDR[2];
};

struct Unity_GlossyEnvironmentData {
    float roughness; // perceptual
    float3 reflUVW;
};

// A light as it reaches the pixel.
struct MgLight {
    float3 direction; // to the light
    float attenuation;
    float4 color;
    float4 position;
    bool mg_is_the_pass_light;
};

// The G-buffer's normal has in alpha the model by which to light the pixel.
#define MG_MODEL_STANDARD 1.0
#define MG_MODEL_LIT (2.0 / 3.0)
#define MG_MODEL_BLINN_PHONG (1.0 / 3.0)
