/* Settles which values of a variant have RelaxedPrecision. The code's own marks stay on floats,
 * but for what a position, a texture coordinate or a depth is made from, what a block holds, and
 * arithmetic with a constant that a half cannot hold. A varying is relaxed when the fragment stage
 * reads it only into halves; else what the vertex stage makes it from is full too. */
#ifndef MATGEN_COMPILER_SPIRV_PRECISION_H
#define MATGEN_COMPILER_SPIRV_PRECISION_H

#include "compiler/spirv/flow.h"

/* It follows pruning. A vertex stage is given its fragment stage's relaxed varyings, and a fragment
 * stage returns them. */
uint64_t flow_settle_precision(Flow *flow, uint64_t half_varyings);

#endif
