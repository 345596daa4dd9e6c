/* Brings a freshly compiled stage to the form that every target expects: an invariant position, and
 * names on resources and nothing else. */
#ifndef MATGEN_COMPILER_SPIRV_NORMALISE_H
#define MATGEN_COMPILER_SPIRV_NORMALISE_H

#include "compiler/spirv/module.h"

/* RelaxedPrecision goes too, unless it `keeps_halves`. */
void module_normalise(Module *module, bool keeps_halves);

#endif
