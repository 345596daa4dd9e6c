/* A compiled stage for a debugger. It is not optimised, and keeps the code's functions, the names
 * of its variables, and its source files and lines. */
#ifndef MATGEN_COMPILER_DEBUG_DEBUG_H
#define MATGEN_COMPILER_DEBUG_DEBUG_H

#include "compiler/spirv/module.h"

/* The module has the lines of the compiler's text, and `origins` is that text's stage_origins(). It
 * ends up normalised. False when it must be inlined first, and is spoilt. */
bool debug_prepare(Module *module, Str origins, bool keeps_halves);

#endif
