#include "output/pack/section.h"

#include "base/wire.h"
#include "interface/resources.h"
#include "output/reflect.h"
#include "runtime/matgen_pack.h"

Section section_create(Arena *arena, size_t fields)
{
    Section section = {{.arena = arena}, {.arena = arena}};
    memset(buf_extend(&section.bytes, 4 * fields), 0, 4 * fields);
    return section;
}

void section_set(Section *section, size_t record, size_t field, uint64_t value)
{
    for (size_t i = 0; i < 4; i++)
        section->bytes.ptr[record + 4 * field + i] = (char)(value >> 8 * i);
}

void section_set_text(Section *section, size_t record, size_t field, const char *text)
{
    if (!text || !*text)
        return;
    const size_t *at = map_get(&section->texts, str_from(text));
    if (!at) {
        at = arena_copy(section->bytes.arena, &section->bytes.len, sizeof *at);
        map_put(&section->texts, str_from(text), at);
        buf_add(&section->bytes, text, strlen(text) + 1);
    }
    section_set(section, record, field, *at);
}

void section_set_bytes(Section *section, size_t record, size_t field, Str bytes)
{
    section_set(section, record, field, section->bytes.len);
    section_set(section, record, field + 1, bytes.len);
    buf_add(&section->bytes, bytes.ptr, bytes.len);
}

size_t section_add_list(Section *section, size_t record, size_t field, size_t count, size_t fields)
{
    size_t size = 4 * count * fields, at = section->bytes.len;
    memset(buf_extend(&section->bytes, size), 0, size);
    section_set(section, record, field, at);
    section_set(section, record, field + 1, count);
    return at;
}

Str section_finish(Section *section)
{
    size_t zeros = 8 - section->bytes.len % 8;
    memset(buf_extend(&section->bytes, zeros), 0, zeros);
    return buf_str(&section->bytes);
}

typedef struct {
    Arena *arena;
    Section out;
    const json_t *material;
    const Target *target;
    Keywords *bits;
} Writer;

Names material_keywords(Arena *arena, const json_t *material)
{
    static const char *const PLACES[][2] = {
        {"keyword_sets", "keywords"}, {"passes", "keywords"}, {"passes", "ignored"}};
    Names all = {0};
    for (size_t i = 0, k; i < COUNT_OF(PLACES); i++) {
        const json_t *owner;
        json_array_foreach (json_object_get(material, PLACES[i][0]), k, owner) {
            Names names = reflected_names(arena, json_object_get(owner, PLACES[i][1]));
            VEC_EACH (name, names)
                names_add(arena, &all, *name);
        }
    }
    names_sort(&all);
    return all;
}

static int bit_of(const Writer *writer, const char *keyword)
{
    return keyword ? keywords_find(writer->bits, str_from(keyword)) : -1;
}

static void put_keywords(Writer *writer, size_t record, size_t field, Names names)
{
    size_t at = section_add_list(&writer->out, record, field, names.count, 2);
    for (size_t i = 0; i < names.count; i++) {
        section_set_text(&writer->out, at, 2 * i, names.items[i]);
        section_set(&writer->out, at, 2 * i + 1, (uint32_t)bit_of(writer, names.items[i]));
    }
}

/* Copies the values of the space-separated `keys` to consecutive fields. */
static void put_fields(Writer *writer, size_t record, size_t field, const json_t *object,
                       const char *keys)
{
    for (Str rest = str_from(keys); rest.len; field++) {
        Str key = str_cut(&rest, ' ');
        const json_t *value = json_object_getn(object, key.ptr, key.len);
        section_set(&writer->out, record, field, (uint64_t)json_integer_value(value));
        section_set_text(&writer->out, record, field, json_string_value(value));
    }
}

/* An object's members that are texts, or that have a text under `inner`, sorted by key. */
static void put_pairs(Writer *writer, size_t record, size_t field, json_t *object,
                      const char *inner)
{
    Names keys = {0};
    const char *key;
    const json_t *value;
    json_object_foreach (object, key, value)
        if (json_is_string(inner ? json_object_get(value, inner) : value))
            VEC_PUSH(writer->arena, keys, key);
    names_sort(&keys);
    size_t at = section_add_list(&writer->out, record, field, keys.count, 2);
    for (size_t i = 0; i < keys.count; i++) {
        value = json_object_get(object, keys.items[i]);
        section_set_text(&writer->out, at, 2 * i, keys.items[i]);
        section_set_text(&writer->out, at, 2 * i + 1,
                         inner ? reflected_text(value, inner) : json_string_value(value));
    }
}

typedef void PutRecord(Writer *writer, size_t record, const json_t *item);

static void put_list(Writer *writer, size_t record, size_t field, const json_t *array,
                     size_t fields, PutRecord *put)
{
    size_t at = section_add_list(&writer->out, record, field, json_array_size(array), fields);
    for (size_t i = 0; i < json_array_size(array); i++)
        put(writer, at + 4 * fields * i, json_array_get(array, i));
}

static const json_t *for_target(const Writer *writer, const json_t *resource)
{
    return json_object_get(json_object_get(resource, "targets"), writer->target->name);
}

static void put_member(Writer *writer, size_t record, const json_t *member)
{
    put_fields(writer, record, 0, member, "name shader_name type offset size count stride");
}

static void put_block(Writer *writer, size_t record, const json_t *block)
{
    put_fields(writer, record, 0, block, "name - slot set size");
    put_fields(writer, record, 1, for_target(writer, block), "name");
    put_list(writer, record, 5, json_object_get(block, "members"), 7, put_member);
}

static void put_texture(Writer *writer, size_t record, const json_t *texture)
{
    put_fields(writer, record, 0, texture, "name - - type sampler slot set binding");
    put_fields(writer, record, 1, for_target(writer, texture), "name sampler_name");
}

static const json_t *find_named(const json_t *array, const char *name)
{
    for (size_t i = 0; i < json_array_size(array); i++)
        if (text_equal(reflected_text(json_array_get(array, i), "name"), name))
            return json_array_get(array, i);
    return NULL;
}

/* Bit `key` of each of the material's or the interface's resources that `names` lists. */
static uint64_t resource_bits(const Writer *writer, const json_t *module, const char *kind,
                              const json_t *interface, const char *key)
{
    uint64_t bits = 0;
    size_t i;
    const json_t *name;
    json_array_foreach (json_object_get(module, kind), i, name) {
        const json_t *own =
            find_named(json_object_get(writer->material, kind), json_string_value(name));
        own = own ? own : find_named(json_object_get(interface, kind), json_string_value(name));
        bits |= own ? (uint64_t)1 << reflected_number(own, key) % 64 : 0;
    }
    return bits;
}

static void put_modules(Writer *writer, const json_t *interface)
{
    const json_t *modules = json_object_get(writer->material, "modules"), *module, *target;
    size_t at = section_add_list(&writer->out, 0, MATGEN_MAT_MODULES_, json_array_size(modules), 6),
           i, k;
    json_array_foreach (modules, i, module) {
        uint64_t textures = resource_bits(writer, module, "textures", interface, "binding"),
                 places = resource_bits(writer, module, "attributes", interface, "location");
        json_array_foreach (json_object_get(module, "render_targets"), k, target)
            places |= 1U << (json_integer_value(target) & 31);
        section_set(&writer->out, at, 6 * i + 1,
                    text_equal(reflected_text(module, "stage"), "fragment") +
                        2U * json_is_true(json_object_get(module, "discards")) +
                        4U * json_is_true(json_object_get(module, "writes_depth")));
        section_set(&writer->out, at, 6 * i + 2,
                    resource_bits(writer, module, "blocks", interface, "slot"));
        section_set(&writer->out, at, 6 * i + 3, textures);
        section_set(&writer->out, at, 6 * i + 4, textures >> 32);
        section_set(&writer->out, at, 6 * i + 5, places);
    }
}

static void put_condition(const Writer *writer, Buf *code, const json_t *condition)
{
    int bit = bit_of(writer, json_string_value(condition));
    if (bit >= 0) {
        wire_put_u32(code, (uint32_t)bit);
        return;
    }
    /* Any other keyword is off, and so is an `or` of nothing. */
    const char *word = json_string_value(json_array_get(condition, 0));
    uint32_t count = word ? (uint32_t)json_array_size(condition) - 1 : 0;
    const struct {
        const char *word;
        uint32_t least, most;
    } forms[] = {{"or", 1, count},
                 {"and", count, count},
                 {"not", 0, 0},
                 {"one", 1, 1},
                 {"at_most_one", 0, 1}};
    size_t form = COUNT_OF(forms) - 1;
    while (form && !text_equal(forms[form].word, word))
        form--;
    wire_put_u32(code, MATGEN_MASK_BITS_ + count);
    wire_put_u32(code, forms[form].least);
    wire_put_u32(code, forms[form].most);
    for (size_t i = 1; i <= count; i++)
        put_condition(writer, code, json_array_get(condition, i));
}

static void put_limit(Writer *writer, size_t record, const json_t *limit)
{
    Buf code = {.arena = writer->arena};
    put_condition(writer, &code, json_object_get(limit, "keep"));
    put_fields(writer, record, 0, limit, "reason");
    section_set(&writer->out, record, 1,
                (uint32_t)choice_index("declared rules usage", reflected_text(limit, "step")));
    section_set_bytes(&writer->out, record, 2, buf_str(&code));
    section_set(&writer->out, record, 3, code.len / 4);
}

static Mask mask_of(const Writer *writer, const json_t *keywords)
{
    Mask mask = {{0}};
    for (size_t i = 0; i < json_array_size(keywords); i++)
        mask_set(&mask, bit_of(writer, json_string_value(json_array_get(keywords, i))));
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
static void put_variants(Writer *writer, size_t record, const json_t *variants, size_t words)
{
    Section *out = &writer->out;
    size_t count = json_array_size(variants), *next = NEW_ARRAY(writer->arena, size_t, count + 1),
           buckets = section_add_list(out, record, MATGEN_PASS_BUCKETS_, count, 1),
           rows = section_add_list(out, record, MATGEN_PASS_VARIANTS_, count, 2 * words + 2);
    Mask *masks = NEW_ARRAY(writer->arena, Mask, count);
    for (size_t i = 0; i < count; i++) {
        masks[i] = mask_of(writer, json_object_get(json_array_get(variants, i), "keywords"));
        next[bucket_of(&masks[i], words, count) + 1]++;
    }
    for (size_t i = 0; i < count; i++)
        section_set(out, buckets, i, next[i + 1] += next[i]);
    for (size_t i = 0; i < count; i++) {
        size_t row = rows + 8 * (words + 1) * next[bucket_of(&masks[i], words, count)]++;
        for (size_t half = 0; half < 2 * words; half++)
            section_set(out, row, half, masks[i].words[half / 2] >> 32 * (half % 2));
        put_fields(writer, row, 2 * words, json_array_get(variants, i), "vertex fragment");
    }
}

static void put_pass(Writer *writer, size_t record, const json_t *pass)
{
    const json_t *keywords = json_object_get(pass, "keywords");
    Mask all = mask_of(writer, keywords);
    size_t words = MASK_WORDS;
    while (words && !all.words[words - 1])
        words--;
    put_fields(writer, record, 0, pass, "name kind role");
    put_keywords(writer, record, MATGEN_PASS_KEYWORDS_, reflected_names(writer->arena, keywords));
    put_keywords(writer, record, MATGEN_PASS_ALWAYS_,
                 reflected_names(writer->arena, json_object_get(pass, "always_on")));
    put_list(writer, record, MATGEN_PASS_LIMITS_, json_object_get(pass, "limits"), 4, put_limit);
    put_pairs(writer, record, MATGEN_PASS_DRIVEN_, json_object_get(pass, "state"), "property");
    put_variants(writer, record, json_object_get(pass, "variants"), words);
    section_set(&writer->out, record, MATGEN_PASS_WORDS_, words);
}

static const json_t *value_of(const json_t *instance, const json_t *resource)
{
    const json_t *own =
        json_object_get(json_object_get(instance, "values"), reflected_text(resource, "name"));
    return own ? own : json_object_get(resource, "default");
}

static double state_number(const Writer *writer, const json_t *instance, StateField field,
                           const json_t *value)
{
    const char *word = json_string_value(value);
    double channels = 0;
    if (json_is_object(value))
        value = value_of(instance, find_named(json_object_get(writer->material, "properties"),
                                              reflected_text(value, "property")));
    if (!word)
        return json_is_true(value) + json_number_value(value);
    if (STATE_FIELDS[field].words)
        return choice_index(STATE_FIELDS[field].words, word);
    for (int i = 0; i < 4; i++)
        channels += strchr(word, "rgba"[i]) ? CHANNEL_R >> i : 0;
    return channels;
}

static void put_states(Writer *writer, size_t record, const json_t *instance)
{
    const json_t *passes = json_object_get(writer->material, "passes"), *pass;
    size_t at = section_add_list(&writer->out, record, 7, json_array_size(passes),
                                 STATE_FIELD_COUNT),
           i;
    json_array_foreach (passes, i, pass) {
        const json_t *over =
            json_object_get(json_object_get(instance, "state"), reflected_text(pass, "name"));
        for (StateField field = 0; field < STATE_FIELD_COUNT; field++) {
            const char *name = STATE_FIELDS[field].name;
            const json_t *value = json_object_get(
                json_object_get(over, name) ? over : json_object_get(pass, "state"), name);
            section_set(&writer->out, at, i * STATE_FIELD_COUNT + field,
                        reflected_word(STATE_FIELDS[field].type == STATE_NUMBER ? SCALAR_FLOAT
                                                                                : SCALAR_UINT,
                                       state_number(writer, instance, field, value)));
        }
    }
}

typedef struct {
    uint32_t slot, offset, copies;
    Str bytes;
} Patch;

typedef VEC(Patch) Patches;

static bool lists_keyword(const json_t *owner, const char *keyword)
{
    const json_t *keywords = json_object_get(owner, "keywords");
    for (size_t i = 0; i < json_array_size(keywords); i++)
        if (text_equal(json_string_value(json_array_get(keywords, i)), keyword))
            return true;
    return false;
}

/* A dynamic_branch keyword is a member too, and an instance sets it by having that keyword. */
static Words member_words(const Writer *writer, const json_t *instance, const json_t *member)
{
    Words words = reflected_words(writer->arena, member, value_of(instance, member));
    const char *name = reflected_text(member, "name");
    size_t i;
    const json_t *set;
    json_array_foreach (json_object_get(writer->material, "keyword_sets"), i, set)
        if (instance && words.count && text_equal(reflected_text(set, "kind"), "dynamic_branch") &&
            text_equal(reflected_text(member, "type"), "bool") && lists_keyword(set, name))
            words.items[0] = lists_keyword(instance, name);
    return words;
}

static void add_patches(const Writer *writer, Patches *patches, const json_t *instance,
                        const json_t *block)
{
    size_t i;
    const json_t *member;
    json_array_foreach (json_object_get(block, "members"), i, member) {
        Patch patch = {reflected_number(block, "slot"), reflected_number(member, "offset"), 1, {0}};
        Words words = member_words(writer, instance, member);
        size_t used = words.count;
        while (used && !words.items[used - 1])
            used--;
        if (used && patch.slot == BLOCK_INSTANCE_PROPERTIES) { /* each element has the one value */
            patch.copies = reflected_number(member, "count");
            used = reflected_number(member, "stride") / 4;
        }
        Buf bytes = {.arena = writer->arena};
        for (size_t k = 0; k < used && k < words.count; k++)
            wire_put_u32(&bytes, words.items[k]);
        patch.bytes = buf_str(&bytes);
        if (used)
            VEC_PUSH(writer->arena, *patches, patch);
    }
}

/* `instance` is NULL for the defaults. */
static void put_instance(Writer *writer, size_t record, const json_t *instance)
{
    Section *out = &writer->out;
    const json_t *textures = json_object_get(writer->material, "textures"), *item;
    put_fields(writer, record, 0, instance, "name");
    put_keywords(writer, record, 1,
                 reflected_names(writer->arena,
                                 instance ? json_object_get(instance, "keywords")
                                          : json_object_get(writer->material, "default_keywords")));
    Patches patches = {0};
    size_t i;
    json_array_foreach (json_object_get(writer->material, "blocks"), i, item)
        add_patches(writer, &patches, instance, item);
    size_t at = section_add_list(out, record, 3, patches.count, 5);
    for (i = 0; i < patches.count; i++) {
        section_set(out, at, 5 * i, patches.items[i].slot);
        section_set(out, at, 5 * i + 1, patches.items[i].offset);
        section_set(out, at, 5 * i + 2, patches.items[i].copies);
        section_set_bytes(out, at, 5 * i + 3, patches.items[i].bytes);
    }
    at = section_add_list(out, record, 5, json_array_size(textures), 1);
    json_array_foreach (textures, i, item)
        section_set_text(out, at, i, json_string_value(value_of(instance, item)));
    put_states(writer, record, instance);
}

Str material_section(Arena *arena, const json_t *material, const json_t *interface,
                     const Target *target, const Names *shared)
{
    _Static_assert((int)MATGEN_MASK_BITS_ == (int)KEYWORD_LIMIT, "a mask holds any keywords");
    _Static_assert((int)MATGEN_STATE_FIELDS_ == (int)STATE_FIELD_COUNT, "packs hold every field");
    Writer writer = {arena, section_create(arena, MATGEN_MAT_FIELDS_), material, target,
                     keywords_create(arena)};
    VEC_EACH (name, *shared)
        keywords_add(writer.bits, *name);
    /* The keywords of variants come first: dynamic branches may not all get a bit. */
    Names all = material_keywords(arena, material), own = {0};
    size_t i;
    const json_t *pass, *instances = json_object_get(material, "instances");
    json_array_foreach (json_object_get(material, "passes"), i, pass) {
        Names names = reflected_names(arena, json_object_get(pass, "keywords"));
        VEC_EACH (name, names)
            if (keywords_add(writer.bits, *name) < 0)
                return str_from("");
    }
    VEC_EACH (name, all)
        if (keywords_add(writer.bits, *name) >= (int)shared->count)
            VEC_PUSH(arena, own, *name);

    put_fields(&writer, 0, MATGEN_MAT_NAME_, material, "name blending fallback lod");
    put_keywords(&writer, 0, MATGEN_MAT_KEYWORDS_, own);
    put_pairs(&writer, 0, MATGEN_MAT_TAGS_, json_object_get(material, "tags"), NULL);
    put_list(&writer, 0, MATGEN_MAT_BLOCKS_, json_object_get(material, "blocks"), 7, put_block);
    put_list(&writer, 0, MATGEN_MAT_TEXTURES_, json_object_get(material, "textures"), 8,
             put_texture);
    size_t at =
        section_add_list(&writer.out, 0, MATGEN_MAT_INSTANCES_, json_array_size(instances) + 1, 9);
    for (i = 0; i <= json_array_size(instances); i++)
        put_instance(&writer, at + i * 4 * 9, i ? json_array_get(instances, i - 1) : NULL);
    put_modules(&writer, interface);
    if (material != interface)
        put_list(&writer, 0, MATGEN_MAT_PASSES_, json_object_get(material, "passes"),
                 MATGEN_PASS_FIELDS_, put_pass);
    return section_finish(&writer.out);
}
