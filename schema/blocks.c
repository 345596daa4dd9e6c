#include "schema/blocks.h"

#include "schema/property.h"

static const char BLOCK_KEYS[] = "rate members supplies";
static const char BLOCK_MEMBER_KEYS[] = "type count";
/* Likely names for a block that GLSL, HLSL or Metal reserves. */
static const char RESERVED[] =
    "active attribute buffer common constant default device filter fragment half input kernel line "
    "main matrix output pass point resource sample sampler shared texture thread uniform varying "
    "vector vertex";

static void read_member(Reader *reader, const NodeEntry *entry, EngineBlock *block)
{
    const Node *node = entry->value;
    if (node->kind == NODE_MAP && !read_mapping(reader, node, "a member", BLOCK_MEMBER_KEYS))
        return;
    const Node *type = node->kind == NODE_MAP ? node_get(node, "type") : node;
    Property member = {
        .name = read_identifier(reader, entry->key, NULL),
        .pos = entry->key->pos,
        .type = type ? type_named(type->text) : NULL,
        .count = (uint32_t)read_integer(reader, node_get(node, "count"), 1, PROPERTY_MAX_COUNT, 0)};
    if (!type) {
        reader_error(reader, entry->key, ID_MISSING_KEY, "'%s' needs a 'type'", entry->key->text);
    } else if (!member.type || !member.type->rows) {
        Buf known = {.arena = reader->arena};
        for (const ValueType *each = VALUE_TYPES; each->name; each++)
            if (each->rows)
                buf_format(&known, "%s ", each->name);
        read_choice(reader, type, "type", known.ptr, 0);
    } else if (member.name) {
        VEC_PUSH(reader->arena, block->members, member);
    }
}

static void read_block(Reader *reader, const Node *node, EngineBlock *block)
{
    if (!read_mapping(reader, node, "a block", BLOCK_KEYS))
        return;
    const Node *members = node_get(node, "members"), *supplies = node_get(node, "supplies");
    block->rate = read_choice(reader, node_get(node, "rate"), "rate", RATES, RATE_FRAME);
    if (!members || (members->kind == NODE_MAP && !members->entries.count))
        diag_error(reader->diags, block->pos, ID_MISSING_KEY, "'%s' needs 'members'", block->name);
    else if (read_mapping(reader, members, "'members'", NULL))
        VEC_EACH (entry, members->entries)
            read_member(reader, entry, block);
    if (read_mapping(reader, supplies, "'supplies'", NULL))
        VEC_EACH (entry, supplies->entries)
            if (entry->value->kind != NODE_NULL && read_text(reader, entry->value, NULL))
                VEC_PUSH(reader->arena, block->supplies,
                         (Supply){.name = entry->key, .expression = entry->value});
}

EngineBlocks blocks_read(Reader *reader, const Node *node)
{
    EngineBlocks blocks = {0};
    if (!read_mapping(reader, node, "'blocks'", NULL))
        return blocks;
    VEC_EACH (entry, node->entries) {
        if (entry->value->kind == NODE_NULL) /* a profile takes it away */
            continue;
        EngineBlock block = {.name = read_identifier(reader, entry->key, "_"),
                             .pos = entry->key->pos,
                             .builtin = text_equal(entry->value->text, "builtin")};
        if (!block.builtin)
            read_block(reader, entry->value, &block);
        VEC_PUSH(reader->arena, blocks, block);
    }
    return blocks;
}

/* Unlike the engine's name for it, this is unique among all uniforms, and one that GLSL allows. */
static const char *source_name(Arena *arena, const Resources *interface, const Block *block,
                               const char *member)
{
    Names words = names_split(arena, text_format(arena, "mg_%s_%s", block->name, member), "_");
    const char *stem = names_join(arena, &words, "_"), *name = stem;
    const Block *owner;
    for (int number = 2; resources_uniform(interface, str_from(name), &owner); number++)
        name = text_format(arena, "%s_%d", stem, number);
    return name;
}

static void add_block(Reader *reader, const EngineBlock *given, Resources *interface)
{
    Str name = str_from(given->name);
    unsigned id = resources_free_id(interface, HIGH_IDS);
    if (name_is_matgens(given->name) || str_in(name, RESERVED) || str_starts_with(name, "gl_") ||
        name.ptr[0] == '_' || strstr(name.ptr, "__"))
        diag_error(reader->diags, given->pos, ID_RESERVED_NAME,
                   "a block cannot be called '%s', which matgen or a target reserves", given->name);
    if (id == RESOURCE_LIMIT) {
        diag_error(reader->diags, given->pos, ID_LIMIT, "'%s' is one block too many", given->name);
        return;
    }
    VEC_PUSH(reader->arena, interface->blocks,
             (Block){.name = given->name, .rate = given->rate, .id = id, .is_engines = true});
    Block *block = &interface->blocks.items[interface->blocks.count - 1];
    VEC_EACH (member, given->members) {
        Property property = *member;
        property.name = source_name(reader->arena, interface, block, member->name);
        block_add(reader->arena, block, &property);
        block->members.items[block->members.count - 1].engine_name = member->name;
        if (block->size > MAX_BLOCK_SIZE) {
            diag_error(reader->diags, member->pos, ID_LIMIT,
                       "with '%s' the block passes the limit of %d bytes", member->name,
                       MAX_BLOCK_SIZE);
            return;
        }
    }
}

static void keep_block(Reader *reader, const EngineBlock *given, Resources *interface)
{
    Names known = {0};
    VEC_EACH (block, interface->blocks) {
        if (!block->is_builtin)
            continue;
        VEC_PUSH(reader->arena, known, block->name);
        block->is_dropped &= !text_equal(block->name, given->name);
    }
    if (names_find(&known, given->name) < 0 && names_find(&interface->absent, given->name) < 0)
        diag_error(reader->diags, given->pos, ID_UNKNOWN_VALUE,
                   "no built-in block is called '%s'%s", given->name,
                   names_suggest(reader->arena, &known, given->name));
}

static void add_supply(Reader *reader, Supply supply, Resources *interface)
{
    Str name = str_from(supply.name->text);
    const Block *owner;
    supply.value = resources_uniform(interface, name, &owner);
    if (!supply.value && names_find(&interface->absent, name.ptr) >= 0)
        return; /* it comes with a feature that this profile leaves off */
    if (!supply.value || !owner->is_builtin) {
        Names known = {0};
        VEC_EACH (block, interface->blocks)
            VEC_EACH (member, block->members)
                if (block->is_builtin)
                    VEC_PUSH(reader->arena, known, member->property.name);
        reader_error(reader, supply.name, ID_UNKNOWN_VALUE, "no built-in value is called '%s'%s",
                     name.ptr, names_suggest(reader->arena, &known, name.ptr));
    } else if (resources_supply(interface, name)) {
        reader_error(reader, supply.name, ID_REPEATED_KEY, "another block supplies '%s' too",
                     name.ptr);
    } else {
        VEC_PUSH(reader->arena, interface->supplies, supply);
    }
}

void blocks_apply(Reader *reader, const EngineBlocks *blocks, Resources *interface)
{
    VEC_EACH (block, interface->blocks)
        block->is_dropped = block->is_builtin && blocks->count;
    VEC_EACH (given, *blocks) {
        if (given->builtin) {
            keep_block(reader, given, interface);
            continue;
        }
        add_block(reader, given, interface);
        VEC_EACH (supply, given->supplies)
            add_supply(
                reader,
                (Supply){supply->name, supply->expression, .block = interface->blocks.count - 1},
                interface);
    }
}
