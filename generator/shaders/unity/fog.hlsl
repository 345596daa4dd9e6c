// UnityCG's fog. A fog coordinate is the eye depth.

float mg_fog_factor(float depth) { return mg_apply_fog(MG_ONE3, MG_ZERO3, depth).x; }

// An additive pass fades to black, as the base pass has already added the fog's colour.
float3 mg_pass_fog_color()
{
    float3 color = mg_FogColor.rgb;
    if (UNITY_PASS_FORWARDADD)
        color = MG_ZERO3;
    return color;
}

#define UNITY_FOG_COORDS_PACKED(index, type) type fogCoord : TEXCOORD##index;
#define UNITY_FOG_COORDS(index) float fogCoord : TEXCOORD##index;
#define UNITY_TRANSFER_FOG(output, position) output.fogCoord = abs(mg_clip_to_view(position).z);
#define UNITY_Z_0_FAR_FROM_CLIPSPACE(depth) (depth)
#define UNITY_CALC_FOG_FACTOR_RAW(depth) float unityFogFactor = mg_fog_factor(depth)
#define UNITY_CALC_FOG_FACTOR(depth) UNITY_CALC_FOG_FACTOR_RAW(depth)
#define UNITY_FOG_LERP_COLOR(color, fog, factor) color.rgb = lerp((fog).rgb, (color).rgb, saturate(factor))
#define UNITY_APPLY_FOG_COLOR(depth, color, fog) color.rgb = mg_apply_fog((color).rgb, (fog).rgb, (float)(depth));
#define UNITY_APPLY_FOG(depth, color) UNITY_APPLY_FOG_COLOR(depth, color, mg_pass_fog_color())
