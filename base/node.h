/* A document tree in which every value knows its place in the user's file. YAML, ShaderLab and
 * command-line flags all become nodes, so one loader validates all three. */
#ifndef MATGEN_BASE_NODE_H
#define MATGEN_BASE_NODE_H

#include "base/diag.h"

typedef enum { NODE_NULL, NODE_SCALAR, NODE_LIST, NODE_MAP } NodeKind;

typedef struct Node Node;

typedef struct {
    const Node *key, *value; /* `key` is a scalar in a mapping, and NULL in a list */
} NodeEntry;

struct Node {
    NodeKind kind;
    Pos pos;          /* no source: the value came from a flag */
    const char *text; /* of a scalar; "" otherwise */
    bool block;       /* a `|` or `>` scalar: the text starts on the line after `pos` */
    int generation;   /* of a list item: how many overrides came before it */
    VEC(NodeEntry) entries;
};

Node *node_create(Arena *arena, NodeKind kind, Pos pos);
Node *node_scalar(Arena *arena, const char *text, Pos pos);
void node_append(Arena *arena, Node *list, const Node *value);
/* Adds the key, or replaces its value. A NULL value removes it. */
void node_set(Arena *arena, Node *map, const char *key, const Node *value);
Node *node_copy(Arena *arena, const Node *node); /* one level deep */

/* NULL when `map` is NULL or no mapping, or the key is absent or has no value. */
const Node *node_get(const Node *map, const char *key);
/* `over` laid on `base`: mappings merge by key and lists are replaced, except that `keywords`,
 * `exclude`, `require` and `skip` append. */
const Node *node_merge(Arena *arena, const Node *base, const Node *over);
Hash node_hash(Hash key, const Node *node); /* of the values, not the positions */
/* Where byte `offset` of a one-line scalar's text is. */
Pos node_pos_at(const Node *node, size_t offset);

#endif
