// AutoLight's attenuation, and UnityCG's vertex lights and spherical harmonics.

#define MG_DEFINED_USING_DIRECTIONAL_LIGHT DIRECTIONAL DIRECTIONAL_COOKIE
#define MG_DEFINED_USING_LIGHT_MULTI_COMPILE DIRECTIONAL DIRECTIONAL_COOKIE POINT POINT_COOKIE SPOT
#define MG_DEFINED_UNITY_SHOULD_SAMPLE_SH LIGHTPROBE_SH

float mg_shadow_at(float3 position)
{
    float lit = mg_directional_shadow(position, mg_eye_depth(position));
    if (SHADOWS_DEPTH)
        lit = lerp(1.0, mg_spot_shadow(position), mg_ShadowParams.x);
    if (SHADOWS_CUBE)
        lit = lerp(1.0, mg_point_shadow(position), mg_ShadowParams.x);
    return lit;
}

float mg_attenuation_at(float3 position) { return mg_light_attenuation(position, mg_eye_depth(position)); }

// A hand-written pass's template carries the world position itself, so these macros ask nothing of
// the user's structs or of the names in them.
#define SHADOW_COORDS(index)
#define UNITY_SHADOW_COORDS(index)
#define DECLARE_LIGHT_COORDS(index)
#define LIGHTING_COORDS(light, shadow)
#define UNITY_LIGHTING_COORDS(light, shadow)
#define TRANSFER_SHADOW(output)
#define TRANSFER_SHADOW_WPOS(output, position)
#define UNITY_TRANSFER_SHADOW(output, lightmap_uv)
#define COMPUTE_LIGHT_COORDS(output)
#define TRANSFER_VERTEX_TO_FRAGMENT(output)
#define UNITY_TRANSFER_LIGHTING(output, lightmap_uv)

static float3 mg_pass_position;

#define SHADOW_ATTENUATION(input) mg_shadow_at(mg_pass_position)
#define LIGHT_ATTENUATION(input) mg_attenuation_at(mg_pass_position)
#define UNITY_SHADOW_ATTENUATION(input, position) mg_shadow_at((position).xyz)
#define UNITY_LIGHT_ATTENUATION(name, input, position) float name = mg_attenuation_at((position).xyz);

// From a spot's unity_WorldToShadow[0], or from a point light to the position.
float UnitySampleShadowmap(float4 at) { return lerp(1.0, mg_shadow_tap(at.xyz / at.w, float2(0.0, 0.0)), mg_ShadowParams.x); }
float UnitySampleShadowmap(float3 from_light) { return lerp(1.0, mg_point_shadow(mg_LightPosition.xyz + from_light), mg_ShadowParams.x); }

float UnityComputeForwardShadows(float2 lightmap_uv, float3 position, float4 screen)
{
    return mg_mix_shadow_mask(mg_shadow_at(position), mg_shadow_mask(lightmap_uv), mg_LightMaskChannel);
}

#define unityShadowCoord float
#define unityShadowCoord2 float2
#define unityShadowCoord3 float3
#define unityShadowCoord4 float4
#define unityShadowCoord4x4 float4x4

// Four point lights, one to a component. Each falls off as 1 / (1 + falloff d^2).
float3 Shade4PointLights(float4 x, float4 y, float4 z, float3 color0, float3 color1, float3 color2, float3 color3,
                         float4 falloff, float3 position, float3 normal)
{
    float4x3 offsets = transpose(float3x4(x - position.x, y - position.y, z - position.z));
    float4 squares = max(float4(dot(offsets[0], offsets[0]), dot(offsets[1], offsets[1]), dot(offsets[2], offsets[2]), dot(offsets[3], offsets[3])), 1e-6);
    float4 shares = max(mul(offsets, normal) * rsqrt(squares), 0.0) / (1.0 + falloff * squares);
    return mul(shares, float4x3(color0, color1, color2, color3));
}

// Ambient light and the first `count` vertex lights, for a vertex in object space. None is a spot.
float3 ShadeVertexLightsFull(float4 vertex, float3 normal, int count, bool spots)
{
    float4 used = step(float4(1.0, 2.0, 3.0, 4.0), (float4)count);
    return mg_AmbientColor.rgb + Shade4PointLights(unity_4LightPosX0, unity_4LightPosY0, unity_4LightPosZ0,
                                                   mg_VertexLightColors[0].rgb * used.x, mg_VertexLightColors[1].rgb * used.y,
                                                   mg_VertexLightColors[2].rgb * used.z, mg_VertexLightColors[3].rgb * used.w,
                                                   unity_4LightAtten0, mg_to_world(vertex.xyz), UnityObjectToWorldNormal(normal));
}

float3 ShadeVertexLights(float4 vertex, float3 normal) { return ShadeVertexLightsFull(vertex, normal, 4, false); }

float3 SHEvalLinearL0L1(float4 normal) { return float3(dot(mg_Probe[0], normal), dot(mg_Probe[1], normal), dot(mg_Probe[2], normal)); }
float3 SHEvalLinearL2(float4 normal) { return ShadeSH9(normal) - SHEvalLinearL0L1(normal); }
float3 SHEvalLinearL0L1_SampleProbeVolume(float4 normal, float3 position) { return SHEvalLinearL0L1(normal); }
float3 ShadeSH12Order(float4 normal) { return SHEvalLinearL0L1(normal); }
float3 ShadeSH3Order(float4 normal) { return SHEvalLinearL2(normal); }

// Probes are evaluated wholly per pixel.
float3 ShadeSHPerVertex(float3 normal, float3 ambient) { return ambient; }
float3 ShadeSHPerPixel(float3 normal, float3 ambient, float3 position) { return ambient + max(ShadeSH9(float4(normal, 1.0)), 0.0); }
