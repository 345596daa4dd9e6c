#include "interface/resources.h"

#include "schema/yaml.h"

const Attribute ATTRIBUTES[ATTRIBUTE_COUNT] = {
    {"position", "POSITION", 0, "vec4", "vertex position pos"},
    {"normal", "NORMAL", 0, "vec3", "normal"},
    {"tangent", "TANGENT", 0, "vec4", "tangent"},
    {"color", "COLOR", 0, "vec4", "color"},
    {"texcoord0", "TEXCOORD", 0, "vec4", "texcoord texcoord0 uv uv0"},
    {"texcoord1", "TEXCOORD", 1, "vec4", "texcoord1 uv1"},
    {"texcoord2", "TEXCOORD", 2, "vec4", "texcoord2 uv2"},
    {"texcoord3", "TEXCOORD", 3, "vec4", "texcoord3 uv3"},
    {"bone_indices", "BLENDINDICES", 0, "uvec4", "boneIndices bone_indices"},
    {"bone_weights", "BLENDWEIGHT", 0, "vec4", "boneWeights bone_weights"},
};

static uint32_t round_up(uint32_t value, uint32_t multiple)
{
    return (value + multiple - 1) / multiple * multiple;
}

void block_add(Arena *arena, Block *block, const Property *property)
{
    const ValueType *type = property->type;
    Uniform uniform = {.property = *property,
                       .size = type->columns > 1 ? 16U * type->columns : 4U * type->rows};
    uint32_t alignment = property->count || uniform.size > 8 ? 16 : uniform.size;
    if (property->count) {
        uniform.stride = round_up(uniform.size, 16);
        uniform.size = uniform.stride * property->count;
    }
    if (block->members.count) {
        const Uniform *last = &block->members.items[block->members.count - 1];
        uniform.offset = round_up(last->offset + last->size, alignment);
    }
    VEC_PUSH(arena, block->members, uniform);
    block->size = round_up(uniform.offset + uniform.size, 16);
}

const Uniform *block_find(const Block *block, Str name)
{
    VEC_EACH (member, block->members)
        if (member->property.name[0] == name.ptr[0] && str_is(name, member->property.name))
            return member;
    return NULL;
}

const Uniform *resources_uniform(const Resources *resources, Str name, const Block **block)
{
    for (*block = resources->blocks; *block < resources->blocks + BLOCK_COUNT; (*block)++) {
        const Uniform *uniform = block_find(*block, name);
        if (uniform)
            return uniform;
    }
    return NULL;
}

const Texture *resources_texture(const Resources *resources, Str name)
{
    VEC_EACH (texture, resources->textures)
        if (str_is(name, texture->property.name))
            return texture;
    return NULL;
}

const char *resource_output_name(Arena *arena, const char *name)
{
    static const char C_KEYWORDS[] =
        "_Alignas _Alignof _Atomic _BitInt _Bool _Complex _Float16 _Generic _Imaginary "
        "_Nonnull _Noreturn _Nullable _Pragma _Accum _Fract _Sat _Static_assert _Thread_local";
    bool unitys_style =
        name[0] == '_' && name[1] >= 'A' && name[1] <= 'Z' && !str_in(str_from(name), C_KEYWORDS);
    if ((unitys_style || str_starts_with(str_from(name), "mg_")) && !strstr(name, "__"))
        return name;
    Buf out = {.arena = arena};
    buf_add_text(&out, "u_");
    for (; *name; name++) /* GLSL reserves every name that has two underscores in a row */
        buf_format(&out, *name == '_' && out.ptr[out.len - 1] == '_' ? "0%c" : "%c", *name);
    return out.ptr;
}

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

Resources *resources_create_interface(Reader *reader, const Project *project)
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
