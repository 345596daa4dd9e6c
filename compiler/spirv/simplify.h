/* Rules that replace an instruction by something simpler. Like spirv-opt's, they take x * 0 for 0.
 */
#ifndef MATGEN_COMPILER_SPIRV_SIMPLIFY_H
#define MATGEN_COMPILER_SPIRV_SIMPLIFY_H

#include "compiler/spirv/flow.h"

/* An id that has the value of `inst`, or 0. May rewrite `inst` in a simpler form. */
Id flow_simplify(Flow *flow, Inst *inst);

#endif
