/* A sampler's state, as reflection names it: `compare_` if it compares, a filter, and a wrap, as in
 * compare_linear_clamp. The wrap may be given by axis, and anisotropy may follow, as in
 * trilinear_clampu_repeatv_aniso8. */
#ifndef MATGEN_INTERFACE_SAMPLER_H
#define MATGEN_INTERFACE_SAMPLER_H

#include "base/str.h"

#define SHADOW_SAMPLER "compare_linear_clamp"
#define UNFILTERED_SAMPLER "nearest_clamp"

/* What the words within a name say, as in Unity's `my_PointClamp_sampler`. NULL unless they give a
 * filter and a wrap. */
const char *sampler_state_in(Arena *arena, const char *name);

static inline bool sampler_compares(const char *state)
{
    return state && str_starts_with(str_from(state), "compare_");
}

#endif
