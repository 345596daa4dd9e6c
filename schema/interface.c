#include "schema/interface.h"

#include "schema/yaml.h"

#include <assert.h>

static unsigned read_id(Reader *reader, const Node *map)
{
    return (unsigned)read_integer(reader, node_get(map, "id"), 0, HIGH_IDS - 1, 0);
}

static Rate read_rate(Reader *reader, const Node *map)
{
    return read_choice(reader, node_get(map, "rate"), "rate", RATES, RATE_FRAME);
}

static bool is_wanted(Reader *reader, const Node *map, unsigned features)
{
    unsigned any = read_choice_bits(reader, node_get(map, "with"), "feature", PROJECT_FEATURES),
             all = read_choice_bits(reader, node_get(map, "and"), "feature", PROJECT_FEATURES);
    return (!any || features & any) && (features & all) == all;
}

static void read_builtin(Reader *reader, Resources *resources, unsigned features)
{
    Arena *arena = reader->arena;
    const Node *document = yaml_read(arena, reader->diags,
                                     source_embedded(arena, "interface/interface.yaml"), (Pos){0});
    VEC_EACH (entry, node_get(document, "blocks")->entries) {
        Block block = {.name = entry->key->text,
                       .rate = read_rate(reader, entry->value),
                       .id = read_id(reader, entry->value)};
        assert(block.id >= resources->blocks.count && block.id < LOW_IDS);
        Properties members = properties_read(reader, node_get(entry->value, "members"), false);
        if (!is_wanted(reader, entry->value, features)) {
            VEC_PUSH(arena, resources->absent, block.name);
            VEC_EACH (member, members)
                VEC_PUSH(arena, resources->absent, member->name);
            continue;
        }
        VEC_EACH (member, members)
            block_add(arena, &block, member);
        block.is_builtin = members.count != 0;
        assert(members.count <= USED_MEMBER_LIMIT);
        VEC_PUSH(arena, resources->blocks, block);
    }
    VEC_EACH (entry, node_get(document, "textures")->entries) {
        Texture texture = {{.name = entry->key->text,
                            .type = type_named(node_get(entry->value, "type")->text),
                            .label = node_get(entry->value, "label")->text},
                           read_rate(reader, entry->value),
                           read_id(reader, entry->value),
                           node_get(entry->value, "sampler")->text,
                           KIND_TEXTURE};
        if (is_wanted(reader, entry->value, features))
            VEC_PUSH(arena, resources->textures, texture);
        else
            VEC_PUSH(arena, resources->absent, texture.property.name);
    }
}

static void add_global_texture(Reader *reader, Resources *resources, const Property *global,
                               Rate rate)
{
    unsigned first = resources->low_ids && property_takes_low_id(global)
                         ? LOW_IDS + --resources->low_ids
                         : HIGH_IDS;
    if (!resources_add(reader->arena, resources, global, rate, first))
        diag_error(reader->diags, global->pos, ID_SLOTS,
                   "with '%s' the project passes the limit of %d textures and buffers",
                   global->name, USER_ID_COUNT);
}

void interface_add_global(Reader *reader, Resources *resources, const Property *global)
{
    Block *block =
        &resources->blocks
             .items[global->scope == SCOPE_FRAME ? BLOCK_FRAME_GLOBALS : BLOCK_OBJECT_GLOBALS];
    if (str_starts_with(str_from(global->name), "mg_"))
        diag_error(reader->diags, global->pos, ID_RESERVED_NAME,
                   "names that start with 'mg_' are matgen's own");
    else if (!type_is_texture(global->type))
        block_add(reader->arena, block, global);
    else
        add_global_texture(reader, resources, global, block->rate);
    if (block->size > MAX_BLOCK_SIZE)
        diag_error(reader->diags, global->pos, ID_LIMIT,
                   "the globals' block passes the limit of %d bytes", MAX_BLOCK_SIZE);
}

Resources *interface_read(Reader *reader, const Project *project)
{
    size_t errors = reader->diags->errors;
    Resources *resources = NEW(reader->arena, Resources);
    resources->low_ids = LOW_ID_COUNT;
    read_builtin(reader, resources, project->table.features);
    VEC_EACH (global, project->globals)
        interface_add_global(reader, resources, global);
    blocks_apply(reader, &project->blocks, resources);
    return errors == reader->diags->errors ? resources : NULL;
}
