/* Materials in the remote cache. Each travels as one bundle, its record with all its parts, so that
 * requests follow materials and not modules. The bundle's key holds the state of the includes, so
 * branches do not overwrite each other. A machine that cannot work that key out follows a lead:
 *
 *   latest   by the record's key: the last bundle stored for it
 *   shares   by the record's key: what each shard, or a check, compiled
 *   former   by the material's name: its last bundle, whose modules an edit may have left alone */
#ifndef MATGEN_SCHEDULE_SHARING_H
#define MATGEN_SCHEDULE_SHARING_H

#include "schedule/record.h"

typedef struct {
    MaterialJob *job;
    const Inputs *inputs;
} Wanted;

/* Fetches the materials that lack a current record here. With `to_compile`, it goes on to whatever
 * spares work on those that the remote lacks too. */
void sharing_fetch(const Workspace *workspace, Cache *cache, const Wanted *wanted, size_t count,
                   bool to_compile);
/* After record_store. */
void sharing_put_record(const Workspace *workspace, Cache *cache, MaterialJob *job,
                        const Inputs *inputs);
/* For a job that gets no record: keeps the entries that it used, and shares them. */
void sharing_put_parts(Cache *cache, MaterialJob *job, const Inputs *inputs);

#endif
