#include "variants/bdd.h"

#include "base/str.h"

#include <inttypes.h>
#include <math.h>

struct BddMemo {
    BddRef test, then, otherwise, result;
};

Count count_add(Count a, Count b)
{
    return a > COUNT_MAX || b > COUNT_MAX - a ? COUNT_OVERFLOW : a + b;
}

const char *count_text(Arena *arena, Count count)
{
    if (count > COUNT_MAX)
        return "more than 2^63";
    if (count < 1000)
        return text_format(arena, "%" PRIu64, count);
    return text_format(arena, "%s,%03" PRIu64, count_text(arena, count / 1000), count % 1000);
}

static Count count_shift(Count count, uint32_t bits)
{
    if (!count)
        return 0;
    return bits > 63 || count > COUNT_MAX >> bits ? COUNT_OVERFLOW : count << bits;
}

static size_t mix(uint64_t a, uint64_t b, uint64_t c)
{
    return (size_t)((((a * 0x100000001B3U + b) * 0xFF51AFD7ED558CCDU + c) * 0x9E3779B97F4A7C15U) >>
                    32);
}

static BddRef *table_slot(const Bdd *bdd, BddNode node)
{
    for (size_t i = mix(node.level, node.off, node.on);; i++) {
        BddRef *slot = &bdd->table[i & (bdd->table_size - 1)];
        const BddNode *other = &bdd->nodes.items[*slot];
        if (!*slot ||
            (other->level == node.level && other->off == node.off && other->on == node.on))
            return slot;
    }
}

static void fill_table(Bdd *bdd)
{
    for (BddRef ref = 2; ref < bdd->nodes.count; ref++)
        *table_slot(bdd, bdd->nodes.items[ref]) = ref;
}

static void resize(Bdd *bdd, size_t size)
{
    bdd->table_size = size;
    bdd->table = NEW_ARRAY(bdd->arena, BddRef, size);
    bdd->memo = NEW_ARRAY(bdd->arena, struct BddMemo, size / 4);
    fill_table(bdd);
}

Bdd *bdd_create(Arena *arena, uint32_t levels)
{
    Bdd *bdd = NEW(arena, Bdd);
    *bdd = (Bdd){.arena = arena, .levels = levels};
    VEC_PUSH(arena, bdd->nodes, (BddNode){levels, BDD_FALSE, BDD_FALSE});
    VEC_PUSH(arena, bdd->nodes, (BddNode){levels, BDD_TRUE, BDD_TRUE});
    resize(bdd, 256);
    return bdd;
}

BddRef bdd_node(Bdd *bdd, BddNode node)
{
    if (node.off == node.on)
        return node.off;
    BddRef *slot = table_slot(bdd, node);
    if (*slot)
        return *slot;
    if (bdd->nodes.count == BDD_MAX_NODES) {
        bdd->exhausted = true;
        return BDD_FALSE;
    }
    BddRef ref = *slot = (BddRef)bdd->nodes.count;
    VEC_PUSH(bdd->arena, bdd->nodes, node);
    bdd->made++;
    if (bdd->nodes.count * 2 > bdd->table_size)
        resize(bdd, bdd->table_size * 2);
    return ref;
}

BddRef bdd_variable(Bdd *bdd, uint32_t level)
{
    return bdd_node(bdd, (BddNode){level, BDD_FALSE, BDD_TRUE});
}

static struct BddMemo *memo_slot(const Bdd *bdd, BddRef test, BddRef then, BddRef otherwise)
{
    return &bdd->memo[mix(test, then, otherwise) & (bdd->table_size / 4 - 1)];
}

BddRef bdd_if(Bdd *bdd, BddRef test, BddRef then, BddRef otherwise)
{
    if (test == BDD_TRUE || then == otherwise)
        return then;
    if (test == BDD_FALSE || bdd->exhausted)
        return otherwise;
    if (then == BDD_TRUE && otherwise == BDD_FALSE)
        return test;
    const struct BddMemo *memo = memo_slot(bdd, test, then, otherwise);
    if (memo->test == test && memo->then == then && memo->otherwise == otherwise)
        return memo->result;

    BddRef off[3] = {test, then, otherwise}, on[3] = {test, then, otherwise};
    uint32_t level = bdd->levels;
    for (int i = 0; i < 3; i++)
        if (bdd->nodes.items[off[i]].level < level)
            level = bdd->nodes.items[off[i]].level;
    for (int i = 0; i < 3; i++) {
        BddNode node = bdd->nodes.items[off[i]];
        if (node.level == level) {
            off[i] = node.off;
            on[i] = node.on;
        }
    }
    BddRef when_off = bdd_if(bdd, off[0], off[1], off[2]);
    BddRef result = bdd_node(bdd, (BddNode){level, when_off, bdd_if(bdd, on[0], on[1], on[2])});
    *memo_slot(bdd, test, then, otherwise) = (struct BddMemo){test, then, otherwise, result};
    return result;
}

BddRef bdd_and(Bdd *bdd, BddRef a, BddRef b)
{
    return bdd_if(bdd, a, b, BDD_FALSE);
}

BddRef bdd_or(Bdd *bdd, BddRef a, BddRef b)
{
    return bdd_if(bdd, a, BDD_TRUE, b);
}

BddRef bdd_not(Bdd *bdd, BddRef a)
{
    return bdd_if(bdd, a, BDD_FALSE, BDD_TRUE);
}

/* The inner nodes under `root`, children first, and each node's place in that list. The constants
 * have the places 0 and 1, as in the diagram. */
typedef struct {
    Arena *arena;
    VEC(BddNode) nodes; /* `off` and `on` are places */
    BddRef *place_of, root;
} Reached;

static BddRef visit(const Bdd *bdd, Reached *reached, BddRef ref)
{
    if (ref <= BDD_TRUE)
        return ref;
    if (!reached->place_of[ref]) {
        BddNode node = bdd->nodes.items[ref];
        node.off = visit(bdd, reached, node.off);
        node.on = visit(bdd, reached, node.on);
        reached->place_of[ref] = (BddRef)reached->nodes.count;
        VEC_PUSH(reached->arena, reached->nodes, node);
    }
    return reached->place_of[ref];
}

/* `last` is the highest node that may be visited. The caller destroys the arena. */
static Reached reach(const Bdd *bdd, BddRef last, BddRef root)
{
    Reached reached = {.arena = arena_create()};
    reached.place_of = NEW_ARRAY(reached.arena, BddRef, last + 1);
    VEC_PUSH(reached.arena, reached.nodes, bdd->nodes.items[BDD_FALSE]);
    VEC_PUSH(reached.arena, reached.nodes, bdd->nodes.items[BDD_TRUE]);
    reached.root = visit(bdd, &reached, root);
    return reached;
}

void bdd_collect(Bdd *bdd, BddRef *roots, size_t count)
{
    Reached reached = reach(bdd, (BddRef)bdd->nodes.count - 1, BDD_FALSE);
    for (size_t i = 0; i < count; i++)
        roots[i] = visit(bdd, &reached, roots[i]);
    memcpy(bdd->nodes.items, reached.nodes.items, reached.nodes.count * sizeof(BddNode));
    bdd->nodes.count = reached.nodes.count;
    arena_destroy(reached.arena);
    memset(bdd->table, 0, bdd->table_size * sizeof *bdd->table);
    memset(bdd->memo, 0, bdd->table_size / 4 * sizeof *bdd->memo);
    fill_table(bdd);
}

BddRef bdd_merge_levels(Bdd *into, const Bdd *from, BddRef root, const bool *merged)
{
    Reached reached = reach(from, root, root);
    BddRef *copy = NEW_ARRAY(reached.arena, BddRef, reached.nodes.count);
    copy[BDD_TRUE] = BDD_TRUE;
    for (size_t i = 2; i < reached.nodes.count; i++) {
        BddNode node = reached.nodes.items[i];
        copy[i] = merged[node.level]
                      ? bdd_or(into, copy[node.off], copy[node.on])
                      : bdd_node(into, (BddNode){node.level, copy[node.off], copy[node.on]});
    }
    BddRef result = copy[reached.root], all_off = BDD_TRUE;
    arena_destroy(reached.arena);
    for (uint32_t level = from->levels; level-- > 0;)
        if (merged[level])
            all_off = bdd_node(into, (BddNode){level, all_off, BDD_FALSE});
    return bdd_and(into, result, all_off);
}

/* Each level that an edge passes over is free, and doubles the count; `fixed` is not free. */
static Count count_edge(const Reached *reached, const Count *below, uint32_t level, BddRef to,
                        uint32_t fixed)
{
    uint32_t end = reached->nodes.items[to].level;
    return count_shift(below[to], end - level - (level <= fixed && fixed < end));
}

Count bdd_count_with(const Bdd *bdd, BddRef root, uint32_t level)
{
    Reached reached = reach(bdd, root, root);
    Count *below = NEW_ARRAY(reached.arena, Count, reached.nodes.count);
    below[BDD_TRUE] = 1;
    for (size_t i = 2; i < reached.nodes.count; i++) {
        BddNode node = reached.nodes.items[i];
        BddRef off = node.level == level ? BDD_FALSE : node.off;
        below[i] = count_add(count_edge(&reached, below, node.level + 1, off, level),
                             count_edge(&reached, below, node.level + 1, node.on, level));
    }
    Count count = count_edge(&reached, below, 0, reached.root, level);
    arena_destroy(reached.arena);
    return count;
}

Count bdd_count(const Bdd *bdd, BddRef root)
{
    return bdd_count_with(bdd, root, bdd->levels);
}

double bdd_estimate(const Bdd *bdd, BddRef root)
{
    Reached reached = reach(bdd, root, root);
    double *share = NEW_ARRAY(reached.arena, double, reached.nodes.count);
    share[BDD_TRUE] = 1;
    for (size_t i = 2; i < reached.nodes.count; i++)
        share[i] = (share[reached.nodes.items[i].off] + share[reached.nodes.items[i].on]) / 2;
    double count = ldexp(share[reached.root], (int)bdd->levels);
    arena_destroy(reached.arena);
    return count;
}

Hash bdd_hash(const Bdd *bdd, BddRef root)
{
    Reached reached = reach(bdd, root, root);
    Str nodes = {(const char *)reached.nodes.items, reached.nodes.count * sizeof(BddNode)};
    Hash hash = hash_mix_number(hash_of(nodes), reached.root);
    arena_destroy(reached.arena);
    return hash;
}

static void mark_free_levels(const Reached *reached, uint32_t level, BddRef to, bool *on)
{
    for (; to != BDD_FALSE && level < reached->nodes.items[to].level; level++)
        on[level] = true;
}

void bdd_levels_on(const Bdd *bdd, BddRef root, bool *on)
{
    Reached reached = reach(bdd, root, root);
    mark_free_levels(&reached, 0, reached.root, on);
    for (size_t i = 2; i < reached.nodes.count; i++) {
        BddNode node = reached.nodes.items[i];
        on[node.level] |= node.on != BDD_FALSE;
        mark_free_levels(&reached, node.level + 1, node.off, on);
        mark_free_levels(&reached, node.level + 1, node.on, on);
    }
    arena_destroy(reached.arena);
}
