/* The shaders of the materials whose JSON a build replaces: only those can have become stale. */
#ifndef MATGEN_OUTPUT_FORMER_H
#define MATGEN_OUTPUT_FORMER_H

#include "base/hash.h"
#include "base/threads.h"

typedef struct Former Former;
typedef VEC(Former *) Formers;

/* Reads the file now, and lists its shaders in the background. */
void formers_add(Arena *arena, Formers *formers, Threads *threads, const char *path, Hash json);
/* Adds their names, and empties `formers`. False when a file was not the material of its hash. */
bool formers_take(Arena *arena, Formers *formers, Threads *threads, Names *shaders);

#endif
