/* The variants of one pass: a product of keyword sets, narrowed by limits. Describe it in a Space,
 * then solve that to count, list or explain. */
#ifndef MATGEN_VARIANTS_SPACE_H
#define MATGEN_VARIANTS_SPACE_H

#include "base/source.h"
#include "variants/bdd.h"
#include "variants/condition.h"
#include "variants/keywords.h"

/* The steps of the funnel, in order. A count at a step has that step's limits applied. */
typedef enum { STEP_DECLARED, STEP_OPTIONS, STEP_RULES, STEP_USAGE, STEP_COUNT } FunnelStep;

/* A variant has exactly one keyword of a set, or at most one when it is optional. */
typedef struct {
    Names keywords;
    bool optional;
    Pos pos;
} KeywordSet;

typedef struct {
    FunnelStep step;
    const Condition *keep; /* a keyword that the space lacks is off */
    const char *label;     /* as in "removed by <label>" */
    Pos pos;
} Limit;

typedef struct {
    const Keywords *keywords; /* holds every keyword of the sets */
    const char *pass, *kind;  /* `pass == NAME` matches either */
    VEC(KeywordSet) sets;
    VEC(Limit) limits;
} Space;

Mask space_keywords(const Space *space);
/* The keywords that the options leave: those that a look-up does not mask. */
Mask space_active(const Space *space);
/* The keywords that are alone in a set without "_", so that nobody needs to name them. */
Mask space_always_on(const Space *space);
/* Equal for spaces that have the same variants for the same reasons. */
Hash space_hash(const Space *space);
/* The first limit that removes the variant, or NULL. */
const Limit *space_removed_by(const Space *space, Mask variant);
/* The first set of which the variant has too many keywords or too few, or NULL. */
const KeywordSet *space_broken_set(const Space *space, Mask variant);

typedef struct {
    const Space *space;
    Bdd *bdd;
    int keyword_at[KEYWORD_LIMIT], level_of[KEYWORD_LIMIT];
    BddRef after[STEP_COUNT];
    size_t live_nodes; /* after the last collection */
} Solution;

typedef VEC(Mask) Masks;

/* NULL when the limits are too tangled to count (see BDD_MAX_NODES). */
Solution *space_solve(Arena *arena, const Space *space);
Count solution_count(const Solution *solution, FunnelStep step);
Count solution_count_with(const Solution *solution, FunnelStep step, int keyword);
/* Stands for the variants that are left at the end, without listing them. */
Hash solution_hash(const Solution *solution);

typedef struct {
    Count count;
    double estimate; /* holds past COUNT_MAX too */
} Tally;

Tally solution_tally(const Solution *solution); /* of the variants that are left at the end */
/* The same, if variants that differ only in the set's keywords were one. */
Tally solution_tally_without(const Solution *solution, const KeywordSet *set);
/* Whether `keep` removes any of the variants that are left after `step`. */
bool solution_is_narrowed(Solution *solution, FunnelStep step, const Condition *keep);
BddRef solution_condition(Solution *solution, const Condition *condition);
/* The keywords that some variant still has after `step`. */
Mask solution_keywords(const Solution *solution, FunnelStep step);
Mask solution_keywords_in(const Solution *solution, BddRef variants);
/* The variants that are left at the end, sorted. Check their count first. */
Masks solution_list(Arena *arena, const Solution *solution);
/* A few of those variants, among which each keyword is on and off wherever it can be. */
Masks solution_cover(Arena *arena, Solution *solution);

#endif
