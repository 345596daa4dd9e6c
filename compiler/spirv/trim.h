/* The specialiser's steps for a debug module, whose functions and variables are still there. They
 * do what inlining and SSA form do for any other: it should need no more of an engine, and read the
 * same where the code has set nothing. */
#ifndef MATGEN_COMPILER_SPIRV_TRIM_H
#define MATGEN_COMPILER_SPIRV_TRIM_H

#include "compiler/spirv/flow.h"

/* Removes the stores, arguments, calls and functions that reach no output. It precedes pruning. */
void flow_trim(Flow *flow);
/* Starts at zero each variable that may be read before it is set. It follows pruning. */
void flow_clear_variables(Flow *flow);

#endif
