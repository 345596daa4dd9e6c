#include "plan/headcount.h"

/* The first limit after which nothing is left. */
static void report_empty(Diags *diags, const Plan *plan, Solution *solution)
{
    const Space *space = solution->space;
    BddRef kept = solution->after[STEP_DECLARED];
    for (FunnelStep step = STEP_OPTIONS; step < STEP_COUNT && kept; step++) {
        VEC_EACH (limit, space->limits) {
            if (limit->step != step)
                continue;
            kept = bdd_and(solution->bdd, kept, solution_condition(solution, limit->keep));
            if (kept)
                continue;
            diag_error(diags, limit->pos, ID_EMPTY_PASS,
                       "%s leaves pass '%s' of '%s' with no variants",
                       solution->bdd->exhausted ? "the sum of the rules" : limit->label,
                       space->pass, plan->material->name.name);
            return;
        }
    }
    diag_error(diags, plan->material->name.pos, ID_EMPTY_PASS,
               "the keyword sets of pass '%s' contradict each other", space->pass);
}

typedef struct {
    bool countable, empty;
    Count variants;
    Hash hash;
} Solved;

static Hash hash_keywords(const Keywords *keywords)
{
    Hash hash = {{0}};
    VEC_EACH (name, keywords->names)
        hash = hash_mix(hash, str_from(*name));
    return hash;
}

const Hash *headcount_keys(Arena *arena, const Plan *plan)
{
    Hash keywords = hash_keywords(plan->keywords),
         *keys = NEW_ARRAY(arena, Hash, plan->passes.count);
    for (size_t i = 0; i < plan->passes.count; i++) {
        Hash space = space_hash(&plan->passes.items[i].space);
        keys[i] = hash_mix(keywords, hash_str(&space));
    }
    return keys;
}

static const Solved *solve(Map *known, Hash key, const Space *space)
{
    Solved *solved = map_get(known, KEY_OF(key));
    if (solved)
        return solved;
    solved = NEW(known->arena, Solved);
    map_put(known, KEY_OF(key), solved);
    Arena *scratch = arena_create();
    const Solution *solution = space_solve(scratch, space);
    if (solution) {
        Hash variants = solution_hash(solution);
        *solved = (Solved){true, !solution->after[STEP_RULES], solution_count(solution, STEP_USAGE),
                           hash_mix(hash_keywords(space->keywords), hash_str(&variants))};
    }
    arena_destroy(scratch);
    return solved;
}

Headcount headcount_take(Map *known, const Plan *plan, const Hash *keys)
{
    Headcount count = {0};
    VEC_EACH (pass, plan->passes) {
        const Solved *solved = solve(known, *keys++, &pass->space);
        count.variants = count_add(count.variants, solved->variants);
        count.hash = hash_mix(count.hash, hash_str(&solved->hash));
    }
    return count;
}

bool headcount_check(Map *known, Diags *diags, const Plan *plan, const Hash *keys)
{
    VEC_EACH (pass, plan->passes) {
        const Solved *solved = solve(known, *keys++, &pass->space);
        if (!solved->countable)
            return diag_error(diags, plan->material->name.pos, ID_LIMIT,
                              "the rules of pass '%s' are too tangled to count", pass->name);
        if (solved->empty) {
            Arena *scratch = arena_create();
            report_empty(diags, plan, space_solve(scratch, &pass->space));
            arena_destroy(scratch);
            return false;
        }
    }
    return true;
}
