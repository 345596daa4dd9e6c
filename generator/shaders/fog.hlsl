// Fog, by depth along the view axis.

// Its sign depends on the engine's handedness. Interpolate this, not its absolute value, which is
// wrong for a triangle that reaches behind the camera.
float mg_view_z(float3 world_position) { return mul(mg_View, float4(world_position, 1.0)).z; }
float mg_eye_depth(float3 world_position) { return abs(mg_view_z(world_position)); }

half3 mg_apply_fog(half3 color, half3 fog_color, float depth)
{
    half3 result = color;
    if (FOG_LINEAR)
        result = lerp(fog_color, color, half(saturate(depth * mg_FogParams.z + mg_FogParams.w)));
    if (FOG_EXP)
        result = lerp(fog_color, color, half(exp2(-depth * mg_FogParams.y)));
    if (FOG_EXP2) {
        float thickness = depth * mg_FogParams.x;
        result = lerp(fog_color, color, half(exp2(-thickness * thickness)));
    }
    return result;
}
