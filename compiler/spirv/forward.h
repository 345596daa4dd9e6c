/* Removes the variables of which each read has only one write that it can see, and gives the reads
 * those values. A variable that needs a phi is left whole, for the optimiser. */
#ifndef MATGEN_COMPILER_SPIRV_FORWARD_H
#define MATGEN_COMPILER_SPIRV_FORWARD_H

#include "compiler/spirv/module.h"

/* In the first function, which must be the entry point. */
void forward_variables(Module *module);

#endif
