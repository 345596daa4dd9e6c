/* Turns Cg and HLSL as Unity's compiler takes them into the HLSL that shaderc gets right. It
 * rejects some of that code and silently miscompiles more; docs/unity-helpers.md lists the cases.
 */
#ifndef MATGEN_GENERATOR_CG_H
#define MATGEN_GENERATOR_CG_H

#include "generator/code.h"

/* Literals and type names in their plain spelling. Runs before the declarations are read. */
Tokens cg_respell(Arena *arena, Diags *diags, Span tokens);

/* The tokens of each of the unit's declarations, by index, with operators and calls rewritten by
 * their operands' types. What it cannot parse it copies, for the compiler to judge. */
const Span *cg_translate(Arena *arena, Diags *diags, const Resources *resources, const Unit *unit);

/* The rest work on a stage's whole text. */
bool cg_is_reserved(Str name);
void cg_rename_reserved(Arena *arena, const Resources *resources, Span tokens);
/* Warns where a texture is sampled with a SamplerState that is not its own. */
void cg_check_samplers(Diags *diags, const Resources *resources, const Unit *unit, Span tokens);

#endif
