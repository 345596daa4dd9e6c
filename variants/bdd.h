/* Reduced ordered binary decision diagrams. They let a set of 2^40 variants be counted, and a few
 * survivors of it be listed, without visiting the rest. */
#ifndef MATGEN_VARIANTS_BDD_H
#define MATGEN_VARIANTS_BDD_H

#include "base/hash.h"

typedef uint32_t BddRef;
enum { BDD_FALSE = 0, BDD_TRUE = 1, BDD_MAX_NODES = 1 << 20 };

/* Counts are exact up to COUNT_MAX. COUNT_OVERFLOW stands for anything larger. */
typedef uint64_t Count;
#define COUNT_MAX ((Count)1 << 63)
#define COUNT_OVERFLOW UINT64_MAX

Count count_add(Count a, Count b);
const char *count_text(Arena *arena, Count count); /* "1,056", or "more than 2^63" */

typedef struct {
    uint32_t level; /* the variable's place in the order; `levels` for the two constants */
    BddRef off, on;
} BddNode;

typedef struct {
    Arena *arena;
    uint32_t levels;
    VEC(BddNode) nodes; /* a node's children precede it */
    BddRef *table;
    struct BddMemo *memo;
    size_t table_size;
    size_t made;    /* nodes ever made: a measure of the work done */
    bool exhausted; /* BDD_MAX_NODES was reached, and every result since then is meaningless */
} Bdd;

Bdd *bdd_create(Arena *arena, uint32_t levels);
/* `node.off` and `node.on` must be at deeper levels. */
BddRef bdd_node(Bdd *bdd, BddNode node);
BddRef bdd_variable(Bdd *bdd, uint32_t level);
BddRef bdd_if(Bdd *bdd, BddRef test, BddRef then, BddRef otherwise);
BddRef bdd_and(Bdd *bdd, BddRef a, BddRef b);
BddRef bdd_or(Bdd *bdd, BddRef a, BddRef b);
BddRef bdd_not(Bdd *bdd, BddRef a);
/* Frees the nodes that `roots` do not lead to, and updates `roots`. Other references are void. */
void bdd_collect(Bdd *bdd, BddRef *roots, size_t count);
/* Copies `root` into another diagram of as many levels. Assignments that differ only in the levels
 * marked in `merged` become one, which has them off. */
BddRef bdd_merge_levels(Bdd *into, const Bdd *from, BddRef root, const bool *merged);

/* These add no nodes. */
Count bdd_count(const Bdd *bdd, BddRef root);
Count bdd_count_with(const Bdd *bdd, BddRef root, uint32_t level); /* those that have it on */
double bdd_estimate(const Bdd *bdd, BddRef root);                  /* also past COUNT_MAX */
Hash bdd_hash(const Bdd *bdd, BddRef root); /* equal for equal sets over the same levels */
/* Marks each level that some assignment has on. */
void bdd_levels_on(const Bdd *bdd, BddRef root, bool *on);

#endif
