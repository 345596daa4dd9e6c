#include "variants/bdd.h"

struct BddMemo {
    BddRef test, then, otherwise, result;
};

Count count_add(Count a, Count b)
{
    return a > COUNT_MAX || b > COUNT_MAX - a ? COUNT_OVERFLOW : a + b;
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

static void resize(Bdd *bdd, size_t size)
{
    bdd->table_size = size;
    bdd->table = NEW_ARRAY(bdd->arena, BddRef, size);
    bdd->memo = NEW_ARRAY(bdd->arena, struct BddMemo, size / 4);
    for (BddRef ref = 2; ref < bdd->nodes.count; ref++)
        *table_slot(bdd, bdd->nodes.items[ref]) = ref;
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

static BddRef make_node(Bdd *bdd, BddNode node)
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
    if (bdd->nodes.count * 2 > bdd->table_size)
        resize(bdd, bdd->table_size * 2);
    return ref;
}

BddRef bdd_variable(Bdd *bdd, uint32_t level)
{
    return make_node(bdd, (BddNode){level, BDD_FALSE, BDD_TRUE});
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
    BddRef result = make_node(bdd, (BddNode){level, when_off, bdd_if(bdd, on[0], on[1], on[2])});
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

/* Assignments of the levels from `level` down that satisfy `ref`. */
static Count count_from(const Bdd *bdd, Count *known, BddRef ref, uint32_t level)
{
    BddNode node = bdd->nodes.items[ref];
    if (ref > BDD_TRUE && !known[ref])
        known[ref] = count_add(count_from(bdd, known, node.off, node.level + 1),
                               count_from(bdd, known, node.on, node.level + 1));
    return count_shift(ref > BDD_TRUE ? known[ref] : ref, node.level - level);
}

Count bdd_count(const Bdd *bdd, BddRef root)
{
    Arena *scratch = arena_create();
    Count count = count_from(bdd, NEW_ARRAY(scratch, Count, root + 1), root, 0);
    arena_destroy(scratch);
    return count;
}
