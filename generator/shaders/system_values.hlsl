// What a stage's function can read and write by semantic, beyond the statics of state.hlsl.
#pragma once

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
