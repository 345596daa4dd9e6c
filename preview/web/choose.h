/* Which variants the viewer's page holds: those that its scene can ask for, with every combination
 * of the material's own keywords. Where those are many, it holds the instances' combinations, and
 * the starting one with any one set changed. */
#ifndef MATGEN_PREVIEW_WEB_CHOOSE_H
#define MATGEN_PREVIEW_WEB_CHOOSE_H

#include "plan/plan_types.h"

/* The material's default keywords, with each of `asked` in place of the others of its set. */
Names viewer_start_keywords(Arena *arena, const Material *material, const Names *asked);
/* Adds limits to the passes of the plan. */
void viewer_choose_variants(Arena *arena, const Plan *plan, const Names *start);

#endif
