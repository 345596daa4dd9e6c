// The template around a hand-written pass. generator/glue_hand_written.c defines the MG_ macros.

#define MG_LINKS(X) X(0, MG_SMOOTH, float3, mg_world_position) X(8, MG_FLAT, uint, mg_instance_link) MG_USER_LINKS(X)
#include "mesh.hlsl"
#include "system_values.hlsl"
MG_LINKS(MG_DECLARE_LINK)

// The world position is for AutoLight's macros, and is pruned from a pass that has none. It comes
// from the clip position, so it follows however the user's function has moved the vertex.
void mg_place_vertex()
{
    mg_prepare_vertex();
#ifdef MG_UNITY
    mg_pass_position = mg_to_world(mg_position.xyz);
#endif
    MG_RUN_VERTEX
    mg_world_position = mul(mg_InverseView, mul(mg_InverseProjection, mg_clip_position)).xyz;
}

void mg_send_vertex() {}

void mg_evaluate_surface()
{
#ifdef MG_UNITY
    mg_pass_position = mg_world_position;
#endif
    MG_RUN_FRAGMENT
}
