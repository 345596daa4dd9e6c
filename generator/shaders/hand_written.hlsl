// The template around a hand-written pass. generator/glue_hand_written.c defines the MG_ macros.

#define MG_LINKS(X) X(0, MG_SMOOTH, float3, mg_world_position) X(8, MG_FLAT, uint, mg_instance_link) MG_USER_LINKS(X)
#define MG_DECLARE_LINK(location, interpolation, type, name) static type name;
MG_LINKS(MG_DECLARE_LINK)
#define MG_DECLARE_TARGET(type, name) static type name;
MG_INTEGER_TARGETS(MG_DECLARE_TARGET)

static float mg_point_size;
static uint mg_coverage_in, mg_coverage, mg_sample_index, mg_primitive;
#ifdef MG_CLIP_DISTANCES
static float mg_clip_distances[MG_CLIP_DISTANCES];
#endif
#ifdef MG_CULL_DISTANCES
static float mg_cull_distances[MG_CULL_DISTANCES];
#endif

// The world position is for AutoLight's macros, and is pruned from a pass that has none. It comes
// from the clip position, so it follows however the user's function has moved the vertex.
void mg_vertex()
{
#ifdef MG_UNITY
    mg_pass_position = mg_to_world(mg_position.xyz);
#endif
    MG_RUN_VERTEX
    mg_world_position = mul(mg_InverseView, mul(mg_InverseProjection, mg_clip_position)).xyz;
}

void mg_fragment()
{
#ifdef MG_UNITY
    mg_pass_position = mg_world_position;
#endif
    MG_RUN_FRAGMENT
}
