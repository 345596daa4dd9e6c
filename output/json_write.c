#include "output/json_write.h"

#include "base/json.h"
#include "interface/target_view.h"
#include "schema/reader.h"

#include <assert.h>

static json_t *write_word(const char *words, int index)
{
    Str word = choice_at(words, index);
    return json_stringn(word.ptr, word.len);
}

static json_t *write_text_or_null(const char *text)
{
    return text ? json_from_text(text) : json_null();
}

static json_t *write_slot(int slot)
{
    return slot == NO_SLOT ? json_null() : json_integer(slot);
}

static json_t *write_value(const Property *property)
{
    const Value *value = &property->value;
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

static json_t *write_uniform(const ReflectedUniform *uniform)
{
    const Property *property = &uniform->property;
    json_t *json = json_pack("{s:s, s:s}", "name", property->name, "type", property->type->name);
    if (property->count)
        json_object_set_new(json, "count", json_integer(property->count));
    if (uniform->description)
        json_object_set_new(json, "description", json_from_text(uniform->description));
    else
        json_object_set_new(json, "default", write_value(property));
    json_object_set_new(json, "shader_name", json_string(uniform->shader_name));
    return json;
}

static json_t *write_slots(const TargetSlot on[TARGET_COUNT], const Targets *targets)
{
    json_t *json = json_object();
    VEC_EACH (target, *targets) {
        const TargetSlot *slot = &on[target_index(*target)];
        assert(slot->name);
        json_object_set_new(
            json, (*target)->name,
            json_pack("{s:s, s:s*, s:o, s:o*}", "name", slot->name, "sampler_name",
                      slot->sampler_name, "slot", write_slot(slot->slot), "space",
                      (*target)->can.register_spaces ? write_slot(slot->space) : NULL));
    }
    return json;
}

static json_t *write_block(const ReflectedBlock *block, const Targets *targets)
{
    json_t *members = json_array();
    VEC_EACH (member, block->members) {
        json_t *json = write_uniform(&member->uniform);
        json_object_set_new(json, "offset", json_integer(member->offset));
        json_object_set_new(json, "size", json_integer(member->size));
        if (member->stride)
            json_object_set_new(json, "stride", json_integer(member->stride));
        json_array_append_new(members, json);
    }
    return json_pack("{s:s, s:o, s:o, s:o, s:i, s:o, s:o}", "name", block->name, "slot",
                     write_slot(block->slot), "set", write_slot(block->set), "binding",
                     write_slot(block->binding), "size", block->size, "targets",
                     write_slots(block->on, targets), "members", members);
}

static json_t *write_texture(const ReflectedTexture *texture, const Targets *targets)
{
    json_t *json = write_uniform(&texture->uniform);
    json_object_update_new(
        json, json_pack("{s:o, s:o, s:o, s:s*, s:o}", "slot", write_slot(texture->slot), "set",
                        write_slot(texture->set), "binding", write_slot(texture->binding),
                        "sampler", texture->sampler, "targets", write_slots(texture->on, targets)));
    return json;
}

static json_t *write_element_member(const ElementMember *member)
{
    return json_pack("{s:s, s:s, s:i, s:i, s:o*, s:o*}", "name", member->name, "type",
                     element_member_type(member), "offset", member->offset, "size", member->size,
                     "count", member->count ? json_integer(member->count) : NULL, "stride",
                     member->stride ? json_integer(member->stride) : NULL);
}

static json_t *write_storage(const ReflectedTexture *storage, const Targets *targets)
{
    const Property *property = &storage->uniform.property;
    json_t *json = write_texture(storage, targets);
    json_object_set_new(json, "writable", json_boolean(property->writable));
    if (property->format)
        json_object_set_new(json, "format", json_string(property->format->name));
    if (!property->element)
        return json;
    json_t *members = json_array();
    VEC_EACH (member, property->element->members)
        json_array_append_new(members, write_element_member(member));
    json_object_set_new(json, "stride", json_integer(property->element->stride));
    json_object_set_new(json, "members", members);
    return json;
}

static void add_resources(json_t *json, const ReflectedResources *resources, const Targets *targets)
{
    json_t *blocks = json_array(), *textures = json_array(), *storage = json_array();
    VEC_EACH (block, resources->blocks)
        json_array_append_new(blocks, write_block(block, targets));
    VEC_EACH (texture, resources->textures)
        json_array_append_new(textures, write_texture(texture, targets));
    VEC_EACH (each, resources->storage)
        json_array_append_new(storage, write_storage(each, targets));
    json_object_set_new(json, "blocks", blocks);
    json_object_set_new(json, "textures", textures);
    json_object_set_new(json, "storage", storage);
}

static json_t *write_targets(const Targets *targets)
{
    json_t *json = json_object();
    VEC_EACH (target, *targets)
        json_object_set_new(
            json, (*target)->name,
            json_pack(
                "{s:s, s:o*}", "entry_point", (*target)->can.entry_point, "first_vertex_buffer",
                (*target)->can.vertex_buffers ? json_integer(METAL_FIRST_VERTEX_BUFFER) : NULL));
    return json;
}

static json_t *write_attributes(const InterfaceReflection *interface)
{
    json_t *json = json_array();
    VEC_EACH (at, interface->attributes)
        json_array_append_new(
            json, json_pack("{s:s, s:s, s:o, s:s, s:s, s:o}", "name", at->attribute.name, "type",
                            at->attribute.type, "location", write_slot(at->location), "shader_name",
                            at->shader_name, "semantic", at->attribute.semantic, "semantic_index",
                            write_slot(at->semantic_varies ? NO_SLOT
                                                           : (int)at->attribute.semantic_index)));
    return json;
}

static json_t *write_state_words(Arena *arena)
{
    json_t *json = json_object();
    for (StateField field = 0; field < STATE_FIELD_COUNT; field++) {
        if (!STATE_FIELDS[field].words)
            continue;
        Names words = names_split(arena, STATE_FIELDS[field].words, " ");
        json_object_set_new(json, STATE_FIELDS[field].name, json_from_names(&words));
    }
    return json;
}

Str interface_to_json(Arena *arena, const InterfaceReflection *interface)
{
    json_t *json = json_pack("{s:i, s:s, s:s, s:o}", "format", FORMAT_VERSION, "layout_hash",
                             hash_hex(interface->layout).text, "matrices", "column_major",
                             "targets", write_targets(&interface->targets)),
           *passes = json_array();
    json_object_set_new(json, "bindings", json_from_text(interface->bindings));
    add_resources(json, &interface->resources, &interface->targets);
    VEC_EACH (pass, interface->passes)
        json_array_append_new(passes, json_pack("{s:s, s:s?, s:s, s:o}", "name", pass->name, "path",
                                                pass->path, "role", pass->role, "render_targets",
                                                json_from_names(&pass->render_targets)));
    json_object_update_new(
        json, json_pack("{s:i, s:o, s:{s:s, s:i, s:s?, s:s}, s:o, s:o}", "material_texture_slots",
                        interface->material_texture_slots, "attributes",
                        write_attributes(interface), "instancing", "keyword", "INSTANCING_ON",
                        "max_instances", interface->max_instances, "transforms",
                        interface->instance_transforms, "properties", INSTANCE_PROPERTIES_BLOCK,
                        "passes", passes, "state_words", write_state_words(arena)));
    return json_to_text(arena, json);
}

/* What the user passes on to the engine. YAML does not type scalars, so a tag stays text. */
static json_t *write_node(const Node *node, bool typed)
{
    double number;
    if (!node || node->kind == NODE_NULL)
        return json_null();
    if (node->kind == NODE_SCALAR && typed && str_in(str_from(node->text), "true false"))
        return json_boolean(node->text[0] == 't');
    if (node->kind == NODE_SCALAR)
        return typed && parse_number(node->text, &number) ? json_from_number(number)
                                                          : json_from_text(node->text);
    json_t *json = node->kind == NODE_MAP ? json_object() : json_array();
    VEC_EACH (entry, node->entries) {
        if (entry->key)
            json_object_set_new(json, entry->key->text, write_node(entry->value, typed));
        else
            json_array_append_new(json, write_node(entry->value, typed));
    }
    return json;
}

static json_t *write_state_value(const StateFieldInfo *field, const StateValue *value)
{
    if (value->property)
        return json_pack("{s:s}", "property", value->property);
    if (field->type == STATE_WORD)
        return write_word(field->words, (int)value->number);
    if (field->type == STATE_BOOL)
        return json_boolean(value->number != 0);
    if (field->type != STATE_CHANNELS)
        return json_from_number(value->number);
    char channels[4];
    size_t count = 0;
    for (int i = 0; i < 4; i++)
        if ((int)value->number & CHANNEL_R >> i)
            channels[count++] = "rgba"[i];
    return json_stringn(channels, count);
}

static json_t *write_state(const State *state)
{
    json_t *json = json_object();
    for (StateField field = 0; field < STATE_FIELD_COUNT; field++)
        if (state->fields[field].set)
            json_object_set_new(json, STATE_FIELDS[field].name,
                                write_state_value(&STATE_FIELDS[field], &state->fields[field]));
    return json;
}

static json_t *write_property(const Property *property)
{
    json_t *json = json_pack("{s:s, s:s, s:o}", "name", property->name, "type",
                             property->type->name, "default", write_value(property));
    if (property->label)
        json_object_set_new(json, "label", json_from_text(property->label));
    if (property->count)
        json_object_set_new(json, "count", json_integer(property->count));
    if (property->has_range)
        json_object_set_new(json, "range",
                            json_pack("[o, o]", json_from_number(property->range[0]),
                                      json_from_number(property->range[1])));
    if (property->instanced)
        json_object_set_new(json, "instanced", json_true());
    if (property->keywords.count)
        json_object_set_new(json, "keywords", json_from_names(&property->keywords));
    if (property->editor)
        json_object_set_new(json, "editor", write_node(property->editor, true));
    return json;
}

static json_t *write_instance(const MaterialReflection *material, const ReflectedInstance *instance)
{
    json_t *values = json_object(), *states = json_object();
    VEC_EACH (value, instance->values)
        json_object_set_new(values, value->name, write_value(value));
    for (size_t i = 0; i < material->passes.count; i++)
        json_object_set_new(states, material->passes.items[i].name,
                            write_state(&instance->states[i]));
    return json_pack("{s:o, s:o, s:o, s:o}", "name", json_from_text(instance->name), "keywords",
                     json_from_names(&instance->keywords), "values", values, "state", states);
}

static void add_locations(json_t *json, const MaterialReflection *material,
                          const ReflectedModule *module)
{
    const StageInfo *stage = &STAGES[module->stage];
    if (stage->reads_attributes) {
        json_t *names = json_array();
        for (int i = 0; i < ATTRIBUTE_COUNT; i++)
            if (module->attributes >> i & 1)
                json_array_append_new(names, json_string(ATTRIBUTES[i].name));
        size_t builtin = json_array_size(names), seen = 0; /* which the bindings list first */
        VEC_EACH (index, module->bindings) {
            const ReflectedBinding *binding = &material->bindings.items[*index];
            if (binding->kind == KIND_ATTRIBUTE && seen++ >= builtin)
                json_array_append_new(names, json_string(binding->name));
        }
        json_object_set_new(json, "attributes", names);
    }
    if (stage->writes_targets) {
        json_t *indices = json_array();
        for (uint32_t rest = module->render_targets; rest; rest &= rest - 1)
            json_array_append_new(indices, json_integer(__builtin_ctz(rest)));
        json_object_set_new(json, "render_targets", indices);
    }
}

static json_t *write_places(const ReflectedBinding *binding, const Targets *targets)
{
    json_t *json = json_object();
    VEC_EACH (target, *targets) {
        const TargetSlot *on = &binding->on[target_index(*target)];
        bool sets = (*target)->can.descriptor_sets || (*target)->can.register_spaces;
        json_object_set_new(json, (*target)->name,
                            json_pack("{s:s, s:s*, s:o*, s:i, s:o*}", "name", on->name,
                                      "sampler_name", on->sampler_name, "set",
                                      sets ? json_integer(on->space) : NULL, "binding", on->slot,
                                      "size", on->size ? json_integer(on->size) : NULL));
    }
    return json;
}

static json_t *write_binding(const ReflectedBinding *binding, const Targets *targets)
{
    return json_pack(
        "{s:o, s:s, s:i, s:s*, s:s*, s:o*, s:o*, s:s*, s:o*, s:s*, s:o*}", "kind",
        write_word(BINDING_KINDS, (int)binding->kind), "name", binding->name, "slot", binding->slot,
        "type", binding->type, "sampler", binding->sampler, "sampler_slot",
        binding->kind == KIND_PAIR ? json_integer(binding->sampler_slot) : NULL, "write_only",
        binding->write_only ? json_true() : NULL, "semantic", binding->semantic, "semantic_index",
        binding->semantic ? json_integer(binding->semantic_index) : NULL, "shader_name",
        binding->shader_name, "targets",
        binding->shader_name ? NULL : write_places(binding, targets));
}

static void add_bindings(Arena *arena, json_t *json, const MaterialReflection *material,
                         const ReflectedModule *module)
{
    json_t *indices = json_array(), *by_kind = json_object();
    unsigned counts[KIND_COUNT];
    reflected_counts(material, module, counts);
    VEC_EACH (index, module->bindings)
        json_array_append_new(indices, json_integer(*index));
    for (int kind = 0; kind < KIND_COUNT; kind++)
        if (counts[kind])
            json_object_set_new(by_kind, str_dup(arena, choice_at(RESOURCE_KINDS, kind)),
                                json_integer(counts[kind]));
    json_object_set_new(json, "bindings", indices);
    json_object_set_new(json, "counts", by_kind);
}

static json_t *write_module(Arena *arena, const MaterialReflection *material,
                            const ReflectedModule *module)
{
    const Targets *targets = &material->targets;
    json_t *files = json_object(), *bytes = json_object();
    VEC_EACH (target, *targets) {
        const ModuleFile *file = &module->files[target_index(*target)];
        if (!module_serves(module, *target))
            continue;
        json_object_set_new(files, (*target)->name,
                            json_string(module_file_path(arena, file, module->stage, *target)));
        json_object_set_new(bytes, (*target)->name, json_integer(file->size));
    }
    json_t *json =
        json_pack("{s:s, s:s, s:o, s:o, s:o, s:o}", "stage", stage_name(module->stage), "id",
                  hash_hex(module->id).text, "files", files, "bytes", bytes, "blocks",
                  json_from_names(&module->blocks), "textures", json_from_names(&module->textures));
    add_locations(json, material, module);
    if (material->reads.count)
        json_object_set_new(json, "constants", json_from_names(&module->constants));
    add_bindings(arena, json, material, module);
    json_object_set_new(json, "varyings", json_integer(module->varyings));
    json_object_set_new(json, "instructions", json_integer(module->instructions));
    const uint32_t *size = module->group_size;
    if (STAGES[module->stage].has_groups)
        json_object_set_new(json, "group_size", json_pack("[i, i, i]", size[0], size[1], size[2]));
    if (STAGES[module->stage].writes_targets) {
        json_object_set_new(json, "discards", json_boolean(module->discards));
        json_object_set_new(json, "writes_depth", json_boolean(module->writes_depth));
    }
    return json;
}

static json_t *write_test(const KeywordTest *test)
{
    if (test->keyword)
        return json_string(test->keyword);
    json_t *json = json_pack("[o]", write_word(TEST_KINDS, (int)test->kind));
    VEC_EACH (operand, test->operands)
        json_array_append_new(json, write_test(operand));
    return json;
}

/* Makes the object if it is NULL and there is a stage. */
static json_t *with_stages(json_t *json, const int modules[STAGE_COUNT])
{
    for (Stage stage = 0; stage < STAGE_COUNT; stage++)
        if (modules[stage] != NO_MODULE)
            json_object_set_new(json = json ? json : json_object(), stage_name(stage),
                                json_integer(modules[stage]));
    return json;
}

static json_t *write_variant(const ReflectedVariant *variant, bool late)
{
    json_t *json = with_stages(json_pack("{s:s, s:o}", "id", hash_hex(variant->id).text, "keywords",
                                         json_from_names(&variant->keywords)),
                               variant->modules);
    if (late)
        json_object_update_new(json,
                               json_pack("{s:i, s:o*}", "reads", variant->reads, "specialised",
                                         with_stages(NULL, variant->specialised)));
    return json;
}

static json_t *write_pass(const ReflectedPass *pass, bool late)
{
    json_t *limits = json_array(), *variants = json_array();
    VEC_EACH (limit, pass->limits)
        json_array_append_new(limits, json_pack("{s:o, s:o, s:o*}", "step",
                                                write_word(LIMIT_STEPS, (int)limit->step), "reason",
                                                json_from_text(limit->reason), "keep",
                                                limit->has_test ? write_test(&limit->keep) : NULL));
    VEC_EACH (variant, pass->variants)
        json_array_append_new(variants, write_variant(variant, late));
    return json_pack("{s:s, s:s?, s:s?, s:s?, s:b, s:o, s:o, s:o, s:o, s:o, s:o}", "name",
                     pass->name, "kind", pass->kind.name, "path", pass->kind.path, "role",
                     pass->kind.role, "hand_written", pass->hand_written, "state",
                     write_state(&pass->state), "keywords", json_from_names(&pass->keywords),
                     "ignored", json_from_names(&pass->ignored), "always_on",
                     json_from_names(&pass->always_on), "limits", limits, "variants", variants);
}

/* The fields that come before the resources. */
static json_t *write_declarations(const MaterialReflection *material)
{
    json_t *sets = json_array(), *properties = json_array();
    VEC_EACH (set, material->keyword_sets)
        json_array_append_new(sets, json_pack("{s:s, s:o, s:b}", "kind", set->kind, "keywords",
                                              json_from_names(&set->keywords), "optional",
                                              set->optional));
    VEC_EACH (property, material->properties)
        json_array_append_new(properties, write_property(property));
    return json_pack("{s:i, s:o, s:s, s:s?, s:s, s:o, s:o, s:o, s:o, s:i, s:o, s:o, s:o}", "format",
                     FORMAT_VERSION, "name", json_from_text(material->name), "layout_hash",
                     hash_hex(material->layout).text, "lighting", material->lighting, "blending",
                     material->blending, "options", json_from_names(&material->options),
                     "keyword_sets", sets, "default_keywords",
                     json_from_names(&material->default_keywords), "tags",
                     material->tags ? write_node(material->tags, false) : json_object(), "lod",
                     material->lod, "fallback", write_text_or_null(material->fallback), "editor",
                     write_node(material->editor, true), "properties", properties);
}

static json_t *write_reads(const MaterialReflection *material)
{
    json_t *json = json_array();
    VEC_EACH (reads, material->reads)
        json_array_append_new(json, json_pack("{s:o, s:o}", "used", json_from_names(&reads->used),
                                              "unused", json_from_names(&reads->unused)));
    return json;
}

Str material_to_json(Arena *arena, const MaterialReflection *material)
{
    Arena *scratch = arena_create();
    json_t *json = write_declarations(material), *instances = json_array(), *modules = json_array(),
           *passes = json_array();
    assert(json);
    if (!text_equal(material->name, json_valid_text(scratch, material->name))) {
        json_t *bytes = json_array();
        for (const char *c = material->name; *c; c++)
            json_array_append_new(bytes, json_integer((unsigned char)*c));
        json_object_set_new(json, "name_bytes", bytes);
    }
    add_resources(json, &material->resources, &material->targets);
    json_t *bindings = json_array();
    VEC_EACH (binding, material->bindings)
        json_array_append_new(bindings, write_binding(binding, &material->targets));
    json_object_set_new(json, "bindings", bindings);
    if (material->reads.count)
        json_object_set_new(json, "reads", write_reads(material));
    VEC_EACH (instance, material->instances)
        json_array_append_new(instances, write_instance(material, instance));
    VEC_EACH (module, material->modules)
        json_array_append_new(modules, write_module(scratch, material, module));
    VEC_EACH (pass, material->passes)
        json_array_append_new(passes, write_pass(pass, material->reads.count));
    assert(json_array_size(passes) == material->passes.count);
    json_object_update_new(json, json_pack("{s:o, s:o, s:o}", "instances", instances, "modules",
                                           modules, "passes", passes));
    arena_destroy(scratch);
    return json_to_text(arena, json);
}
