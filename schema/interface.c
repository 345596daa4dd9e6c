#include "schema/interface.h"

#include "schema/yaml.h"

#include <assert.h>

static unsigned read_id(Reader *reader, const Node *map, const char *key)
{
    return (unsigned)read_integer(reader, node_get(map, key), 0, HIGH_IDS - 1, 0);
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

/* What the engine says of them in its own blocks comes before the layout. */
static bool bones_are_in_buffers(const Project *project)
{
    bool supplied = false;
    VEC_EACH (block, project->blocks) {
        supplied |= str_in(str_from(block->name), "MatgenBones MatgenPreviousBones");
        VEC_EACH (supply, block->supplies)
            supplied |= str_in(str_from(supply->name->text), "mg_Bones mg_PreviousBones");
    }
    return project->bindings->bones_in_buffers && !supplied;
}

static Texture buffer_for(Reader *reader, const Node *block, const Property *array)
{
    Outline outline = {.type = array->type};
    Property buffer = {.name = array->name,
                       .type = type_named("buffer"),
                       .label = array->label,
                       .element = element_create(reader->arena, &outline, PACKING_TIGHT, true),
                       .outline = arena_copy(reader->arena, &outline, sizeof outline)};
    return (Texture){buffer, read_rate(reader, block), read_id(reader, block, "buffer_id"),
                     .kind = KIND_BUFFER};
}

static void read_block(Reader *reader, const NodeEntry *entry, const Project *project,
                       Resources *resources)
{
    Arena *arena = reader->arena;
    Block block = {.name = entry->key->text,
                   .rate = read_rate(reader, entry->value),
                   .id = read_id(reader, entry->value, "id")};
    assert(block.id >= resources->blocks.count && block.id < LOW_IDS);
    Properties members = properties_read(reader, node_get(entry->value, "members"), false);
    assert(members.count <= USED_MEMBER_LIMIT);
    if (!is_wanted(reader, entry->value, project->table.features)) {
        VEC_PUSH(arena, resources->absent, block.name);
        VEC_EACH (member, members)
            VEC_PUSH(arena, resources->absent, member->name);
    } else if (members.count && node_get(entry->value, "buffer_id") &&
               bones_are_in_buffers(project)) {
        VEC_PUSH(arena, resources->absent, block.name);
        VEC_PUSH(arena, resources->textures, buffer_for(reader, entry->value, members.items));
    } else {
        VEC_EACH (member, members)
            block_add(arena, &block, member);
        block.is_builtin = members.count != 0;
        VEC_PUSH(arena, resources->blocks, block);
    }
}

static void read_builtin(Reader *reader, Resources *resources, const Project *project)
{
    Arena *arena = reader->arena;
    const Node *document = yaml_read(arena, reader->diags,
                                     source_embedded(arena, "interface/interface.yaml"), (Pos){0});
    VEC_EACH (entry, node_get(document, "blocks")->entries)
        read_block(reader, entry, project, resources);
    VEC_EACH (entry, node_get(document, "textures")->entries) {
        Texture texture = {{.name = entry->key->text,
                            .type = type_named(node_get(entry->value, "type")->text),
                            .label = node_get(entry->value, "label")->text},
                           read_rate(reader, entry->value),
                           read_id(reader, entry->value, "id"),
                           node_get(entry->value, "sampler")->text,
                           KIND_TEXTURE};
        if (is_wanted(reader, entry->value, project->table.features))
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
    read_builtin(reader, resources, project);
    VEC_EACH (global, project->globals)
        interface_add_global(reader, resources, global);
    blocks_apply(reader, &project->blocks, resources);
    return errors == reader->diags->errors ? resources : NULL;
}
