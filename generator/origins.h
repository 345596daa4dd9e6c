/* Where each line of a stage's compiler text comes from, for `debug`. */
#ifndef MATGEN_GENERATOR_ORIGINS_H
#define MATGEN_GENERATOR_ORIGINS_H

#include "generator/stage.h"

/* A record of base/wire.h: the number of files; the path and the text of each; and then for each
 * line from 0 the index of its file and its line there, which is 0 when it has none. A path is
 * relative to `root` where it can be, so that a project can move. */
Str stage_origins(Arena *arena, const StageSource *source, const char *root);

#endif
