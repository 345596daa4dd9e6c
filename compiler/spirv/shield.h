/* The optimiser merges neighbouring arithmetic whatever its precision: a relaxed sum would take in
 * the full product before it. It leaves alone what has NoContraction, so relaxed instructions have
 * that while it runs. */
#ifndef MATGEN_COMPILER_SPIRV_SHIELD_H
#define MATGEN_COMPILER_SPIRV_SHIELD_H

#include "compiler/spirv/module.h"

/* What is `precise` already stops being relaxed. */
Str shield_put_on(Arena *arena, Str spirv);
void shield_take_off(Module *module);

#endif
