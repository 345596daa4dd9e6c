/* Usage files: the variants that a game asked for. After a line `matgen-usage 1`, each line is a
 * material, a pass and space-separated keywords, with tabs between the three. Order and repeats do
 * not matter, the header's included, so that `cat` and `sort -u` merge files. */
#ifndef MATGEN_PLAN_USAGE_H
#define MATGEN_PLAN_USAGE_H

#include "plan/plan.h"

typedef struct {
    const char *pass;
    Str keywords;
    Pos pos;
} UsageLine;

typedef struct {
    const char *name;
    VEC(UsageLine) lines; /* without repeats */
} UsedMaterial;

typedef struct {
    Pos pos; /* of the setting */
    VEC(UsedMaterial *) materials;
    Map by_name;
} Usage;

/* Reads the files of a project's `usage` key. NULL when it names none. */
const Usage *usage_read(Reader *reader, const UsageSetting *setting);

/* The variant that a look-up of the line's keywords asks for. `active` is the space's. */
Mask usage_variant(const UsageLine *line, const Space *space, Mask active);
/* Limits each pass to its listed variants. A material without any line stays as it is, as does
 * every material when `usage` is NULL. */
void usage_limit(Arena *arena, const Usage *usage, Plan *plan);

#endif
