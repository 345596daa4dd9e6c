/* What a program's pragmas mean, as the keys of a material. */
#ifndef MATGEN_SCHEMA_UNITY_PRAGMAS_H
#define MATGEN_SCHEMA_UNITY_PRAGMAS_H

#include "schema/unity/snippet.h"

/* Why a SubShader cannot be built. Only the first reason is kept. */
typedef struct {
    Pos pos;
    DiagId id;
    const char *message;
} Obstacle;

typedef struct {
    const Node *surface, *lighting, *vertex, *fragment; /* each may be NULL */
    Node *keywords;                                     /* a material's `keywords` */
    Nodes skipped;                                      /* by skip_variants */
    Nodes recorded;                                     /* pragmas that concern the engine */
} Pragmas;

Pragmas pragmas_read(Lab *lab, const Snippets *snippets, Obstacle *obstacle);
bool pragmas_have_option(const Pragmas *pragmas, const char *name);
void obstacle_set(Obstacle *obstacle, Pos pos, DiagId id, const char *message);

#endif
