/* Inlines the calls that need no new control flow, which are nearly all, and drops the functions
 * that this leaves unused. The optimiser does the rest, and would be slower at these. */
#ifndef MATGEN_COMPILER_SPIRV_INLINE_H
#define MATGEN_COMPILER_SPIRV_INLINE_H

#include "compiler/spirv/module.h"

/* For a module from glslang, without lines. Its entry point becomes the first function, and what is
 * inside functions loses its names and its RelaxedPrecision. False, and the module is of no more
 * use, if that has other decorations or would grow too much. */
bool inline_simple_calls(Module *module);

#endif
