// The entry point in GLSL. It moves values between the stage's interface and the library's statics.

#include "attributes.hlsl"

#define MG_READ(at, unused, type, name) name = in_##name;

#ifdef MG_STAGE_VERTEX

#define MG_ATTRIBUTE(at, semantic, type, name) layout(location = at) in type in_##name;
#define MG_OUTPUT_LINK(at, interpolation, type, name) layout(location = at) interpolation out type out_##name;
#define MG_WRITE(at, unused, type, name) out_##name = name;

MG_ATTRIBUTES(MG_ATTRIBUTE)
MG_LINKS(MG_OUTPUT_LINK)

void main()
{
    MG_ATTRIBUTES(MG_READ)
    mg_vertex_id = uint(gl_VertexIndex);
    mg_instance = uint(gl_InstanceIndex);
    mg_instance_link = mg_instance;
    mg_select_instance();
    mg_vertex();
    MG_LINKS(MG_WRITE)
    gl_Position = mg_clip_position;
}

#else

#define MG_INPUT_LINK(at, interpolation, type, name) layout(location = at) interpolation in type in_##name;
#define MG_TARGET(at) layout(location = at) out vec4 mg_out##at;
#define MG_WRITE_TARGET(at) mg_out##at = mg_target##at;

MG_LINKS(MG_INPUT_LINK)
MG_TARGETS(MG_TARGET)

void main()
{
    MG_LINKS(MG_READ)
    mg_frag_coord = gl_FragCoord;
    mg_front_facing = gl_FrontFacing;
    mg_instance = mg_instance_link;
    mg_select_instance();
    mg_fragment();
    MG_TARGETS(MG_WRITE_TARGET)
#ifdef MG_WRITES_DEPTH
    gl_FragDepth = mg_frag_depth;
#endif
}

#endif
