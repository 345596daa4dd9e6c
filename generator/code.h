/* A material's code, preprocessed. A unit is one outcome of a program's #if tests, and serves every
 * variant that agrees on the keywords that were tested. */
#ifndef MATGEN_GENERATOR_CODE_H
#define MATGEN_GENERATOR_CODE_H

#include "generator/generator.h"
#include "plan/plan.h"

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

/* The user's declaration, else the library's, else NULL. */
const Decl *unit_find(const Unit *unit, Str name, DeclKind kind);

#endif
