/* Marks what the outputs depend on, control flow included: a branch or loop is live only when
 * something live is inside it. Dead constructs then become jumps to their merge blocks. */
#ifndef MATGEN_COMPILER_SPIRV_PRUNE_H
#define MATGEN_COMPILER_SPIRV_PRUNE_H

#include "compiler/spirv/flow.h"

void flow_prune(Flow *flow);

#endif
