// The entry point in HLSL. It moves values between the stage's interface and the library's statics.

#include "attributes.hlsl"

#define MG_ATTRIBUTE(at, semantic, type, name) [[vk::location(at)]] type in_##name : semantic,
#define MG_READ(at, unused, type, name) name = in_##name;

#ifdef MG_STAGE_VERTEX

#define MG_OUTPUT_LINK(at, interpolation, type, name) [[vk::location(at)]] interpolation out type out_##name : TEXCOORD##at,
#define MG_WRITE(at, unused, type, name) out_##name = name;

void main(MG_ATTRIBUTES(MG_ATTRIBUTE) uint mg_in_vertex : SV_VertexID, uint mg_in_instance : SV_InstanceID,
          MG_LINKS(MG_OUTPUT_LINK) out float4 mg_out_position : SV_Position)
{
    MG_ATTRIBUTES(MG_READ)
    mg_vertex_id = mg_in_vertex;
    mg_instance = mg_in_instance;
    mg_instance_link = mg_instance;
    mg_select_instance();
    mg_vertex();
    MG_LINKS(MG_WRITE)
    mg_out_position = mg_clip_position;
}

#else

#define MG_INPUT_LINK(at, interpolation, type, name) [[vk::location(at)]] interpolation type in_##name : TEXCOORD##at,
#define MG_TARGET(at) , out float4 mg_out##at : SV_Target##at
#define MG_WRITE_TARGET(at) mg_out##at = mg_target##at;

void main(MG_LINKS(MG_INPUT_LINK) float4 mg_in_position : SV_Position, bool mg_in_front : SV_IsFrontFace MG_TARGETS(MG_TARGET)
#ifdef MG_WRITES_DEPTH
          , out float mg_out_depth : SV_Depth
#endif
)
{
    MG_LINKS(MG_READ)
    mg_frag_coord = mg_in_position;
    mg_front_facing = mg_in_front;
    mg_instance = mg_instance_link;
    mg_select_instance();
    mg_fragment();
    MG_TARGETS(MG_WRITE_TARGET)
#ifdef MG_WRITES_DEPTH
    mg_out_depth = mg_frag_depth;
#endif
}

#endif
