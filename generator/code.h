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
    Part *part;      /* NULL when it could not be read at all */
    bool is_checked; /* that waits until a variant needs it */
    Diags *diags;    /* held back until then */
    DirectiveTests tests;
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
    Units surveyed; /* those that the layout is made from */
} MaterialCode;

/* Lets the part see the material's uniforms, textures and keywords. A template has `users`. */
void code_supply(const MaterialCode *code, Part *part, Part *users);
bool code_has_resource(const void *code, Str name);

#endif
