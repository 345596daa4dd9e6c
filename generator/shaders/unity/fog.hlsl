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

// For passes that keep the coordinate in a spare component, as those that Unity generates do.
#define UNITY_TRANSFER_FOG_COMBINED_WITH_TSPACE(output, position) output.tSpace1.y = tangentSign; output.tSpace2.y = abs(mg_clip_to_view(position).z)
#define UNITY_TRANSFER_FOG_COMBINED_WITH_WORLD_POS(output, position) output.worldPos.w = abs(mg_clip_to_view(position).z)
#define UNITY_TRANSFER_FOG_COMBINED_WITH_EYE_VEC(output, position) output.eyeVec.w = abs(mg_clip_to_view(position).z)
#define UNITY_EXTRACT_FOG(input) float _unity_fogCoord = input.fogCoord
#define UNITY_EXTRACT_FOG_FROM_TSPACE(input) float _unity_fogCoord = input.tSpace2.y
#define UNITY_EXTRACT_FOG_FROM_WORLD_POS(input) float _unity_fogCoord = input.worldPos.w
#define UNITY_EXTRACT_FOG_FROM_EYE_VEC(input) float _unity_fogCoord = input.eyeVec.w

// The rows from tangent space to world space. Where fog has taken their y, it is worked out again.
#define UNITY_EXTRACT_TBN(input) float3 _unity_tbn_0 = input.tSpace0.xyz, _unity_tbn_1 = input.tSpace1.xyz, _unity_tbn_2 = input.tSpace2.xyz
#define UNITY_RECONSTRUCT_TBN(input) UNITY_EXTRACT_TBN(input); mg_restore_bitangent(_unity_tbn_0, _unity_tbn_1, _unity_tbn_2)

void mg_restore_bitangent(inout float3 x, inout float3 y, inout float3 z)
{
    float3 bitangent = y.y * cross(float3(x.z, y.z, z.z), float3(x.x, y.x, z.x));
    x.y = bitangent.x;
    y.y = bitangent.y;
    z.y = bitangent.z;
}
