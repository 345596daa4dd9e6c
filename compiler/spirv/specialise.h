/* Makes one variant's module from a compiled stage: folds what the keywords decide,
 * removes all that is then dead, and numbers the ids by first use so that equal modules are equal
 * bytes. It is matgen's own because spirv-opt takes some twenty times as long for the same. */
#ifndef MATGEN_COMPILER_SPIRV_SPECIALISE_H
#define MATGEN_COMPILER_SPIRV_SPECIALISE_H

#include "compiler/spirv/constants.h"
#include "interface/module_use.h"

/* It follows module_fix_constants. A vertex stage keeps just the `varyings`. Those and
 * `half_varyings` are its fragment stage's. Uses up `module`, and appends SPIR-V to `out`. */
ModuleUse specialise(Module *module, uint64_t varyings, uint64_t half_varyings, Buf *out);

#endif
