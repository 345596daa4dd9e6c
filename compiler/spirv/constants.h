/* A stage's keywords are specialisation constants of type bool. In a mask, bit N is the one with
 * id N. */
#ifndef MATGEN_COMPILER_SPIRV_CONSTANTS_H
#define MATGEN_COMPILER_SPIRV_CONSTANTS_H

#include "compiler/spirv/module.h"
#include "interface/module_use.h"

/* Gives the constants their values. Where `keywords` is not NULL, each that has a keyword there
 * stays open instead, under a name made from it. */
void module_fix_constants(Module *module, uint64_t values, const char *const *keywords);
/* Numbers the open constants of specialised SPIR-V from 0, in place, and gives their keywords in
 * that order. */
Names spirv_number_constants(Arena *arena, Buf *spirv, const char *const keywords[CONSTANT_LIMIT]);

#endif
