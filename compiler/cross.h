/* One SPIR-V module to the text of each target. The text depends on nothing but the module: slots
 * follow from its bindings. This is the only place that knows SPIRV-Cross. */
#ifndef MATGEN_COMPILER_CROSS_H
#define MATGEN_COMPILER_CROSS_H

#include "interface/target.h"

/* Fills `texts`, one for each target. Gives NULL, or why it failed. */
const char *cross_compile(Arena *arena, Str spirv, const Targets *targets, Str *texts);

#endif
