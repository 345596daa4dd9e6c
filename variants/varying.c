#include "variants/varying.h"

typedef struct {
    const Solution *solution;
    Mask settled, variant;
    Mask seen[2]; /* the keywords that some variant lacks, and those that some has */
    Map dead, alive;
} Walk;

static bool leads_to_variant(Walk *walk, BddRef ref);

/* The levels that an edge passes over can be either. */
static bool follow_edge(Walk *walk, uint32_t level, BddRef ref)
{
    const Solution *solution = walk->solution;
    if (!leads_to_variant(walk, ref))
        return false;
    for (; level < solution->bdd->nodes.items[ref].level; level++) {
        mask_set(&walk->seen[false], solution->keyword_at[level]);
        mask_set(&walk->seen[true], solution->keyword_at[level]);
    }
    return true;
}

static bool leads_to_variant(Walk *walk, BddRef ref)
{
    if (ref == BDD_FALSE || map_get(&walk->dead, KEY_OF(ref)))
        return false;
    if (ref == BDD_TRUE || map_get(&walk->alive, KEY_OF(ref)))
        return true;
    BddNode node = walk->solution->bdd->nodes.items[ref];
    int keyword = walk->solution->keyword_at[node.level];
    bool alive = false;
    for (int on = 0; on < 2; on++) {
        if ((mask_has(&walk->settled, keyword) && mask_has(&walk->variant, keyword) != on) ||
            !follow_edge(walk, node.level + 1, on ? node.on : node.off))
            continue;
        mask_set(&walk->seen[on], keyword);
        alive = true;
    }
    map_add(alive ? &walk->alive : &walk->dead, KEY_OF(ref));
    return alive;
}

Mask solution_varying(const Solution *solution, Mask settled, Mask variant)
{
    Arena *scratch = arena_create();
    Walk walk = {solution, settled, variant, .dead = {.arena = scratch},
                 .alive = {.arena = scratch}};
    follow_edge(&walk, 0, solution->after[STEP_USAGE]);
    arena_destroy(scratch);
    return mask_without(mask_and(walk.seen[false], walk.seen[true]), settled);
}
