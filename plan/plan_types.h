/* What is to be built of a material: its passes, each with its program, state and variants. */
#ifndef MATGEN_PLAN_PLAN_TYPES_H
#define MATGEN_PLAN_PLAN_TYPES_H

#include "interface/stage.h"
#include "schema/material.h"

typedef struct {
    const char *name;   /* unique in the material */
    const PassDef *def; /* NULL for a hand-written pass without a `kind` */
    const Program *program;
    Stage first_stage; /* the others follow from it, by the table of stages */
    State state;       /* every field is set */
    Space space;       /* a pass that an option dropped has a limit that keeps nothing */
    Mask fixed;        /* switches that are on in every variant, and are no keywords of theirs */
} PlannedPass;

typedef struct {
    const Material *material;
    const Material *lender; /* the fallback whose shadow caster it has, or NULL */
    Keywords *keywords;     /* the pass table's, the switches, and the material's own */
    int builtin_count;      /* the material's own keywords start at this index */
    VEC(PlannedPass) passes;
    VEC(PlannedPass) dropped; /* by an option, or for a need that the material does not meet */
} Plan;

#endif
