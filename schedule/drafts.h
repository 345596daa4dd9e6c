/* The texts that the compiler gets for one round of a batch. They are written in order, by the
 * job's drafter if it has one, and can be taken as they come. */
#ifndef MATGEN_SCHEDULE_DRAFTS_H
#define MATGEN_SCHEDULE_DRAFTS_H

#include "schedule/job.h"

typedef struct {
    const Unit *unit;
    const PlannedPass *pass; /* NULL for the unit's probe */
    Stage stage;
    bool tangent_normal;
    void *subject; /* the owner's to use */

    Str head, text;     /* of the job. The text is empty after a diagnostic. */
    Hash hash;          /* of both */
    StageSource source; /* without its tokens */
} Draft;

typedef struct Drafts Drafts;

Drafts *drafts_create(Arena *arena, MaterialJob *job);
void drafts_add(Drafts *drafts, Draft draft);  /* before the first is asked for */
bool drafts_have_news(const Drafts *drafts);   /* whether drafts_next would get any further */
const Draft *drafts_next(Drafts *drafts);      /* NULL while there is none */
bool drafts_end(Drafts *drafts, Diags *diags); /* once all are taken: reports, and gives true */
void drafts_abandon(Drafts *drafts);

/* Writes it again, with its tokens, and reports nothing. */
const StageSource *draft_source(MaterialJob *job, Arena *arena, const Draft *draft);

#endif
