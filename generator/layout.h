/* Lays out a material's block and texture slots: its properties in order, then its dynamic_branch
 * keywords, then by name the uniforms that its code declares under any keywords. */
#ifndef MATGEN_GENERATOR_LAYOUT_H
#define MATGEN_GENERATOR_LAYOUT_H

#include "generator/code.h"

/* Fills `code->resources`. `names_used` is the set of names in the code that the entry points
 * reach. False after a diagnostic. */
bool layout_create(MaterialCode *code, const Units *units, const Map *names_used);
/* What a unit of the engine's own code declares and uses, and the interface lacks so far. Its
 * samplers are added to `samplers`. */
Properties layout_engine_code(MaterialCode *code, const Unit *unit, const Map *names_used,
                              Properties *samplers);

/* The texture that an Input member such as `uv2_Detail` belongs to, and its uv set. NULL when the
 * member is not of that kind. */
const char *layout_uv_texture(Arena *arena, const Properties *properties, Str member, int *set);
/* The Input struct of the unit's surface function, or NULL. */
const Struct *layout_input_struct(const Unit *unit);

#endif
