#include "variants/space.h"

#include <stdlib.h>

static int index_of(const Space *space, const char *keyword)
{
    return keywords_find(space->keywords, str_from(keyword));
}

Mask space_keywords(const Space *space)
{
    Mask mask = {{0}};
    VEC_EACH (set, space->sets)
        VEC_EACH (keyword, set->keywords)
            mask_set(&mask, index_of(space, *keyword));
    return mask;
}

Mask space_active(const Space *space)
{
    Arena *scratch = arena_create();
    Space declared = {
        .keywords = space->keywords, .pass = space->pass, .kind = space->kind, .sets = space->sets};
    VEC_EACH (limit, space->limits)
        if (limit->step <= STEP_OPTIONS)
            VEC_PUSH(scratch, declared.limits, *limit);
    const Solution *solution = space_solve(scratch, &declared);
    Mask active = solution ? solution_keywords(solution, STEP_OPTIONS) : space_keywords(space);
    arena_destroy(scratch);
    return active;
}

Mask space_always_on(const Space *space)
{
    Mask mask = {{0}};
    VEC_EACH (set, space->sets)
        if (!set->optional && set->keywords.count == 1)
            mask_set(&mask, index_of(space, set->keywords.items[0]));
    return mask;
}

static void add_word(Buf *text, const char *word)
{
    buf_add(text, word, strlen(word) + 1);
}

static void add_condition(Buf *text, const Condition *condition)
{
    buf_add(text, &"kp!&|"[condition->kind], 1);
    add_word(text, condition->name ? condition->name : "");
    VEC_EACH (operand, condition->operands)
        add_condition(text, *operand);
    buf_add_text(text, ")");
}

Hash space_hash(const Space *space)
{
    Buf text = {.arena = arena_create()};
    add_word(&text, space->pass);
    add_word(&text, space->kind ? space->kind : "");
    VEC_EACH (set, space->sets) {
        add_word(&text, set->optional ? "?" : "=");
        VEC_EACH (keyword, set->keywords)
            add_word(&text, *keyword);
    }
    VEC_EACH (limit, space->limits) {
        buf_add(&text, &"0123"[limit->step], 1);
        add_condition(&text, limit->keep);
    }
    Hash hash = hash_of(buf_str(&text));
    arena_destroy(text.arena);
    return hash;
}

static bool names_pass(const Space *space, const char *name)
{
    return text_equal(space->pass, name) || text_equal(space->kind, name);
}

static bool holds(const Space *space, const Condition *condition, const Mask *variant)
{
    if (condition->kind == COND_KEYWORD)
        return mask_has(variant, index_of(space, condition->name));
    if (condition->kind == COND_PASS)
        return names_pass(space, condition->name);
    VEC_EACH (operand, condition->operands)
        if (holds(space, *operand, variant) != (condition->kind == COND_AND))
            return condition->kind == COND_OR;
    return condition->kind != COND_OR;
}

const Limit *space_removed_by(const Space *space, Mask variant)
{
    for (FunnelStep step = 0; step < STEP_COUNT; step++)
        VEC_EACH (limit, space->limits)
            if (limit->step == step && !holds(space, limit->keep, &variant))
                return limit;
    return NULL;
}

const KeywordSet *space_broken_set(const Space *space, Mask variant)
{
    VEC_EACH (set, space->sets) {
        int on = 0;
        VEC_EACH (keyword, set->keywords)
            on += mask_has(&variant, index_of(space, *keyword));
        if (on > 1 || (on == 0 && !set->optional))
            return set;
    }
    return NULL;
}

/* A diagram is small when keywords that constrain each other are near each other in its order. So
 * the order is a depth-first walk of the graph that sets and rules make of the keywords. */
typedef struct {
    Solution *solution;
    uint32_t levels;
    Mask present, *same_set, *same_rule;
} Ordering;

static void place(Ordering *ordering, int keyword)
{
    Solution *solution = ordering->solution;
    int total = (int)solution->space->keywords->names.count;
    uint32_t first = ordering->levels;
    for (int other = 0; other < total; other++) {
        if (mask_has(&ordering->same_set[keyword], other) && solution->level_of[other] < 0) {
            solution->keyword_at[ordering->levels] = other;
            solution->level_of[other] = (int)ordering->levels++;
        }
    }
    for (uint32_t level = first, end = ordering->levels; level < end; level++)
        for (int other = 0; other < total; other++)
            if (mask_has(&ordering->same_rule[solution->keyword_at[level]], other) &&
                solution->level_of[other] < 0)
                place(ordering, other);
}

static void connect(Mask *neighbours, Mask group, int total)
{
    for (int keyword = 0; keyword < total; keyword++)
        if (mask_has(&group, keyword))
            neighbours[keyword] = mask_or(neighbours[keyword], group);
}

static void connect_rule(Ordering *ordering, Arena *scratch, const Condition *rule)
{
    /* Long rules are mostly lists of small independent clauses, and those say what belongs
     * together. */
    enum { SMALL_RULE = 6 };
    const Space *space = ordering->solution->space;
    ConditionList leaves = {0};
    condition_leaves(scratch, rule, &leaves);
    if (leaves.count > SMALL_RULE) {
        VEC_EACH (operand, rule->operands)
            connect_rule(ordering, scratch, *operand);
        return;
    }
    Mask group = {{0}};
    VEC_EACH (leaf, leaves)
        if ((*leaf)->kind == COND_KEYWORD)
            mask_set(&group, index_of(space, (*leaf)->name));
    connect(ordering->same_rule, mask_and(group, ordering->present),
            (int)space->keywords->names.count);
}

static uint32_t choose_order(Solution *solution)
{
    const Space *space = solution->space;
    int total = (int)space->keywords->names.count;
    Arena *scratch = arena_create();
    Ordering ordering = {.solution = solution,
                         .present = space_keywords(space),
                         .same_set = NEW_ARRAY(scratch, Mask, (size_t)total),
                         .same_rule = NEW_ARRAY(scratch, Mask, (size_t)total)};
    VEC_EACH (set, space->sets) {
        Mask group = {{0}};
        VEC_EACH (keyword, set->keywords)
            mask_set(&group, index_of(space, *keyword));
        connect(ordering.same_set, group, total);
    }
    VEC_EACH (limit, space->limits)
        if (limit->step != STEP_USAGE)
            connect_rule(&ordering, scratch, limit->keep);
    for (int keyword = 0; keyword < KEYWORD_LIMIT; keyword++)
        solution->level_of[keyword] = -1;
    for (int keyword = 0; keyword < total; keyword++)
        if (mask_has(&ordering.present, keyword) && solution->level_of[keyword] < 0)
            place(&ordering, keyword);
    arena_destroy(scratch);
    return ordering.levels;
}

static BddRef keyword_is_on(Solution *solution, int keyword)
{
    int level = keyword < 0 ? -1 : solution->level_of[keyword];
    return level < 0 ? BDD_FALSE : bdd_variable(solution->bdd, (uint32_t)level);
}

/* Halving keeps the diagrams in between small, where a fold would copy the growing one each time.
 */
static BddRef combine(Solution *solution, const Condition *list, size_t first, size_t end)
{
    if (end - first == 1)
        return solution_condition(solution, list->operands.items[first]);
    size_t middle = first + (end - first) / 2;
    BddRef left = combine(solution, list, first, middle),
           right = combine(solution, list, middle, end);
    return (list->kind == COND_OR ? bdd_or : bdd_and)(solution->bdd, left, right);
}

/* Reads `A and not B and ...` as the levels that it names and those that it wants on. */
static bool read_row(const Solution *solution, const Condition *row, Mask *named, Mask *on)
{
    VEC_EACH (operand, row->operands) {
        bool negated = (*operand)->kind == COND_NOT;
        const Condition *leaf = negated ? (*operand)->operands.items[0] : *operand;
        int keyword = leaf->kind == COND_KEYWORD ? index_of(solution->space, leaf->name) : -1;
        int level = keyword < 0 ? -1 : solution->level_of[keyword];
        if (level < 0 || mask_has(named, level))
            return false;
        mask_set(named, level);
        mask_set(on, negated ? -1 : level);
    }
    return row->kind == COND_AND;
}

static BddRef split_rows(Bdd *bdd, const Mask *named, Mask *rows, size_t count, uint32_t level)
{
    while (level < bdd->levels && !mask_has(named, (int)level))
        level++;
    if (!count || level == bdd->levels)
        return count ? BDD_TRUE : BDD_FALSE;
    size_t off = 0;
    for (size_t i = 0; i < count; i++) {
        Mask row = rows[i];
        if (!mask_has(&row, (int)level)) {
            rows[i] = rows[off];
            rows[off++] = row;
        }
    }
    BddRef when_off = split_rows(bdd, named, rows, off, level + 1);
    return bdd_node(bdd, (BddNode){level, when_off,
                                   split_rows(bdd, named, rows + off, count - off, level + 1)});
}

/* Usage files and instances are tables: an `or` of many rows over the same keywords. Splitting the
 * rows makes only the nodes of the result. False when the condition has another shape. */
static bool solve_table(Solution *solution, const Condition *table, BddRef *result)
{
    Arena *scratch = arena_create();
    Mask *rows = NEW_ARRAY(scratch, Mask, table->operands.count), columns = {{0}};
    bool is_table = true;
    for (size_t i = 0; is_table && i < table->operands.count; i++) {
        Mask named = {{0}};
        is_table = read_row(solution, table->operands.items[i], &named, &rows[i]) &&
                   (!i || mask_compare(&named, &columns) == 0);
        columns = named;
    }
    if (is_table)
        *result = split_rows(solution->bdd, &columns, rows, table->operands.count, 0);
    arena_destroy(scratch);
    return is_table;
}

BddRef solution_condition(Solution *solution, const Condition *condition)
{
    BddRef result;
    if (condition->kind == COND_KEYWORD)
        return keyword_is_on(solution, index_of(solution->space, condition->name));
    if (condition->kind == COND_PASS)
        return names_pass(solution->space, condition->name) ? BDD_TRUE : BDD_FALSE;
    if (!condition->operands.count)
        return condition->kind == COND_AND ? BDD_TRUE : BDD_FALSE;
    if (condition->kind == COND_OR && solve_table(solution, condition, &result))
        return result;
    result = combine(solution, condition, 0, condition->operands.count);
    return condition->kind == COND_NOT ? bdd_not(solution->bdd, result) : result;
}

static BddRef solve_set(Solution *solution, const KeywordSet *set)
{
    Bdd *bdd = solution->bdd;
    BddRef none = BDD_TRUE, one = BDD_FALSE;
    for (size_t i = set->keywords.count; i-- > 0;) {
        BddRef on = keyword_is_on(solution, index_of(solution->space, set->keywords.items[i]));
        one = bdd_if(bdd, on, none, one);
        none = bdd_if(bdd, on, BDD_FALSE, none);
    }
    return set->optional ? bdd_or(bdd, none, one) : one;
}

/* It may first free the nodes that no step needs, which changes `solution->after`. */
static BddRef narrow(Solution *solution, FunnelStep step, const Condition *keep)
{
    enum { SPARE_NODES = 1 << 15 };
    Bdd *bdd = solution->bdd;
    if (bdd->nodes.count > 2 * solution->live_nodes + SPARE_NODES && !bdd->exhausted) {
        bdd_collect(bdd, solution->after, STEP_COUNT);
        solution->live_nodes = bdd->nodes.count;
    }
    return bdd_and(bdd, solution->after[step], solution_condition(solution, keep));
}

bool solution_is_narrowed(Solution *solution, FunnelStep step, const Condition *keep)
{
    BddRef left = narrow(solution, step, keep);
    return left != solution->after[step];
}

typedef struct {
    const Limit *limit;
    int top; /* the first level that it tests */
} Pending;

static int top_level(const Solution *solution, const Condition *condition)
{
    int keyword = condition->kind == COND_KEYWORD ? index_of(solution->space, condition->name) : -1;
    int top = keyword < 0 || solution->level_of[keyword] < 0 ? KEYWORD_LIMIT
                                                             : solution->level_of[keyword];
    VEC_EACH (operand, condition->operands) {
        int other = top_level(solution, *operand);
        top = other < top ? other : top;
    }
    return top;
}

static int compare_pending(const void *a, const void *b)
{
    const Pending *left = a, *right = b;
    return left->top != right->top ? right->top - left->top
                                   : (left->limit > right->limit) - (left->limit < right->limit);
}

/* Rules go in from the bottom of the diagram up. In the order written, half of a thousand rules can
 * need far more nodes than all of them do. */
static void apply_step(Arena *arena, Solution *solution, FunnelStep step)
{

    VEC(Pending) pending = {0};
    VEC_EACH (limit, solution->space->limits)
        if (limit->step == step)
            VEC_PUSH(arena, pending,
                     (Pending){limit, step == STEP_RULES ? top_level(solution, limit->keep) : 0});
    if (pending.count > 1)
        qsort(pending.items, pending.count, sizeof(Pending), compare_pending);
    VEC_EACH (next, pending)
        solution->after[step] = narrow(solution, step, next->limit->keep);
}

Solution *space_solve(Arena *arena, const Space *space)
{
    Solution *solution = NEW(arena, Solution);
    solution->space = space;
    Bdd *bdd = solution->bdd = bdd_create(arena, choose_order(solution));
    BddRef kept = BDD_TRUE;
    for (size_t i = space->sets.count; i-- > 0;)
        kept = bdd_and(bdd, solve_set(solution, &space->sets.items[i]), kept);
    for (FunnelStep step = 0; step < STEP_COUNT; step++) {
        solution->after[step] = kept;
        apply_step(arena, solution, step);
        kept = solution->after[step];
    }
    return bdd->exhausted ? NULL : solution;
}

Count solution_count(const Solution *solution, FunnelStep step)
{
    return bdd_count(solution->bdd, solution->after[step]);
}

Count solution_count_with(const Solution *solution, FunnelStep step, int keyword)
{
    int level = solution->level_of[keyword];
    return level < 0 ? 0 : bdd_count_with(solution->bdd, solution->after[step], (uint32_t)level);
}

Hash solution_hash(const Solution *solution)
{
    const Names *names = &solution->space->keywords->names;
    Hash hash = bdd_hash(solution->bdd, solution->after[STEP_USAGE]);
    for (uint32_t level = 0; level < solution->bdd->levels; level++)
        hash = hash_mix(hash, str_from(names->items[solution->keyword_at[level]]));
    return hash;
}

static Tally tally_of(const Bdd *bdd, BddRef root)
{
    Count count = bdd_count(bdd, root);
    return (Tally){count, count > COUNT_MAX ? bdd_estimate(bdd, root) : (double)count};
}

Tally solution_tally(const Solution *solution)
{
    return tally_of(solution->bdd, solution->after[STEP_USAGE]);
}

Tally solution_tally_without(const Solution *solution, const KeywordSet *set)
{
    bool merged[KEYWORD_LIMIT] = {0};
    VEC_EACH (keyword, set->keywords)
        merged[solution->level_of[index_of(solution->space, *keyword)]] = true;
    Arena *scratch = arena_create();
    Bdd *bdd = bdd_create(scratch, solution->bdd->levels);
    BddRef root = bdd_merge_levels(bdd, solution->bdd, solution->after[STEP_USAGE], merged);
    /* A set whose effect is too tangled to count is left out of the ranking. */
    Tally tally = bdd->exhausted ? solution_tally(solution) : tally_of(bdd, root);
    arena_destroy(scratch);
    return tally;
}

Mask solution_keywords(const Solution *solution, FunnelStep step)
{
    return solution_keywords_in(solution, solution->after[step]);
}

Mask solution_keywords_in(const Solution *solution, BddRef variants)
{
    bool on[KEYWORD_LIMIT] = {0};
    bdd_levels_on(solution->bdd, variants, on);
    Mask mask = {{0}};
    for (uint32_t level = 0; level < solution->bdd->levels; level++)
        mask_set(&mask, on[level] ? solution->keyword_at[level] : -1);
    return mask;
}

/* Adds the variants under `ref` until there are `limit`. Every path that it enters ends in one. */
static void collect(Arena *arena, const Solution *solution, BddRef ref, uint32_t level,
                    Mask variant, size_t limit, Masks *masks)
{
    if (ref == BDD_FALSE || masks->count == limit)
        return;
    if (level == solution->bdd->levels) {
        VEC_PUSH(arena, *masks, variant);
        return;
    }
    BddNode node = solution->bdd->nodes.items[ref];
    collect(arena, solution, node.level == level ? node.off : ref, level + 1, variant, limit,
            masks);
    mask_set(&variant, solution->keyword_at[level]);
    collect(arena, solution, node.level == level ? node.on : ref, level + 1, variant, limit, masks);
}

Masks solution_list(Arena *arena, const Solution *solution)
{
    Masks masks = {0};
    collect(arena, solution, solution->after[STEP_USAGE], 0, (Mask){{0}}, SIZE_MAX, &masks);
    if (masks.count > 1)
        qsort(masks.items, masks.count, sizeof(Mask), mask_compare);
    return masks;
}

Masks solution_cover(Arena *arena, Solution *solution)
{
    Bdd *bdd = solution->bdd;
    BddRef kept = solution->after[STEP_USAGE];
    Masks masks = {0};
    collect(arena, solution, kept, 0, (Mask){{0}}, 1, &masks);
    for (uint32_t i = 0; i < 2 * bdd->levels; i++) {
        bool on = i % 2, covered = false;
        VEC_EACH (mask, masks)
            covered |= mask_has(mask, solution->keyword_at[i / 2]) == on;
        BddRef variable = bdd_variable(bdd, i / 2);
        if (!covered)
            collect(arena, solution, bdd_and(bdd, kept, on ? variable : bdd_not(bdd, variable)), 0,
                    (Mask){{0}}, masks.count + 1, &masks);
    }
    return masks;
}
