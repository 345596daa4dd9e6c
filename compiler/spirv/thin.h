/* A shader reads few members of the engine's uniform blocks, and SPIRV-Cross spends a tenth of its
 * time on declaring the others. A thin module lacks those. Its code prints as that of the whole
 * module does, and compiler/declarations.h puts the members back into the text. */
#ifndef MATGEN_COMPILER_SPIRV_THIN_H
#define MATGEN_COMPILER_SPIRV_THIN_H

#include "base/hash.h"

typedef struct {
    const char *name; /* of its type */
    Hash hash;        /* of all that its whole declaration is made from */
} ThinBlock;

typedef struct {
    Str spirv; /* with the same ids; the module itself when no block is worth thinning */
    VEC(ThinBlock) blocks;
} ThinModule;

ThinModule thin_module(Arena *arena, Str spirv); /* `spirv` is aligned, and valid */

#endif
