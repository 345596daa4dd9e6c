/* The files and folders that were passed over and may yet hold a material. A material that is not
 * found counts as removed only when none of them can account for it. */
#ifndef MATGEN_PROJECT_DOUBT_H
#define MATGEN_PROJECT_DOUBT_H

#include "schema/reader.h"

typedef struct {
    const char *reason; /* as in "'x.shader' has errors" */
    const char *name;   /* of the material that it seems to hold, or NULL */
    /* A .shader without a surface, which raises no doubt unless it is also broken. */
    const Source *skipped;
    bool cut_short;
    enum { PARSE_UNTRIED, PARSE_FAILS, PARSE_WORKS } parse;
} Doubt;

typedef struct {
    Arena *arena;
    VEC(Doubt) all;
} Doubts;

void doubts_add_place(Doubts *doubts, const char *path, const char *error);
/* `name` is NULL where only the text can tell. */
void doubts_add_broken(Doubts *doubts, const Source *source, const char *name);
void doubts_add_skipped(Doubts *doubts, const Source *source);

/* Why a material that was not found may still exist, or NULL. One that `existed` may be anywhere;
 * any other needs a file that bears its name. */
const char *doubts_about(const Doubts *doubts, const char *name, bool existed);
/* The reason of a broken file that bears the name, or NULL. */
const char *doubts_rival(const Doubts *doubts, const char *name);

#endif
