#include "schema/interface.h"

#include "schema/yaml.h"

static unsigned read_unsigned(Reader *reader, const Node *map, const char *key)
{
    return (unsigned)read_integer(reader, node_get(map, key), 0, BINDING_LIMIT - 1, 0);
}

static void read_builtin(Reader *reader, Resources *resources)
{
    Arena *arena = reader->arena;
    const Node *document = yaml_read(arena, reader->diags,
                                     source_embedded(arena, "interface/interface.yaml"), (Pos){0});
    VEC_EACH (entry, node_get(document, "blocks")->entries) {
        unsigned binding = read_unsigned(reader, entry->value, "binding");
        Block *block = &resources->blocks[binding];
        *block = (Block){.name = entry->key->text,
                         .set = read_unsigned(reader, entry->value, "set"),
                         .binding = binding};
        Properties members = properties_read(reader, node_get(entry->value, "members"), false);
        VEC_EACH (member, members)
            block_add(arena, block, member);
    }
    VEC_EACH (entry, node_get(document, "textures")->entries) {
        Texture texture = {{.name = entry->key->text,
                            .type = type_named(node_get(entry->value, "type")->text),
                            .label = node_get(entry->value, "label")->text},
                           read_unsigned(reader, entry->value, "set"),
                           read_unsigned(reader, entry->value, "binding"),
                           node_get(entry->value, "sampler")->text};
        VEC_PUSH(arena, resources->textures, texture);
    }
}

Resources *interface_read(Reader *reader, const Project *project)
{
    size_t errors = reader->diags->errors;
    Resources *resources = NEW(reader->arena, Resources);
    resources->free_slots = MATERIAL_TEXTURE_SLOTS;
    read_builtin(reader, resources);
    VEC_EACH (global, project->globals) {
        Block *block = &resources->blocks[global->scope == SCOPE_FRAME ? BLOCK_FRAME_GLOBALS
                                                                       : BLOCK_OBJECT_GLOBALS];
        if (str_starts_with(str_from(global->name), "mg_"))
            diag_error(reader->diags, global->pos, ID_RESERVED_NAME,
                       "names that start with 'mg_' are matgen's own");
        else if (!type_is_texture(global->type))
            block_add(reader->arena, block, global);
        else if (resources->free_slots)
            VEC_PUSH(reader->arena, resources->textures,
                     (Texture){*global, block->set, TEXTURE_FIRST_BINDING + --resources->free_slots,
                               NULL});
        else
            diag_error(reader->diags, global->pos, ID_SLOTS,
                       "no sampler slot is left for '%s': globals and each material share %d",
                       global->name, MATERIAL_TEXTURE_SLOTS);
        if (block->size > MAX_BLOCK_SIZE)
            diag_error(reader->diags, global->pos, ID_LIMIT,
                       "the globals' block passes the limit of %d bytes", MAX_BLOCK_SIZE);
    }
    return errors == reader->diags->errors ? resources : NULL;
}
