/* The code's names, as every target can take them. */
#ifndef MATGEN_COMPILER_DEBUG_NAMES_H
#define MATGEN_COMPILER_DEBUG_NAMES_H

#include "compiler/spirv/module.h"

/* For an OpName or OpMemberName of a function, a parameter, a struct or the shader's own variable:
 * the one to keep. NULL for any other. */
Inst *debug_name(Module *module, const Inst *given);

#endif
