/* One pass over the blocks in order: decides branches, drops the phi operands of dead edges,
 * simplifies, and reuses equal instructions that dominate. */
#ifndef MATGEN_COMPILER_SPIRV_FOLD_H
#define MATGEN_COMPILER_SPIRV_FOLD_H

#include "compiler/spirv/flow.h"

void flow_fold(Flow *flow);

#endif
