/* Shares a build among machines that never talk: each works out the same division from the
 * materials alone. Work is dealt in the largest pieces that keep the shares even, since what a
 * piece has in common is done again by every shard that gets some of it: whole materials, else
 * one pass for one outcome of the #if tests, else single modules of its last stage. */
#ifndef MATGEN_SCHEDULE_SHARD_H
#define MATGEN_SCHEDULE_SHARD_H

#include "schedule/job.h"

/* For each item of the workspace, how shard `index` of `count` takes part in it. */
Share *shard_deal(Arena *arena, const Workspace *workspace, size_t index, size_t count);
/* For a job whose code is open and whose share is SHARE_SOME: drops the variants of other shards,
 * and marks those that are dealt by module. */
void shard_select(MaterialJob *job);
/* Whether this shard takes the `ordinal`th of a run of like pieces. */
bool shard_takes(const Share *share, size_t ordinal);

#endif
