// UnityCG's macros for a hand-written shadow caster. They move the vertex as the generated one does.

float3 mg_bias_from_light(float3 position) { return -mg_ShadowBias.x * mg_safe_normalize(UnityWorldSpaceLightDir(position)); }

float4 UnityClipSpaceShadowCasterPos(float3 vertex, float3 normal)
{
    float3 inward = -mg_safe_normalize(mul(normal, (float3x3)unity_WorldToObject));
    return UnityWorldToClipPos(mg_to_world(vertex) + inward * mg_ShadowBias.y);
}

float4 UnityApplyLinearShadowBias(float4 position)
{
    float3 world = mul(mg_InverseView, mul(mg_InverseProjection, position)).xyz;
    return position + mul(mg_ViewProjection, float4(mg_bias_from_light(world), 0.0));
}

float4 mg_caster_position(float3 vertex, float3 normal)
{
    float4 bias = float4(mg_bias_from_light(mg_to_world(vertex)), 0.0);
    return UnityClipSpaceShadowCasterPos(vertex, normal) + mul(mg_ViewProjection, bias);
}

float4 UnityEncodeCubeShadowDepth(float share) { return float4(share, 0.0, 0.0, 1.0); }
float UnityDecodeCubeShadowDepth(float4 texel) { return texel.r; }

float4 mg_caster_output(float3 from_light)
{
    float4 result = float4(0.0, 0.0, 0.0, 0.0);
    if (SHADOWS_CUBE)
        result = UnityEncodeCubeShadowDepth(mg_light_distance(mg_LightPosition.xyz + from_light));
    return result;
}

#define V2F_SHADOW_CASTER_NOPOS float3 vec : MG_FROM_LIGHT;
#define V2F_SHADOW_CASTER V2F_SHADOW_CASTER_NOPOS float4 pos : SV_POSITION
#define MG_TRANSFER_CASTER(output, position, normal)                   \
    output.vec = mg_to_world(v.vertex.xyz) - mg_LightPosition.xyz; \
    position = mg_caster_position(v.vertex.xyz, normal);
#define TRANSFER_SHADOW_CASTER_NOPOS(output, position) MG_TRANSFER_CASTER(output, position, v.normal)
#define TRANSFER_SHADOW_CASTER_NOPOS_LEGACY(output, position) MG_TRANSFER_CASTER(output, position, MG_ZERO3)
#define TRANSFER_SHADOW_CASTER_NORMALOFFSET(output) TRANSFER_SHADOW_CASTER_NOPOS(output, output.pos)
#define TRANSFER_SHADOW_CASTER(output) TRANSFER_SHADOW_CASTER_NOPOS_LEGACY(output, output.pos)
#define SHADOW_CASTER_FRAGMENT(input) return mg_caster_output(input.vec);
