#include "base/node.h"

Node *node_create(Arena *arena, NodeKind kind, Pos pos)
{
    Node *node = NEW(arena, Node);
    *node = (Node){.kind = kind, .pos = pos, .text = ""};
    return node;
}

Node *node_scalar(Arena *arena, const char *text, Pos pos)
{
    Node *node = node_create(arena, NODE_SCALAR, pos);
    node->text = text;
    return node;
}

void node_append(Arena *arena, Node *list, const Node *value)
{
    VEC_PUSH(arena, list->entries, (NodeEntry){NULL, value});
}

static NodeEntry *find(const Node *map, const char *key)
{
    if (map && map->kind == NODE_MAP)
        VEC_EACH (entry, map->entries)
            if (text_equal(entry->key->text, key))
                return entry;
    return NULL;
}

void node_set(Arena *arena, Node *map, const char *key, const Node *value)
{
    NodeEntry *entry = find(map, key);
    if (entry && value) {
        entry->value = value;
    } else if (entry) {
        size_t after = --map->entries.count - (size_t)(entry - map->entries.items);
        memmove(entry, entry + 1, after * sizeof *entry);
    } else if (value) {
        VEC_PUSH(arena, map->entries, (NodeEntry){node_scalar(arena, key, value->pos), value});
    }
}

Node *node_copy(Arena *arena, const Node *node)
{
    Node *copy = arena_copy(arena, node, sizeof *node);
    copy->entries.items =
        arena_copy(arena, node->entries.items, node->entries.count * sizeof(NodeEntry));
    copy->entries.capacity = node->entries.count;
    return copy;
}

const Node *node_get(const Node *map, const char *key)
{
    const NodeEntry *entry = find(map, key);
    return entry && entry->value->kind != NODE_NULL ? entry->value : NULL;
}

/* Adds a list's items, or a lone value, to `list`, and gives the generation after theirs. */
static int append_items(Arena *arena, Node *list, const Node *from, int generation)
{
    int next = generation;
    size_t count = from->kind == NODE_LIST ? from->entries.count : from->kind != NODE_NULL;
    for (size_t i = 0; i < count; i++) {
        Node *item =
            node_copy(arena, from->kind == NODE_LIST ? from->entries.items[i].value : from);
        item->generation += generation;
        next = item->generation >= next ? item->generation + 1 : next;
        node_append(arena, list, item);
    }
    return next;
}

const Node *node_merge(Arena *arena, const Node *base, const Node *over)
{
    if (!base || base->kind != NODE_MAP || over->kind != NODE_MAP)
        return over;
    Node *merged = node_copy(arena, base);
    merged->pos = over->pos.source ? over->pos : base->pos;
    Map places = {.arena = arena};
    VEC_EACH (entry, base->entries)
        map_put(&places, str_from(entry->key->text), entry);
    VEC_EACH (entry, over->entries) {
        const NodeEntry *place = map_get(&places, str_from(entry->key->text));
        NodeEntry *old = place ? merged->entries.items + (place - base->entries.items) : NULL;
        if (!old) {
            VEC_PUSH(arena, merged->entries, *entry);
        } else if (str_in(str_from(entry->key->text), "keywords exclude require skip")) {
            Node *list = node_create(arena, NODE_LIST, entry->value->pos);
            append_items(arena, list, entry->value, append_items(arena, list, old->value, 0));
            old->value = list;
        } else {
            *old = (NodeEntry){entry->key, node_merge(arena, old->value, entry->value)};
        }
    }
    return merged;
}

Hash node_hash(Hash key, const Node *node)
{
    if (!node)
        return hash_mix_number(key, 0);
    key =
        hash_mix_number(hash_mix(key, str_from(node->text)), node->entries.count * 4 + node->kind);
    VEC_EACH (entry, node->entries)
        key = node_hash(node_hash(key, entry->key), entry->value);
    return key;
}

Pos node_pos_at(const Node *node, size_t offset)
{
    Pos pos = node->pos;
    if (!pos.source || pos.offset >= pos.source->text.len)
        return pos;
    Str rest = {pos.source->text.ptr + pos.offset, pos.source->text.len - pos.offset};
    size_t quote = rest.ptr[0] == '"' || rest.ptr[0] == '\'';
    if (str_starts_with((Str){rest.ptr + quote, rest.len - quote}, node->text))
        pos.offset += (uint32_t)(quote + offset);
    return pos;
}
