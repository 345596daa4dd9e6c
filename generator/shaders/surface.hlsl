// The template around a surface function. generator/glue_surface.c defines the MG_ macros; without
// MG_SURFACE this is the plain shadow caster. A pass's own file follows, and defines mg_fragment.

// Every varying that a pass may want. Those that a variant does not read are pruned.
#define MG_LINKS(X)                                 \
    X(0, MG_SMOOTH, float3, mg_world_position)      \
    X(1, MG_SMOOTH, float3, mg_world_normal)        \
    X(2, MG_SMOOTH, float4, mg_world_tangent)       \
    X(3, MG_SMOOTH, float4, mg_lightmap_uv)         \
    X(4, MG_SMOOTH, float3, mg_vertex_light)        \
    X(5, MG_SMOOTH, float, mg_depth)                \
    X(6, MG_SMOOTH, float4, mg_screen_position)     \
    X(7, MG_SMOOTH, float3, mg_vertex_view)         \
    X(8, MG_FLAT, uint, mg_instance_link)           \
    MG_USER_LINKS(X)

#include "mesh.hlsl"
MG_LINKS(MG_DECLARE_LINK)

#ifdef MG_SURFACE
static MG_INPUT mg_input;
static MG_OUTPUT mg_surface;
#endif

float4 mg_clip_position_for_pass()
{
    float3 position = mg_world_position;
    if (UNITY_PASS_SHADOWCASTER) {
        float3 to_light = mg_safe_normalize(UnityWorldSpaceLightDir(position));
        position -= to_light * mg_ShadowBias.x + mg_world_normal * mg_ShadowBias.y;
    }
    float4 result = UnityWorldToClipPos(position);
    if (UNITY_PASS_META) {
        float2 corner = lerp(mg_lightmap_uv.xy, mg_lightmap_uv.zw, mg_MetaControl.z) * 2.0 - 1.0;
        result = float4(corner.x, corner.y * mg_MetaControl.w, 0.5, 1.0);
    }
    return result;
}

void mg_place_vertex()
{
    mg_prepare_vertex();
#ifdef MG_MODIFY_VERTEX
    MG_MODIFY_VERTEX
#endif
    float3x3 rotation = MG_MATRIX3(unity_ObjectToWorld);
    mg_world_position = mg_to_world(mg_position.xyz);
    mg_world_normal = mg_safe_normalize(mul(mg_normal, MG_MATRIX3(unity_WorldToObject)));
    mg_world_tangent = float4(mg_safe_normalize(mul(rotation, mg_tangent.xyz)), mg_tangent.w * sign(determinant(rotation)));
    mg_lightmap_uv = float4(0.0, 0.0, 0.0, 0.0);
    if (LIGHTMAP_ON || UNITY_PASS_META)
        mg_lightmap_uv.xy = mg_transform_uv(mg_texcoord1, mg_LightmapST).xy;
    if (DYNAMICLIGHTMAP_ON || UNITY_PASS_META)
        mg_lightmap_uv.zw = mg_transform_uv(mg_texcoord2, mg_DynamicLightmapST).xy;
    mg_clip_position = mg_clip_position_for_pass();
}

void mg_send_vertex()
{
#ifdef MG_SURFACE
    mg_vertex_light = mg_vertex_lights(mg_world_position, mg_world_normal);
    mg_depth = mg_view_z(mg_world_position);
    mg_screen_position = ComputeScreenPos(mg_clip_position);
    mg_vertex_view = normalize(UnityWorldSpaceViewDir(mg_world_position));
    if (MG_HALF_AS_VIEW)
        mg_vertex_view = mg_safe_normalize(mg_vertex_view + mg_safe_normalize(UnityWorldSpaceLightDir(mg_world_position)));
    MG_SEND_INPUT
#endif
}

#ifdef MG_SURFACE

float3 mg_input_view_direction()
{
#if MG_TANGENT_NORMAL
    float3 v = mg_view_direction;
    return normalize(float3(dot(v, mg_tangent_axis), dot(v, mg_bitangent_axis), dot(v, mg_normal_axis)));
#else
    return mg_view_direction;
#endif
}

// Fills mg_input, and gives mg_surface its starting values.
void mg_prepare_surface()
{
    mg_depth = abs(mg_depth);
    mg_view_direction = normalize(UnityWorldSpaceViewDir(mg_world_position));
    if (MG_INTERPOLATE_VIEW && !MG_HALF_AS_VIEW)
        mg_view_direction = normalize(mg_vertex_view);
    mg_normal_axis = normalize(mg_world_normal);
    mg_tangent_axis = mg_world_tangent.xyz;
    mg_bitangent_axis = cross(mg_normal_axis, mg_tangent_axis) * mg_world_tangent.w;
    MG_RECEIVE_INPUT
    MG_ZERO_OUTPUT
#ifdef MG_OUTPUT_HAS_Occlusion
    mg_surface.Occlusion = 1.0;
#endif
#ifdef MG_OUTPUT_HAS_mg_grain // only the library's SurfaceOutputGltf has it
    mg_gltf_start(mg_surface);
#endif
#if MG_TANGENT_NORMAL
    mg_in_tangent_space = true;
    mg_surface.Normal = float3(0.0, 0.0, 1.0);
#else
    mg_surface.Normal = mg_normal_axis;
#endif
}

// Runs the surface function and the alpha test. mg_surface.Normal ends up in world space.
void mg_evaluate_surface()
{
    mg_cross_fade(mg_frag_coord.xy);
    mg_prepare_surface();
    MG_SURFACE(mg_input, mg_surface);
#ifdef MG_CUTOFF
    if (mg_surface.Alpha < MG_CUTOFF)
        discard;
#endif
#if MG_TANGENT_NORMAL
    mg_surface.Normal = normalize(mg_surface_to_world(mg_surface.Normal));
#endif
#ifdef MG_OUTPUT_HAS_mg_grain
    mg_gltf_finish(mg_surface);
#endif
}

#include "shading.hlsl"

#else

void mg_evaluate_surface() { mg_cross_fade(mg_frag_coord.xy); }

#endif
