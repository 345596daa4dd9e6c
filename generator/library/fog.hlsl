// Fog, by depth along the view axis.

float mg_eye_depth(float3 world_position) { return abs(mul(mg_View, float4(world_position, 1.0)).z); }

float3 mg_apply_fog(float3 color, float3 fog_color, float depth)
{
    float3 result = color;
    if (FOG_LINEAR)
        result = lerp(fog_color, color, saturate(depth * mg_FogParams.z + mg_FogParams.w));
    if (FOG_EXP)
        result = lerp(fog_color, color, exp2(-depth * mg_FogParams.y));
    if (FOG_EXP2) {
        float thickness = depth * mg_FogParams.x;
        result = lerp(fog_color, color, exp2(-thickness * thickness));
    }
    return result;
}
