#include "output/reflect.h"

#include "schema/state.h"

json_t *reflect_value(const Property *property, const Value *value)
{
    if (type_is_texture(property->type))
        return json_from_text(value->texture ? value->texture : "");
    size_t each = (size_t)property->type->rows * property->type->columns;
    if (each == 1 && !property->count)
        return json_from_number(value->numbers.count ? value->numbers.items[0] : 0);
    json_t *numbers = json_array();
    for (size_t i = 0; i < value->numbers.count || (i < each && !property->count); i++)
        json_array_append_new(
            numbers, json_from_number(i < value->numbers.count ? value->numbers.items[i] : 0));
    return numbers;
}

/* Register spaces came with shader model 5.1. */
static json_t *register_space(const Target *target, unsigned set)
{
    return target->family == FAMILY_HLSL && target->version > 50 ? json_integer(set) : NULL;
}

/* The built-in ones have a description; the user's have a default. */
static json_t *reflect_resource(const Property *property)
{
    json_t *json = json_pack("{s:s, s:s}", "name", property->name, "type", property->type->name);
    if (property->count)
        json_object_set_new(json, "count", json_integer(property->count));
    if (str_starts_with(str_from(property->name), "mg_") && property->label)
        json_object_set_new(json, "description", json_from_text(property->label));
    else
        json_object_set_new(json, "default", reflect_value(property, &property->value));
    return json;
}

json_t *reflect_block(const Block *block, const Targets *targets)
{
    Arena *scratch = arena_create();
    json_t *members = json_array(), *per_target = json_object();
    VEC_EACH (member, block->members) {
        json_t *json = reflect_resource(&member->property);
        const char *suffix = block->binding == BLOCK_INSTANCE_PROPERTIES ? "_instances" : "";
        json_object_set_new(
            json, "shader_name",
            json_string(resource_output_name(
                scratch, text_format(scratch, "%s%s", member->property.name, suffix))));
        json_object_set_new(json, "offset", json_integer(member->offset));
        json_object_set_new(json, "size", json_integer(member->size));
        if (member->stride)
            json_object_set_new(json, "stride", json_integer(member->stride));
        json_array_append_new(members, json);
    }
    VEC_EACH (target, *targets) {
        const char *name = (*target)->family == FAMILY_MSL
                               ? text_format(scratch, "mg_%s", block->name + strlen("Matgen"))
                               : block->name;
        json_object_set_new(per_target, (*target)->name,
                            json_pack("{s:s, s:i, s:o*}", "name", name, "slot", block->binding,
                                      "space", register_space(*target, block->set)));
    }
    arena_destroy(scratch);
    return json_pack("{s:s, s:i, s:i, s:i, s:i, s:o, s:o}", "name", block->name, "slot",
                     block->binding, "set", block->set, "binding", block->binding, "size",
                     block->size, "targets", per_target, "members", members);
}

json_t *reflect_texture(const Texture *texture, const Targets *targets)
{
    Arena *scratch = arena_create();
    const char *name = resource_output_name(scratch, texture->property.name);
    unsigned slot = texture->binding % TEXTURE_SLOTS;
    json_t *json = reflect_resource(&texture->property), *per_target = json_object();
    VEC_EACH (target, *targets) {
        TargetFamily family = (*target)->family;
        const char *sampler = family == FAMILY_HLSL  ? text_format(scratch, "_%s_sampler", name)
                              : family == FAMILY_MSL ? text_format(scratch, "%sSmplr", name)
                                                     : NULL;
        json_object_set_new(per_target, (*target)->name,
                            json_pack("{s:s, s:s*, s:i, s:o*}", "name", name, "sampler_name",
                                      sampler, "slot",
                                      family == FAMILY_SPIRV ? texture->binding : slot, "space",
                                      register_space(*target, texture->set)));
    }
    json_object_update_new(
        json, json_pack("{s:s, s:i, s:i, s:i, s:s, s:o}", "shader_name", name, "slot", slot, "set",
                        texture->set, "binding", texture->binding, "sampler",
                        texture->sampler ? texture->sampler : "any", "targets", per_target));
    arena_destroy(scratch);
    return json;
}

static Hash mix_property(Hash hash, const Property *property, uint64_t place)
{
    hash = hash_mix(hash_mix(hash, str_from(property->name)), str_from(property->type->name));
    return hash_mix_number(hash_mix_number(hash, property->count), place);
}

Hash reflect_layout_hash(const Resources *interface)
{
    Hash hash = {{0}};
    for (const Block *block = interface->blocks; block < interface->blocks + BLOCK_COUNT; block++)
        VEC_EACH (member, block->members)
            hash = mix_property(hash, &member->property,
                                (uint64_t)block->binding << 32 | member->offset);
    VEC_EACH (texture, interface->textures)
        hash =
            mix_property(hash, &texture->property, (uint64_t)texture->set << 32 | texture->binding);
    return hash;
}

static json_t *reflect_attributes(Arena *scratch)
{
    json_t *attributes = json_array();
    for (int location = 0; location < ATTRIBUTE_COUNT; location++) {
        const Attribute *attribute = &ATTRIBUTES[location];
        json_array_append_new(attributes, json_pack("{s:s, s:s, s:i, s:s, s:s, s:i}", "name",
                                                    attribute->name, "type", attribute->type,
                                                    "location", location, "shader_name",
                                                    text_format(scratch, "mg_%s", attribute->name),
                                                    "semantic", attribute->semantic,
                                                    "semantic_index", attribute->semantic_index));
    }
    return attributes;
}

static json_t *reflect_pass_table(Arena *scratch, const PassTable *table)
{
    json_t *passes = json_array();
    VEC_EACH (def, table->passes)
        json_array_append_new(
            passes, json_pack("{s:s, s:s?, s:s, s:o}", "name", def->name, "path", def->path, "role",
                              str_dup(scratch, choice_at(PASS_ROLES, (int)def->role)),
                              "render_targets", json_from_names(&def->outputs)));
    return passes;
}

json_t *reflect_interface(const Resources *interface, const Project *project)
{
    Arena *scratch = arena_create();
    json_t *targets = json_object(), *blocks = json_array(), *textures = json_array(),
           *words = json_object();
    VEC_EACH (target, project->targets) {
        bool metal = (*target)->family == FAMILY_MSL;
        json_object_set_new(targets, (*target)->name,
                            json_pack("{s:s, s:o*}", "entry_point", metal ? "main0" : "main",
                                      "first_vertex_buffer",
                                      metal ? json_integer(METAL_FIRST_VERTEX_BUFFER) : NULL));
    }
    for (const Block *block = interface->blocks; block < interface->blocks + BLOCK_COUNT; block++)
        json_array_append_new(blocks, reflect_block(block, &project->targets));
    VEC_EACH (texture, interface->textures)
        json_array_append_new(textures, reflect_texture(texture, &project->targets));
    for (const StateFieldInfo *field = STATE_FIELDS; field < STATE_FIELDS + STATE_FIELD_COUNT;
         field++) {
        Names names = names_split(scratch, field->words ? field->words : "", " ");
        if (names.count)
            json_object_set_new(words, field->name, json_from_names(&names));
    }
    json_t *json = json_pack(
        "{s:i, s:s, s:s, s:o, s:o, s:o, s:i, s:o, s:{s:s, s:i, s:s, s:s}, s:o, s:o}", "format",
        FORMAT_VERSION, "layout_hash", hash_hex(reflect_layout_hash(interface)).text, "matrices",
        "column_major", "targets", targets, "blocks", blocks, "textures", textures,
        "material_texture_slots", interface->free_slots, "attributes", reflect_attributes(scratch),
        "instancing", "keyword", "INSTANCING_ON", "max_instances", MAX_INSTANCES, "transforms",
        "MatgenInstances", "properties", interface->blocks[BLOCK_INSTANCE_PROPERTIES].name,
        "passes", reflect_pass_table(scratch, &project->table), "state_words", words);
    arena_destroy(scratch);
    return json;
}
