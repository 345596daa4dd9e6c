// The structs that pass between surface, GI and lighting functions.

struct SurfaceOutput {
    float3 Albedo;
    float3 Normal;
    float3 Emission;
    float Specular;
    float Gloss;
    float Alpha;
};

struct SurfaceOutputStandard {
    float3 Albedo;
    float3 Normal;
    float3 Emission;
    float Metallic;
    float Smoothness;
    float Occlusion;
    float Alpha;
};

struct SurfaceOutputStandardSpecular {
    float3 Albedo;
    float3 Specular;
    float3 Normal;
    float3 Emission;
    float Smoothness;
    float Occlusion;
    float Alpha;
};

struct UnityLight {
    float3 color;
    float3 dir;
    float ndotl;
};

struct UnityIndirect {
    float3 diffuse;
    float3 specular;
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
    float3 ambient;    // light gathered per vertex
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
