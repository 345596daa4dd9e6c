/* How a record names files: by number, never by path, since a path can mean another file to the
 * next project that shares the cache. The first numbers are the files that the record's key was
 * made from. Each other file was found by an #include, which the record holds as a question (from
 * which file, for what name) and its answer. A record is valid where every question has the same
 * answer. */
#ifndef MATGEN_SCHEDULE_LOOKUPS_H
#define MATGEN_SCHEDULE_LOOKUPS_H

#include "base/wire.h"
#include "project/workspace.h"

typedef struct {
    Arena *arena;
    const Workspace *workspace;
    SourceList files; /* by number, from 1 */
    Map numbers;
    Hash answers; /* all that lookups_check found */
} Lookups;

Lookups lookups_start(Arena *arena, const Workspace *workspace, const Plan *plan);
void lookups_put(Lookups *lookups, const Includes *includes, Buf *record);
/* Asks the questions again. Gives NULL, or the first answer that differs. */
const char *lookups_check(Lookups *lookups, Wire *record);

/* These follow lookups_put and lookups_check. A position in no file of the user's becomes none. */
void lookups_put_pos(const Lookups *lookups, Pos pos, Buf *record);
/* False when the file's text has changed: the project file is in the key by its values alone. */
bool lookups_get_pos(const Lookups *lookups, Wire *record, Pos *pos);

#endif
