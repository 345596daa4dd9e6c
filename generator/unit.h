/* Preprocesses a material's code into units, and lays out its resources. */
#ifndef MATGEN_GENERATOR_UNIT_H
#define MATGEN_GENERATOR_UNIT_H

#include "generator/code.h"

/* How many outcomes of a program's #if tests are searched for uniforms, fewest keywords first. */
enum { UNIT_SURVEY_LIMIT = 256 };

/* Surveys the code and lays out the material's resources. The layout does not depend on which
 * variants are built. Warns of keywords that no code reads. NULL after a diagnostic. */
MaterialCode *code_open(Arena *arena, Diags *diags, Generator *generator, const Plan *plan);
/* Reports the unit's diagnostics, and gives NULL when there was an error among them. */
const Unit *code_unit(MaterialCode *code, const PlannedPass *pass, Mask variant);
/* Adds the names in the code that the unit's entry points may reach. It goes by names alone, as the
 * code can be typed only once the layout is known. */
void unit_add_reached_names(Arena *arena, const Unit *unit, Map *names);
/* False without a surface function, or where its words show that it leaves Normal alone. */
bool unit_needs_probe(const Unit *unit);

/* Sets `deferred` and `prepass` of each program with custom lighting. Call it before planning. */
void generator_inspect_lighting(Generator *generator, Material *material);

#endif
