#include "output/pack/material.h"

#include "base/wire.h"
#include "interface/target_view.h"
#include "output/pack/section.h"
#include "runtime/matgen_pack.h"
#include "variants/keywords.h"

#include <assert.h>
#include <stdlib.h>

_Static_assert((int)MATGEN_MASK_BITS_ == (int)KEYWORD_LIMIT, "a mask holds any keywords");
_Static_assert((int)MATGEN_STATE_FIELDS_ == (int)STATE_FIELD_COUNT, "packs hold every field");
_Static_assert((int)MATGEN_KIND_PAIR == (int)KIND_PAIR, "packs know every kind");

enum {
    PAIR_FIELDS = 2,
    MEMBER_FIELDS = 7,
    BLOCK_FIELDS = 7,
    TEXTURE_FIELDS = 8,
    LIMIT_FIELDS = 4,
    MODULES_PER_VARIANT = 2,
    PATCH_FIELDS = 5,
    INSTANCE_FIELDS = 9
};

typedef struct {
    Arena *arena;
    Section out;
    const MaterialReflection *material;
    const InterfaceReflection *interface;
    const Target *target;
    Keywords *bits;
    size_t state_count;   /* in each instance */
    bool late;            /* the section has the lists for late keywords */
    size_t reads_by_pass; /* the first record of that list */
} Writer;

/* Adds a list with a record for each of `vec`, and has `put` fill them. */
#define PUT_LIST(writer, record, field, vec, fields, put)                                          \
    do {                                                                                           \
        size_t first = section_add_list(&(writer)->out, record, field, (vec).count, fields);       \
        for (size_t index = 0; index < (vec).count; index++)                                       \
            put(writer, first + sizeof(uint32_t[fields]) * index, &(vec).items[index]);            \
    } while (0)

/* These two set consecutive fields. */
#define PUT_NUMBERS(writer, record, field, ...)                                                    \
    put_numbers(writer, record, field, (const uint32_t[]){__VA_ARGS__},                            \
                COUNT_OF(((const uint32_t[]){__VA_ARGS__})))
#define PUT_TEXTS(writer, record, field, ...)                                                      \
    put_texts(writer, record, field, (const char *[]){__VA_ARGS__},                                \
              COUNT_OF(((const char *[]){__VA_ARGS__})))

static void put_numbers(Writer *writer, size_t record, size_t field, const uint32_t *numbers,
                        size_t count)
{
    for (size_t i = 0; i < count; i++)
        section_set(&writer->out, record, field + i, numbers[i]);
}

static void put_texts(Writer *writer, size_t record, size_t field, const char **texts, size_t count)
{
    for (size_t i = 0; i < count; i++)
        section_set_text(&writer->out, record, field + i, texts[i]);
}

static void add_names(Arena *arena, Names *all, const Names *names)
{
    VEC_EACH (name, *names)
        names_add(arena, all, *name);
}

Names material_keywords(Arena *arena, const MaterialReflection *material)
{
    Names all = {0};
    VEC_EACH (set, material->keyword_sets)
        add_names(arena, &all, &set->keywords);
    VEC_EACH (pass, material->passes) {
        add_names(arena, &all, &pass->keywords);
        add_names(arena, &all, &pass->ignored);
    }
    names_sort(&all);
    return all;
}

static int bit_of(const Writer *writer, const char *keyword)
{
    return keywords_find(writer->bits, str_from(keyword));
}

static void put_keyword(Writer *writer, size_t record, const char *const *keyword)
{
    PUT_TEXTS(writer, record, 0, *keyword);
    PUT_NUMBERS(writer, record, 1, (uint32_t)bit_of(writer, *keyword));
}

static void put_keywords(Writer *writer, size_t record, size_t field, const Names *keywords)
{
    PUT_LIST(writer, record, field, *keywords, KEYWORD_FIELDS, put_keyword);
}

typedef struct {
    const char *key, *value;
} Pair;

typedef VEC(Pair) Pairs;

static int compare_pairs(const void *a, const void *b)
{
    return strcmp(((const Pair *)a)->key, ((const Pair *)b)->key);
}

static void put_pair(Writer *writer, size_t record, const Pair *pair)
{
    PUT_TEXTS(writer, record, 0, pair->key, pair->value);
}

static void put_pairs(Writer *writer, size_t record, size_t field, Pairs pairs)
{
    if (pairs.count)
        qsort(pairs.items, pairs.count, sizeof(Pair), compare_pairs);
    PUT_LIST(writer, record, field, pairs, PAIR_FIELDS, put_pair);
}

static Pairs text_tags(Arena *arena, const Node *tags)
{
    Pairs pairs = {0};
    if (tags)
        VEC_EACH (entry, tags->entries)
            if (entry->value->kind == NODE_SCALAR)
                VEC_PUSH(arena, pairs, (Pair){entry->key->text, entry->value->text});
    return pairs;
}

static Pairs driven_fields(Arena *arena, const State *state)
{
    Pairs pairs = {0};
    for (StateField field = 0; field < STATE_FIELD_COUNT; field++)
        if (state->fields[field].property)
            VEC_PUSH(arena, pairs, (Pair){STATE_FIELDS[field].name, state->fields[field].property});
    return pairs;
}

static void put_member(Writer *writer, size_t record, const ReflectedMember *member)
{
    const Property *property = &member->uniform.property;
    PUT_TEXTS(writer, record, 0, property->name, member->uniform.shader_name, property->type->name);
    PUT_NUMBERS(writer, record, 3, member->offset, member->size, property->count, member->stride);
}

static uint32_t slot_field(int slot)
{
    return slot == NO_SLOT ? MATGEN_VARIES : (uint32_t)slot;
}

/* Patches name a block by this field, so no two blocks of a section have the same. */
static uint32_t block_slot(const Writer *writer, const ReflectedBlock *block)
{
    size_t index = (size_t)(block - writer->material->resources.blocks.items);
    return slot_field(block->slot) + (block->slot == NO_SLOT ? (uint32_t)index : 0);
}

static void put_block(Writer *writer, size_t record, const ReflectedBlock *block)
{
    PUT_TEXTS(writer, record, 0, block->name, block->on[target_index(writer->target)].name);
    PUT_NUMBERS(writer, record, 2, block_slot(writer, block), slot_field(block->set), block->size);
    PUT_LIST(writer, record, 5, block->members, MEMBER_FIELDS, put_member);
}

static void put_texture(Writer *writer, size_t record, const ReflectedTexture *texture)
{
    const Property *property = &texture->uniform.property;
    const TargetSlot *on = &texture->on[target_index(writer->target)];
    PUT_TEXTS(writer, record, 0, property->name);
    PUT_TEXTS(writer, record, 3, property->type->name, texture->sampler);
    PUT_TEXTS(writer, record, 1, on->name, on->sampler_name);
    PUT_NUMBERS(writer, record, 5, slot_field(texture->slot), slot_field(texture->set),
                slot_field(texture->binding));
}

static void put_element_member(Writer *writer, size_t record, const ElementMember *member)
{
    PUT_TEXTS(writer, record, 0, member->name, NULL, element_member_type(member));
    PUT_NUMBERS(writer, record, 3, member->offset, member->size, member->count, member->stride);
}

static void put_storage(Writer *writer, size_t record, const ReflectedTexture *storage)
{
    const Property *property = &storage->uniform.property;
    const Element *element = property->element ? property->element : &(Element){0};
    PUT_TEXTS(writer, record, 0, property->name, storage->on[target_index(writer->target)].name,
              property->type->name, property->format ? property->format->name : NULL);
    PUT_NUMBERS(writer, record, 4, property->writable, slot_field(storage->slot),
                slot_field(storage->set), slot_field(storage->binding), element->stride);
    PUT_LIST(writer, record, 9, element->members, MEMBER_FIELDS, put_element_member);
}

/* The index of the block, texture or storage that the binding is named for, or -1. */
static ptrdiff_t find_resource(const ReflectedResources *resources, const ReflectedBinding *binding)
{
    const ReflectedBlock *block = reflected_block(resources, binding->name);
    const ReflectedTexture *texture = reflected_texture(resources, binding->name);
    const ReflectedTexture *storage = reflected_storage(resources, binding->name);
    if (storage && binding->kind != KIND_BLOCK && binding->kind != KIND_ATTRIBUTE)
        return storage - resources->storage.items;
    if (binding->kind == KIND_BLOCK)
        return block ? block - resources->blocks.items : -1;
    return texture && binding->kind != KIND_ATTRIBUTE ? texture - resources->textures.items : -1;
}

static void put_binding(Writer *writer, size_t record, const ReflectedBinding *binding)
{
    const TargetSlot *on = &binding->on[target_index(writer->target)];
    bool sets = writer->target->can.descriptor_sets || writer->target->can.register_spaces;
    ptrdiff_t own = find_resource(&writer->material->resources, binding);
    PUT_TEXTS(writer, record, 0, binding->name,
              binding->shader_name ? binding->shader_name : on->name, on->sampler_name,
              binding->type, binding->sampler, binding->semantic);
    PUT_NUMBERS(writer, record, 6, binding->kind, binding->slot, sets ? on->space : 0, on->slot,
                on->size, binding->sampler_slot, binding->semantic_index,
                (own >= 0) + 2 * binding->write_only,
                own >= 0 ? own : find_resource(&writer->interface->resources, binding));
}

static void put_module_bindings(Writer *writer, size_t record, const ReflectedModule *module)
{
    put_numbers(writer, section_add_list(&writer->out, record, 0, module->bindings.count, 1), 0,
                module->bindings.items, module->bindings.count);
}

static uint64_t bit_for(int number)
{
    return number >= 0 && number < 64 ? (uint64_t)1 << number : 0;
}

static uint32_t attribute_locations(const Writer *writer, const ReflectedModule *module)
{
    uint64_t locations = module->bindings.count ? 0 : module->attributes;
    VEC_EACH (index, module->bindings) {
        const ReflectedBinding *binding = &writer->material->bindings.items[*index];
        locations |= binding->kind == KIND_ATTRIBUTE ? bit_for((int)binding->slot) : 0;
    }
    return (uint32_t)locations;
}

static uint32_t late_flags(const Writer *writer, const ReflectedModule *module)
{
    bool defines = module->constants.count && target_defines_constants(writer->target);
    return (writer->late ? MATGEN_IS_LATE_ : 0) + (defines ? MATGEN_TAKES_DEFINES_ : 0);
}

static void put_constants(Writer *writer, size_t record, const ReflectedModule *module)
{
    put_keywords(writer, record, 0, &module->constants);
}

static void put_name(Writer *writer, size_t record, const char *const *name)
{
    PUT_TEXTS(writer, record, 0, *name);
}

static void put_unused(Writer *writer, size_t record, const ReflectedReads *reads)
{
    PUT_LIST(writer, record, 0, reads->unused, 1, put_name);
}

static void put_module(Writer *writer, size_t record, const ReflectedModule *module)
{
    const ReflectedResources *own = &writer->material->resources,
                             *shared = &writer->interface->resources;
    uint64_t blocks = 0, textures = 0;
    VEC_EACH (name, module->blocks) {
        const ReflectedBlock *block = reflected_block(own, *name);
        block = block ? block : reflected_block(shared, *name);
        blocks |= block ? bit_for(block->slot) : 0;
    }
    VEC_EACH (name, module->textures) {
        const ReflectedTexture *texture = reflected_texture(own, *name);
        texture = texture ? texture : reflected_texture(shared, *name);
        textures |= texture ? bit_for(texture->binding) : 0;
    }
    static const uint32_t STAGE_FLAGS[STAGE_COUNT] = {
        [STAGE_FRAGMENT] = 1, [STAGE_COMPUTE] = MATGEN_IS_COMPUTE_};
    const uint32_t *size = module->group_size;
    PUT_NUMBERS(writer, record, 1,
                STAGE_FLAGS[module->stage] + 2U * module->discards + 4U * module->writes_depth +
                    MATGEN_HAS_BINDINGS_ + late_flags(writer, module),
                (uint32_t)blocks, (uint32_t)textures, (uint32_t)(textures >> 32),
                attribute_locations(writer, module) | module->render_targets | size[0] |
                    size[1] << 11 | size[2] << 22);
}

static void put_test(const Writer *writer, Buf *code, const KeywordTest *test)
{
    int bit = test->keyword ? bit_of(writer, test->keyword) : -1;
    if (bit >= 0) {
        wire_put_u32(code, (uint32_t)bit);
        return;
    }
    /* Any other keyword is off, as an `or` of nothing is. */
    assert(!test->keyword || (test->kind == TEST_OR && !test->operands.count));
    uint32_t count = (uint32_t)test->operands.count;
    const struct {
        uint32_t least, most; /* of the operands that hold */
    } forms[] = {[TEST_OR] = {1, count},
                 [TEST_AND] = {count, count},
                 [TEST_NOT] = {0, 0},
                 [TEST_ONE] = {1, 1},
                 [TEST_AT_MOST_ONE] = {0, 1}};
    wire_put_u32(code, MATGEN_MASK_BITS_ + count);
    wire_put_u32(code, forms[test->kind].least);
    wire_put_u32(code, forms[test->kind].most);
    VEC_EACH (operand, test->operands)
        put_test(writer, code, operand);
}

static void put_limit(Writer *writer, size_t record, const ReflectedLimit *limit)
{
    Buf code = {.arena = writer->arena};
    put_test(writer, &code, &limit->keep);
    PUT_TEXTS(writer, record, 0, limit->reason);
    section_set(&writer->out, record, 1, limit->step);
    section_set_bytes(&writer->out, record, 2, buf_str(&code));
    section_set(&writer->out, record, 3, code.len / 4);
}

static Mask mask_of(const Writer *writer, const Names *keywords)
{
    Mask mask = {{0}};
    VEC_EACH (keyword, *keywords)
        mask_set(&mask, bit_of(writer, *keyword));
    return mask;
}

static size_t bucket_of(const Mask *mask, size_t words, size_t buckets)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < words; i++)
        hash = matgen_mix_(hash, mask->words[i]);
    return (size_t)((hash >> 32) * buckets >> 32);
}

/* A counting sort by bucket. */
static void put_variants(Writer *writer, size_t record, const ReflectedPass *pass, size_t words)
{
    Section *out = &writer->out;
    const ReflectedVariant *variants = pass->variants.items;
    size_t count = pass->variants.count, *next = NEW_ARRAY(writer->arena, size_t, count + 1),
           fields = 2 * words + MODULES_PER_VARIANT,
           buckets = section_add_list(out, record, MATGEN_PASS_BUCKETS_, count, 1),
           rows = section_add_list(out, record, MATGEN_PASS_VARIANTS_, count, fields);
    size_t own = writer->reads_by_pass + 8 * (size_t)(pass - writer->material->passes.items),
           reads = writer->late ? section_add_list(out, own, 0, count, 1) : 0;
    Mask *masks = NEW_ARRAY(writer->arena, Mask, count);
    for (size_t i = 0; i < count; i++) {
        masks[i] = mask_of(writer, &variants[i].keywords);
        next[bucket_of(&masks[i], words, count) + 1]++;
    }
    for (size_t i = 0; i < count; i++)
        section_set(out, buckets, i, next[i + 1] += next[i]);
    for (size_t i = 0; i < count; i++) {
        size_t place = next[bucket_of(&masks[i], words, count)]++, row = rows + 4 * fields * place;
        if (writer->late)
            section_set(out, reads, place, variants[i].reads);
        for (size_t half = 0; half < 2 * words; half++)
            section_set(out, row, half, masks[i].words[half / 2] >> 32 * (half % 2));
        const int *modules = variants[i].modules;
        Stage first = modules[STAGE_COMPUTE] == NO_MODULE ? STAGE_VERTEX : STAGE_COMPUTE;
        PUT_NUMBERS(writer, row, 2 * words, (uint32_t)modules[first],
                    (uint32_t)modules[STAGE_FRAGMENT]);
    }
}

static void put_pass(Writer *writer, size_t record, const ReflectedPass *pass)
{
    Mask all = mask_of(writer, &pass->keywords);
    size_t words = MASK_WORDS;
    while (words && !all.words[words - 1])
        words--;
    PUT_TEXTS(writer, record, 0, pass->name, pass->kind.name, pass->kind.role);
    put_keywords(writer, record, MATGEN_PASS_KEYWORDS_, &pass->keywords);
    put_keywords(writer, record, MATGEN_PASS_ALWAYS_, &pass->always_on);
    PUT_LIST(writer, record, MATGEN_PASS_LIMITS_, pass->limits, LIMIT_FIELDS, put_limit);
    put_pairs(writer, record, MATGEN_PASS_DRIVEN_, driven_fields(writer->arena, &pass->state));
    put_variants(writer, record, pass, words);
    section_set(&writer->out, record, MATGEN_PASS_WORDS_, words);
}

/* `instance` is NULL for the defaults, here and below. */
static const Value *value_of(const ReflectedInstance *instance, const Property *property)
{
    const Property *own = instance ? properties_find(&instance->values, property->name) : NULL;
    return own ? &own->value : &property->value;
}

static double state_number(const Writer *writer, const ReflectedInstance *instance,
                           const StateValue *field)
{
    if (!field->property)
        return field->number;
    const Property *property = properties_find(&writer->material->properties, field->property);
    assert(property);
    const Value *value = value_of(instance, property);
    return value->numbers.count ? value->numbers.items[0] : 0;
}

static void put_states(Writer *writer, size_t record, const ReflectedInstance *instance)
{
    size_t at = section_add_list(&writer->out, record, 7, writer->state_count, STATE_FIELD_COUNT);
    for (size_t i = 0; i < writer->material->passes.count; i++) {
        State state = writer->material->passes.items[i].state;
        if (instance)
            state_apply(&state, &instance->states[i], UINT32_MAX);
        for (StateField field = 0; field < STATE_FIELD_COUNT; field++)
            section_set(&writer->out, at, i * STATE_FIELD_COUNT + field,
                        reflected_word(STATE_FIELDS[field].type == STATE_NUMBER ? SCALAR_FLOAT
                                                                                : SCALAR_UINT,
                                       state_number(writer, instance, &state.fields[field])));
    }
}

typedef struct {
    uint32_t slot, offset, copies;
    Str bytes;
} Patch;

typedef VEC(Patch) Patches;

/* A dynamic_branch keyword is a member too, and an instance sets it by having that keyword. */
static Words member_words(const Writer *writer, const ReflectedInstance *instance,
                          const ReflectedMember *member)
{
    const Property *property = &member->uniform.property;
    Words words = reflected_words(writer->arena, member, value_of(instance, property));
    if (instance && words.count && property->type->scalar == SCALAR_BOOL)
        VEC_EACH (set, writer->material->keyword_sets)
            if (text_equal(set->kind, UNIFORM_SET_KIND) &&
                names_find(&set->keywords, property->name) >= 0)
                words.items[0] = names_find(&instance->keywords, property->name) >= 0;
    return words;
}

static void add_patches(const Writer *writer, Patches *patches, const ReflectedInstance *instance,
                        const ReflectedBlock *block)
{
    VEC_EACH (member, block->members) {
        Patch patch = {block_slot(writer, block), member->offset, 1, {0}};
        Words words = member_words(writer, instance, member);
        size_t used = words.count;
        while (used && !words.items[used - 1])
            used--;
        if (used && reflected_is_per_instance(block)) { /* each element has the one value */
            patch.copies = member->uniform.property.count;
            used = member->stride / 4;
        }
        Buf bytes = {.arena = writer->arena};
        for (size_t i = 0; i < used && i < words.count; i++)
            wire_put_u32(&bytes, words.items[i]);
        patch.bytes = buf_str(&bytes);
        if (used)
            VEC_PUSH(writer->arena, *patches, patch);
    }
}

static void put_patch(Writer *writer, size_t record, const Patch *patch)
{
    PUT_NUMBERS(writer, record, 0, patch->slot, patch->offset, patch->copies);
    section_set_bytes(&writer->out, record, 3, patch->bytes);
}

static void put_instance(Writer *writer, size_t record, const ReflectedInstance *instance)
{
    const ReflectedResources *resources = &writer->material->resources;
    PUT_TEXTS(writer, record, 0, instance ? instance->name : NULL);
    put_keywords(writer, record, 1,
                 instance ? &instance->keywords : &writer->material->default_keywords);
    Patches patches = {0};
    VEC_EACH (block, resources->blocks)
        add_patches(writer, &patches, instance, block);
    PUT_LIST(writer, record, 3, patches, PATCH_FIELDS, put_patch);
    size_t at = section_add_list(&writer->out, record, 5, resources->textures.count, 1);
    for (size_t i = 0; i < resources->textures.count; i++)
        PUT_TEXTS(writer, at, i,
                  value_of(instance, &resources->textures.items[i].uniform.property)->texture);
    put_states(writer, record, instance);
}

/* All but the passes. `own` are the keywords whose bits are the material's choice. */
static void put_material(Writer *writer, const Names *own)
{
    const MaterialReflection *material = writer->material;
    writer->out =
        section_create(writer->arena, writer->late ? MATGEN_MAT_READS_ + 2 : MATGEN_MAT_CONSTANTS_);
    PUT_TEXTS(writer, 0, MATGEN_MAT_NAME_, material->name, material->blending, material->fallback);
    PUT_NUMBERS(writer, 0, MATGEN_MAT_NAME_ + 3, material->lod);
    put_keywords(writer, 0, MATGEN_MAT_KEYWORDS_, own);
    put_pairs(writer, 0, MATGEN_MAT_TAGS_, text_tags(writer->arena, material->tags));
    PUT_LIST(writer, 0, MATGEN_MAT_BLOCKS_, material->resources.blocks, BLOCK_FIELDS, put_block);
    PUT_LIST(writer, 0, MATGEN_MAT_TEXTURES_, material->resources.textures, TEXTURE_FIELDS,
             put_texture);
    PUT_LIST(writer, 0, MATGEN_MAT_STORAGE_, material->resources.storage, MATGEN_STORAGE_FIELDS_,
             put_storage);
    size_t at = section_add_list(&writer->out, 0, MATGEN_MAT_INSTANCES_,
                                 material->instances.count + 1, INSTANCE_FIELDS);
    put_instance(writer, at, NULL);
    VEC_EACH (instance, material->instances)
        put_instance(writer, at += sizeof(uint32_t[INSTANCE_FIELDS]), instance);
    PUT_LIST(writer, 0, MATGEN_MAT_MODULES_, material->modules, MODULE_FIELDS, put_module);
    PUT_LIST(writer, 0, MATGEN_MAT_BINDINGS_, material->bindings, MATGEN_BINDING_FIELDS_,
             put_binding);
    PUT_LIST(writer, 0, MATGEN_MAT_MODULE_BINDINGS_, material->modules, 2, put_module_bindings);
    if (!writer->late)
        return;
    PUT_LIST(writer, 0, MATGEN_MAT_CONSTANTS_, material->modules, 2, put_constants);
    PUT_LIST(writer, 0, MATGEN_MAT_UNUSED_, material->reads, 2, put_unused);
    writer->reads_by_pass =
        section_add_list(&writer->out, 0, MATGEN_MAT_READS_, material->passes.count, 2);
}

Str material_section(Arena *arena, const MaterialReflection *material,
                     const InterfaceReflection *interface, const Target *target,
                     const Names *shared)
{
    assert(targets_have(&material->targets, target));
    assert(hash_equal(material->layout, interface->layout));
    Writer writer = {.arena = arena,
                     .material = material,
                     .interface = interface,
                     .target = target,
                     .bits = keywords_create(arena),
                     .state_count = material->passes.count,
                     .late = material_has_constants(material)};
    VEC_EACH (name, *shared)
        keywords_add(writer.bits, *name);
    /* The keywords of variants come first: dynamic branches may not all get a bit. */
    VEC_EACH (pass, material->passes)
        VEC_EACH (name, pass->keywords)
            if (keywords_add(writer.bits, *name) < 0)
                return str_from("");
    Names all = material_keywords(arena, material), own = {0};
    VEC_EACH (name, all)
        if (keywords_add(writer.bits, *name) >= (int)shared->count)
            VEC_PUSH(arena, own, *name);
    put_material(&writer, &own);
    PUT_LIST(&writer, 0, MATGEN_MAT_PASSES_, material->passes, MATGEN_PASS_FIELDS_, put_pass);
    return section_finish(&writer.out);
}

Str interface_section(Arena *arena, const InterfaceReflection *interface, const Target *target)
{
    /* The format gives it a state of zeros for each pass that the engine draws. */
    Writer writer = {.arena = arena,
                     .material = &(MaterialReflection){.resources = interface->resources},
                     .interface = interface,
                     .target = target,
                     .state_count = interface->passes.count};
    put_material(&writer, &(Names){0});
    return section_finish(&writer.out);
}
