/* A material's code, preprocessed. A unit is one outcome of a program's #if tests, and serves every
 * variant that agrees on the keywords that were tested. */
#ifndef MATGEN_GENERATOR_UNIT_H
#define MATGEN_GENERATOR_UNIT_H

#include "generator/generator.h"
#include "plan/plan.h"

/* How many outcomes of a program's #if tests are searched for uniforms, fewest keywords first. */
enum { UNIT_SURVEY_LIMIT = 256 };

typedef struct {
    const Program *program;
    const Library *library;
    Mask tested, on;
    const Decls *decls;     /* NULL when it has errors */
    const Span *translated; /* HLSL only, once a variant needs it: see cg_translate() */
    Diags *diags;           /* held back until a variant that is built needs the unit */
} Unit;

typedef VEC(const Unit *) Units;

typedef struct {
    Arena *arena;
    Diags *diags;
    Generator *generator;
    const Plan *plan;
    Includes *includes;  /* `includes->tried` is what the result depends on */
    Resources resources; /* the interface, and the material's own */
    Map programs;
} MaterialCode;

/* Surveys the code and lays out the material's resources. The layout does not depend on which
 * variants are built. Warns of keywords that no code reads. NULL after a diagnostic. */
MaterialCode *code_open(Arena *arena, Diags *diags, Generator *generator, const Plan *plan);
/* Reports the unit's diagnostics, and gives NULL when there was an error among them. */
const Unit *code_unit(MaterialCode *code, const PlannedPass *pass, Mask variant);

/* The user's declaration, else the library's, else NULL. */
const Decl *unit_find(const Unit *unit, Str name, DeclKind kind);

/* Sets `deferred` and `prepass` of each program with custom lighting. Call it before planning. */
void generator_inspect_lighting(Generator *generator, Material *material);

#endif
