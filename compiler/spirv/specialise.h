/* Makes one variant's module from a compiled stage: fixes the keywords, folds what they decide,
 * removes all that is then dead, and numbers the ids by first use so that equal modules are equal
 * bytes. It is matgen's own because spirv-opt takes some twenty times as long for the same. */
#ifndef MATGEN_COMPILER_SPIRV_SPECIALISE_H
#define MATGEN_COMPILER_SPIRV_SPECIALISE_H

#include "compiler/spirv/module.h"

/* What a module uses. Each mask has a bit for a binding or a location. */
typedef struct {
    uint64_t bindings;
    uint64_t varyings;     /* as numbered in the source; the module has them renumbered from 0 */
    uint32_t attributes;   /* of a vertex stage */
    uint32_t targets;      /* of a fragment stage */
    uint32_t instructions; /* in function bodies */
    bool discards, writes_depth;
} Reflection;

/* Bit N of `values` is the constant with id N. A vertex stage keeps just the `varyings`, which are
 * its fragment stage's. Uses up `module`, and appends SPIR-V to `out`. */
Reflection specialise(Module *module, uint64_t values, uint64_t varyings, Buf *out);
/* The ids of the constants that the module depends on. */
uint64_t module_constants(const Module *module);

#endif
