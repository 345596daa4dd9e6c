/* Brings a freshly compiled stage to the form that every target expects, whichever language it
 * was written in: one combined sampler per texture, an invariant position, and names on resources
 * and nothing else. */
#ifndef MATGEN_COMPILER_SPIRV_NORMALISE_H
#define MATGEN_COMPILER_SPIRV_NORMALISE_H

#include "compiler/spirv/module.h"

const char *module_normalise(Module *module); /* NULL, or why it cannot */

#endif
