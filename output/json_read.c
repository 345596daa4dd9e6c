#include "output/json_read.h"

#include "base/json.h"
#include "base/path.h"
#include "interface/module_use.h"
#include "interface/target_view.h"
#include "schema/reader.h"

/* Whatever is absent or wrong gives a harmless value and sets `failed`. */
typedef struct {
    Arena *arena;
    MaterialReflection *material;
    bool lacks[TARGET_COUNT]; /* some resource has nothing for that target */
    bool failed;
} Parser;

/* Fills `vec` with what `read` makes of each item of the list under `key`. */
#define READ_LIST(parser, vec, object, key, read)                                                  \
    do {                                                                                           \
        Items list = get_items(parser, object, key);                                               \
        (vec).items = NEW_ARRAY((parser)->arena, __typeof__(*(vec).items), list.count);            \
        (vec).count = (vec).capacity = list.count;                                                 \
        for (size_t index = 0; index < list.count; index++)                                        \
            (vec).items[index] = read(parser, list.items[index]);                                  \
    } while (0)

typedef VEC(json_t *) Items;

static bool expect(Parser *parser, bool fact)
{
    parser->failed |= !fact;
    return fact;
}

static Items get_items(Parser *parser, const json_t *object, const char *key)
{
    const json_t *list = json_object_get(object, key);
    size_t count = expect(parser, json_is_array(list)) ? json_array_size(list) : 0;
    Items items = {NEW_ARRAY(parser->arena, json_t *, count), count, count};
    for (size_t i = 0; i < count; i++)
        items.items[i] = json_array_get(list, i);
    return items;
}

static const char *as_text(Parser *parser, const json_t *json)
{
    return expect(parser, json_is_string(json))
               ? str_dup(parser->arena, str_from(json_string_value(json)))
               : "";
}

static const char *get_text(Parser *parser, const json_t *object, const char *key)
{
    return as_text(parser, json_object_get(object, key));
}

static const char *get_text_or_null(Parser *parser, const json_t *object, const char *key)
{
    const json_t *json = json_object_get(object, key);
    return json && !json_is_null(json) ? as_text(parser, json) : NULL;
}

static uint32_t as_number_below(Parser *parser, const json_t *json, uint64_t limit)
{
    uint64_t number = (uint64_t)json_integer_value(json);
    return expect(parser, json_is_integer(json) && number < limit) ? (uint32_t)number : 0;
}

static uint32_t get_number(Parser *parser, const json_t *object, const char *key)
{
    return as_number_below(parser, json_object_get(object, key), UINT32_MAX);
}

static uint32_t get_number_or_zero(Parser *parser, const json_t *object, const char *key)
{
    return json_object_get(object, key) ? get_number(parser, object, key) : 0;
}

static int get_slot(Parser *parser, const json_t *object, const char *key)
{
    const json_t *json = json_object_get(object, key);
    return json_is_null(json) ? NO_SLOT : json ? (int)as_number_below(parser, json, INT32_MAX) : 0;
}

static int as_word(Parser *parser, const json_t *json, const char *words)
{
    int index = json_is_string(json) ? choice_index(words, json_string_value(json)) : -1;
    return expect(parser, index >= 0) ? index : 0;
}

static Hash as_hash(Parser *parser, Str hex)
{
    Hash hash = {{0}};
    expect(parser, hash_parse(hex, &hash));
    return hash;
}

static Hash get_hash(Parser *parser, const json_t *object, const char *key)
{
    const json_t *json = json_object_get(object, key);
    return as_hash(parser, (Str){json_string_value(json), json_string_length(json)});
}

static Names get_names(Parser *parser, const json_t *object, const char *key)
{
    Names names;
    READ_LIST(parser, names, object, key, as_text);
    return names;
}

static Value read_value(Parser *parser, const json_t *json)
{
    Value value = {0};
    if (json_is_string(json))
        value.texture = as_text(parser, json);
    else if (json_is_number(json))
        VEC_PUSH(parser->arena, value.numbers, json_number_value(json));
    else if (expect(parser, json_is_array(json)))
        for (size_t i = 0; i < json_array_size(json); i++)
            VEC_PUSH(parser->arena, value.numbers, json_number_value(json_array_get(json, i)));
    return value;
}

static Property read_property(Parser *parser, const json_t *json)
{
    const ValueType *type = type_named(get_text(parser, json, "type"));
    Property property = {.name = get_text(parser, json, "name"),
                         .type = expect(parser, type) ? type : VALUE_TYPES,
                         .count = get_number_or_zero(parser, json, "count")};
    if (!json_object_get(json, "description"))
        property.value = read_value(parser, json_object_get(json, "default"));
    return property;
}

static ReflectedUniform read_uniform(Parser *parser, const json_t *json)
{
    return (ReflectedUniform){read_property(parser, json), get_text(parser, json, "shader_name"),
                              get_text_or_null(parser, json, "description")};
}

static void read_slots(Parser *parser, const json_t *resource, const char *slot_key,
                       const char *space_key, TargetSlot on[TARGET_COUNT])
{
    for (size_t i = 0; i < TARGET_COUNT; i++) {
        const json_t *json = json_object_get(json_object_get(resource, "targets"), TARGETS[i].name);
        parser->lacks[i] |= !json;
        if (json)
            on[i] = (TargetSlot){
                get_text(parser, json, "name"), get_text_or_null(parser, json, "sampler_name"),
                get_slot(parser, json, slot_key), get_slot(parser, json, space_key),
                get_number_or_zero(parser, json, "size")};
    }
}

static ReflectedBlock read_block(Parser *parser, const json_t *json)
{
    ReflectedBlock block = {
        .name = get_text(parser, json, "name"),
        .slot = get_slot(parser, json, "slot"),
        .set = get_slot(parser, json, "set"),
        .binding = get_slot(parser, json, "binding"),
        .size = as_number_below(parser, json_object_get(json, "size"), MAX_BLOCK_SIZE + 1)};
    read_slots(parser, json, "slot", "space", block.on);
    Items members = get_items(parser, json, "members");
    VEC_EACH (item, members) {
        ReflectedMember member = {read_uniform(parser, *item), get_number(parser, *item, "offset"),
                                  get_number(parser, *item, "size"),
                                  get_number_or_zero(parser, *item, "stride")};
        expect(parser, member.uniform.property.type->rows &&
                           (uint64_t)member.offset + member.size <= block.size);
        VEC_PUSH(parser->arena, block.members, member);
    }
    return block;
}

static ReflectedTexture read_texture(Parser *parser, const json_t *json)
{
    ReflectedTexture texture = {.uniform = read_uniform(parser, json),
                                .slot = get_slot(parser, json, "slot"),
                                .set = get_slot(parser, json, "set"),
                                .binding = get_slot(parser, json, "binding"),
                                .sampler = get_text_or_null(parser, json, "sampler")};
    read_slots(parser, json, "slot", "space", texture.on);
    return texture;
}

static ElementMember read_element_member(Parser *parser, const json_t *json)
{
    ElementMember member = {.name = get_text(parser, json, "name"),
                            .type = type_named(get_text(parser, json, "type")),
                            .offset = get_number(parser, json, "offset"),
                            .size = get_number(parser, json, "size"),
                            .count = get_number_or_zero(parser, json, "count"),
                            .stride = get_number_or_zero(parser, json, "stride")};
    expect(parser, !member.type || member.type->rows);
    return member;
}

static ReflectedTexture read_storage(Parser *parser, const json_t *json)
{
    ReflectedTexture storage = read_texture(parser, json);
    Property *property = &storage.uniform.property;
    property->writable = json_is_true(json_object_get(json, "writable"));
    if (property->type->storage == STORAGE_IMAGE) {
        property->format = texel_format_named(str_from(get_text(parser, json, "format")));
        return storage;
    }
    Element *element = NEW(parser->arena, Element);
    element->stride = get_number(parser, json, "stride");
    READ_LIST(parser, element->members, json, "members", read_element_member);
    property->element = element;
    return storage;
}

static ReflectedBinding read_binding(Parser *parser, const json_t *json)
{
    ReflectedBinding binding = {
        .kind = (unsigned)as_word(parser, json_object_get(json, "kind"), BINDING_KINDS),
        .name = get_text(parser, json, "name"),
        .slot = as_number_below(parser, json_object_get(json, "slot"), SLOT_LIMIT),
        .type = get_text_or_null(parser, json, "type"),
        .sampler = get_text_or_null(parser, json, "sampler"),
        .sampler_slot = get_number_or_zero(parser, json, "sampler_slot"),
        .write_only = json_is_true(json_object_get(json, "write_only")),
        .semantic = get_text_or_null(parser, json, "semantic"),
        .semantic_index = get_number_or_zero(parser, json, "semantic_index"),
        .shader_name = get_text_or_null(parser, json, "shader_name")};
    if (!binding.shader_name)
        read_slots(parser, json, "binding", "set", binding.on);
    return binding;
}

static uint32_t read_binding_index(Parser *parser, const json_t *json)
{
    return as_number_below(parser, json, parser->material->bindings.count);
}

static void read_locations(Parser *parser, const json_t *json, ReflectedModule *module)
{
    if (STAGES[module->stage].reads_attributes) {
        Names names = get_names(parser, json, "attributes");
        for (int i = 0; i < ATTRIBUTE_COUNT; i++)
            module->attributes |= (uint32_t)(names_find(&names, ATTRIBUTES[i].name) >= 0) << i;
    }
    if (STAGES[module->stage].writes_targets) {
        Items indices = get_items(parser, json, "render_targets");
        VEC_EACH (index, indices)
            module->render_targets |= 1U << as_number_below(parser, *index, 32);
    }
}

static ReflectedModule read_module(Parser *parser, const json_t *json)
{
    Stage stage = stage_named(get_text(parser, json, "stage"));
    ReflectedModule module = {.id = get_hash(parser, json, "id"),
                              .stage = expect(parser, stage < STAGE_COUNT) ? stage : 0,
                              .blocks = get_names(parser, json, "blocks"),
                              .textures = get_names(parser, json, "textures"),
                              .varyings = get_number(parser, json, "varyings"),
                              .instructions = get_number(parser, json, "instructions"),
                              .discards = json_is_true(json_object_get(json, "discards")),
                              .writes_depth = json_is_true(json_object_get(json, "writes_depth"))};
    const json_t *files = json_object_get(json, "files"), *bytes = json_object_get(json, "bytes");
    for (size_t i = 0; i < TARGET_COUNT; i++) {
        const char *path =
            parser->lacks[i] ? NULL : json_string_value(json_object_get(files, TARGETS[i].name));
        if (!path)
            continue;
        Str name = str_from(path_name(path));
        module.files[i] = (ModuleFile){as_hash(parser, str_cut(&name, '.')),
                                       get_number(parser, bytes, TARGETS[i].name)};
    }
    if (json_object_get(json, "constants"))
        module.constants = get_names(parser, json, "constants");
    expect(parser, module.constants.count <= CONSTANT_LIMIT);
    read_locations(parser, json, &module);
    for (size_t i = 0; STAGES[module.stage].has_groups && i < COUNT_OF(module.group_size); i++)
        module.group_size[i] = as_number_below(
            parser, json_array_get(json_object_get(json, "group_size"), i), GROUP_MAX_THREADS + 1);
    if (json_object_get(json, "bindings"))
        READ_LIST(parser, module.bindings, json, "bindings", read_binding_index);
    return module;
}

static StateValue read_state_value(Parser *parser, const StateFieldInfo *field, const json_t *json)
{
    StateValue value = {.set = true};
    if (json_is_object(json)) {
        value.property = get_text(parser, json, "property");
        expect(parser, properties_find(&parser->material->properties, value.property));
    } else if (field->type == STATE_WORD) {
        value.number = as_word(parser, json, field->words);
    } else if (field->type == STATE_CHANNELS) {
        const char *letters = as_text(parser, json);
        for (int i = 0; i < 4; i++)
            value.number += strchr(letters, "rgba"[i]) ? CHANNEL_R >> i : 0;
    } else {
        value.number = json_is_true(json) + json_number_value(json);
    }
    return value;
}

static State read_state(Parser *parser, const json_t *json)
{
    State state = {0};
    for (StateField field = 0; field < STATE_FIELD_COUNT; field++) {
        const json_t *value = json_object_get(json, STATE_FIELDS[field].name);
        if (value)
            state.fields[field] = read_state_value(parser, &STATE_FIELDS[field], value);
    }
    return state;
}

static KeywordTest read_test(Parser *parser, const json_t *json)
{
    if (json_is_string(json))
        return (KeywordTest){.keyword = as_text(parser, json)};
    KeywordTest test = {.kind = as_word(parser, json_array_get(json, 0), TEST_KINDS)};
    for (size_t i = 1; i < json_array_size(json); i++)
        VEC_PUSH(parser->arena, test.operands, read_test(parser, json_array_get(json, i)));
    return test;
}

static ReflectedLimit read_limit(Parser *parser, const json_t *json)
{
    const json_t *keep = json_object_get(json, "keep");
    return (ReflectedLimit){as_word(parser, json_object_get(json, "step"), LIMIT_STEPS),
                            get_text(parser, json, "reason"), keep != NULL,
                            keep ? read_test(parser, keep) : (KeywordTest){0}};
}

static ReflectedReads read_reads(Parser *parser, const json_t *json)
{
    return (ReflectedReads){get_names(parser, json, "used"), get_names(parser, json, "unused")};
}

static void read_stages(Parser *parser, const json_t *json, int modules[STAGE_COUNT])
{
    for (Stage stage = 0; stage < STAGE_COUNT; stage++) {
        const json_t *index = json_object_get(json, stage_name(stage));
        modules[stage] = index
                             ? (int)as_number_below(parser, index, parser->material->modules.count)
                             : NO_MODULE;
    }
}

static ReflectedVariant read_variant(Parser *parser, const json_t *json)
{
    ReflectedVariant variant = {.id = get_hash(parser, json, "id"),
                                .keywords = get_names(parser, json, "keywords")};
    read_stages(parser, json, variant.modules);
    read_stages(parser, json_object_get(json, "specialised"), variant.specialised);
    if (parser->material->reads.count)
        variant.reads =
            as_number_below(parser, json_object_get(json, "reads"), parser->material->reads.count);
    return variant;
}

static ReflectedPass read_pass(Parser *parser, const json_t *json)
{
    ReflectedPass pass = {.name = get_text(parser, json, "name"),
                          .kind = {.name = get_text_or_null(parser, json, "kind"),
                                   .path = get_text_or_null(parser, json, "path"),
                                   .role = get_text_or_null(parser, json, "role")},
                          .hand_written = json_is_true(json_object_get(json, "hand_written")),
                          .state = read_state(parser, json_object_get(json, "state")),
                          .keywords = get_names(parser, json, "keywords"),
                          .ignored = get_names(parser, json, "ignored"),
                          .always_on = get_names(parser, json, "always_on")};
    READ_LIST(parser, pass.limits, json, "limits", read_limit);
    READ_LIST(parser, pass.variants, json, "variants", read_variant);
    return pass;
}

static ReflectedInstance read_instance(Parser *parser, const json_t *json)
{
    const MaterialReflection *material = parser->material;
    ReflectedInstance instance = {.name = get_text(parser, json, "name"),
                                  .keywords = get_names(parser, json, "keywords"),
                                  .states =
                                      NEW_ARRAY(parser->arena, State, material->passes.count)};
    const char *name;
    const json_t *value;
    json_object_foreach (json_object_get(json, "values"), name, value)
        VEC_PUSH(parser->arena, instance.values,
                 (Property){.name = str_dup(parser->arena, str_from(name)),
                            .value = read_value(parser, value)});
    for (size_t i = 0; i < material->passes.count; i++)
        instance.states[i] = read_state(parser, json_object_get(json_object_get(json, "state"),
                                                                material->passes.items[i].name));
    return instance;
}

static ReflectedKeywordSet read_keyword_set(Parser *parser, const json_t *json)
{
    return (ReflectedKeywordSet){get_text(parser, json, "kind"),
                                 get_names(parser, json, "keywords"),
                                 json_is_true(json_object_get(json, "optional"))};
}

static const Node *read_tags(Parser *parser, json_t *json)
{
    Node *tags = node_create(parser->arena, NODE_MAP, (Pos){0});
    const char *key;
    const json_t *value;
    json_object_foreach (json, key, value)
        if (json_is_string(value))
            node_set(parser->arena, tags, str_dup(parser->arena, str_from(key)),
                     node_scalar(parser->arena, as_text(parser, value), (Pos){0}));
    return tags;
}

static const char *read_name(Parser *parser, const json_t *json)
{
    if (!json_object_get(json, "name_bytes"))
        return get_text(parser, json, "name");
    Items bytes = get_items(parser, json, "name_bytes");
    char *name = NEW_ARRAY(parser->arena, char, bytes.count + 1);
    for (size_t i = 0; i < bytes.count; i++)
        name[i] = (char)as_number_below(parser, bytes.items[i], UINT8_MAX + 1);
    return name;
}

static bool has_modules_for(const MaterialReflection *material, const Target *target)
{
    bool any = !material->modules.count;
    VEC_EACH (module, material->modules)
        any |= module_serves(module, target);
    VEC_EACH (pass, material->passes)
        VEC_EACH (variant, pass->variants)
            if (!any || !variant_modules_for(material, variant, target))
                return false;
    return any;
}

/* Each list is read after those that it refers to. */
static void read_material(Parser *parser, const json_t *json)
{
    MaterialReflection *material = parser->material;
    expect(parser, get_number(parser, json, "format") <= FORMAT_VERSION);
    *material =
        (MaterialReflection){.name = read_name(parser, json),
                             .layout = get_hash(parser, json, "layout_hash"),
                             .fallback = get_text_or_null(parser, json, "fallback"),
                             .blending = get_text(parser, json, "blending"),
                             .default_keywords = get_names(parser, json, "default_keywords"),
                             .tags = read_tags(parser, json_object_get(json, "tags")),
                             .lod = get_number(parser, json, "lod")};
    READ_LIST(parser, material->keyword_sets, json, "keyword_sets", read_keyword_set);
    READ_LIST(parser, material->properties, json, "properties", read_property);
    READ_LIST(parser, material->resources.blocks, json, "blocks", read_block);
    READ_LIST(parser, material->resources.textures, json, "textures", read_texture);
    if (json_object_get(json, "storage"))
        READ_LIST(parser, material->resources.storage, json, "storage", read_storage);
    if (json_object_get(json, "bindings"))
        READ_LIST(parser, material->bindings, json, "bindings", read_binding);
    if (json_object_get(json, "reads"))
        READ_LIST(parser, material->reads, json, "reads", read_reads);
    READ_LIST(parser, material->modules, json, "modules", read_module);
    READ_LIST(parser, material->passes, json, "passes", read_pass);
    READ_LIST(parser, material->instances, json, "instances", read_instance);
    for (size_t i = 0; i < TARGET_COUNT; i++)
        if (!parser->failed && !parser->lacks[i] && has_modules_for(material, &TARGETS[i]))
            VEC_PUSH(parser->arena, material->targets, &TARGETS[i]);
}

MaterialReflection *material_from_json(Arena *arena, Str text)
{
    Parser parser = {.arena = arena, .material = NEW(arena, MaterialReflection)};
    json_t *json = json_loadb(text.ptr, text.len, 0, NULL);
    read_material(&parser, json);
    json_decref(json);
    return parser.failed ? NULL : parser.material;
}
