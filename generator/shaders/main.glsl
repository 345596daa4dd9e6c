// The entry point. It moves values between the stage's interface and the library's statics.

#include "attributes.hlsl"
#include "words.glsl"

#define MG_FLAT flat
#define MG_SMOOTH
#define MG_READ(at, unused, type, name) name = in_##name;

#ifdef MG_STAGE_VERTEX

#define MG_ATTRIBUTE(at, semantic, type, name) layout(location = at) in type in_##name;
#define MG_OUTPUT_LINK(at, interpolation, type, name) layout(location = at) interpolation out type out_##name;
#define MG_WRITE(at, unused, type, name) out_##name = name;

MG_ATTRIBUTES(MG_ATTRIBUTE)
MG_OWN_ATTRIBUTES(MG_ATTRIBUTE)
MG_LINKS(MG_OUTPUT_LINK)
#ifdef MG_CLIP_DISTANCES
out float gl_ClipDistance[MG_CLIP_DISTANCES];
#endif
#ifdef MG_CULL_DISTANCES
out float gl_CullDistance[MG_CULL_DISTANCES];
#endif

void mg_start_vertex()
{
    MG_ATTRIBUTES(MG_READ)
    MG_OWN_ATTRIBUTES(MG_READ)
    mg_select_instance();
}

void main()
{
    mg_vertex_id = uint(gl_VertexIndex);
    mg_instance = uint(gl_InstanceIndex);
    mg_instance_link = mg_instance;
#ifdef MG_NEEDS_LAST_FRAME
    mg_in_last_frame = true;
    mg_restart_statics();
    mg_start_vertex();
    mg_place_vertex();
    mg_previous_clip_position = mg_clip_position;
    mg_previous_world_position = mg_world_position;
    mg_in_last_frame = false;
    mg_restart_statics();
#endif
    mg_start_vertex();
    mg_run_vertex();
    MG_LINKS(MG_WRITE)
    gl_Position = mg_clip_position;
#ifdef MG_WRITES_POINT_SIZE
    gl_PointSize = mg_point_size;
#endif
#ifdef MG_CLIP_DISTANCES
    gl_ClipDistance = mg_clip_distances;
#endif
#ifdef MG_CULL_DISTANCES
    gl_CullDistance = mg_cull_distances;
#endif
}

#else

#define MG_INPUT_LINK(at, interpolation, type, name) layout(location = at) interpolation in type in_##name;
#define MG_TARGET(at, type, name) layout(location = at) out type mg_out##at;
#define MG_WRITE_TARGET(at, type, name) mg_out##at = name;

MG_LINKS(MG_INPUT_LINK)
MG_TARGETS(MG_TARGET)
#ifdef MG_WRITES_DEPTH
layout(MG_WRITES_DEPTH) out float gl_FragDepth;
#endif

void main()
{
    MG_LINKS(MG_READ)
    mg_frag_coord = gl_FragCoord;
    mg_front_facing = gl_FrontFacing;
#ifdef MG_READS_COVERAGE
    mg_coverage_in = uint(gl_SampleMaskIn[0]);
#endif
#ifdef MG_READS_SAMPLE_INDEX
    mg_sample_index = uint(gl_SampleID);
#endif
#ifdef MG_READS_PRIMITIVE
    mg_primitive = uint(gl_PrimitiveID);
#endif
    mg_instance = mg_instance_link;
    mg_select_instance();
    mg_run_fragment();
    MG_TARGETS(MG_WRITE_TARGET)
#ifdef MG_WRITES_DEPTH
    gl_FragDepth = mg_frag_depth;
#endif
#ifdef MG_WRITES_COVERAGE
    gl_SampleMask[0] = int(mg_coverage);
#endif
}

#endif
