/* Finds what a stage's `main` reaches, and writes just that: library, user's code, template. An
 * edit to anything else then leaves the stage's text, and so its cache key, as it was.
 *
 * Where the user defines a name that the library has too, each side keeps its own: the library's
 * is renamed, and the user's code also sees its overloads that have other parameters. */
#ifndef MATGEN_GENERATOR_REACH_H
#define MATGEN_GENERATOR_REACH_H

#include "generator/code.h"

typedef enum { PART_LIBRARY, PART_USER, PART_TEMPLATE, PART_COUNT } Part;

/* A uniform or texture that the stage names. */
typedef struct {
    Str name;
    Pos pos;
    const Field *declared; /* by the user or the library, or NULL */
    bool assigned;
} ResourceUse;

typedef struct {
    Arena *arena;
    const MaterialCode *code;
    const Unit *unit;
    const Decls *parts[PART_COUNT];
    uint8_t *marks[PART_COUNT];
    VEC(ResourceUse *) resources; /* in order of first use */
    Map resource_by_name;
    Mask keywords;
    VEC(int) keyword_order;
    int anchors;
} Reach;

Reach *reach_create(Arena *arena, const MaterialCode *code, const Unit *unit,
                    const Decls *template);
void reach_name(Reach *reach, Part from, Str name);
/* Adds the user's declarations that `other` has not reached, so that the compiler checks them. */
void reach_rest_of_user(Reach *reach, const Reach *other);
void reach_keyword(Reach *reach, Str name);
void reach_write(Reach *reach, Part part, Tokens *out);

#endif
