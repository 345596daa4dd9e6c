#include "schema/resource.h"

#include "interface/sampler.h"

enum { MAX_DEPTH = 8, MAX_COUNT = 4096 };

static const ValueType *read_number_type(Reader *reader, const Node *node)
{
    const ValueType *type = type_named(read_text(reader, node, "float"));
    if (type && !type_is_texture(type))
        return type;
    Buf known = {.arena = reader->arena};
    for (type = VALUE_TYPES; !type_is_texture(type); type++)
        buf_format(&known, "%s ", type->name);
    read_choice(reader, node, "type", buf_str(&known).ptr, 0);
    return VALUE_TYPES;
}

/* element = type | {name: member, ...};  member = type | {type: element, count: N} */
static Outline read_outline(Reader *reader, const Node *node, int depth, size_t *members)
{
    Outline outline = {0};
    if (node->kind != NODE_MAP || !node->entries.count) {
        outline.type = read_number_type(reader, node);
        return outline;
    }
    *members += node->entries.count;
    if (depth > MAX_DEPTH || *members >= ELEMENT_MAX_MEMBERS) {
        reader_error(reader, node, ID_LIMIT, "an element has at most %d members and %d levels",
                     ELEMENT_MAX_MEMBERS - 1, MAX_DEPTH);
        return (Outline){.type = VALUE_TYPES};
    }
    VEC_EACH (entry, node->entries) {
        const Node *type = entry->value;
        if (type->kind == NODE_MAP && read_mapping(reader, type, "a member", "type count"))
            type = node_get(type, "type");
        if (!type) {
            reader_error(reader, entry->key, ID_MISSING_KEY, "'%s' needs a 'type'",
                         entry->key->text);
            continue;
        }
        Outline member = read_outline(reader, type, depth + 1, members);
        member.name = read_identifier(reader, entry->key, "");
        member.count =
            (uint32_t)read_integer(reader, node_get(entry->value, "count"), 1, MAX_COUNT, 0);
        VEC_PUSH(reader->arena, outline.members, member);
    }
    return outline;
}

static void read_element(Reader *reader, const Node *node, Property *property)
{
    Outline outline =
        node ? read_outline(reader, node, 1, &(size_t){0}) : (Outline){.type = type_named("uint")};
    property->outline = arena_copy(reader->arena, &outline, sizeof outline);
    property->element = element_create(reader->arena, &outline, PACKING_TIGHT, true);
    if (!property->element || property->element->stride > ELEMENT_MAX_SIZE)
        reader_error(reader, node, ID_LIMIT, "an element has at most %d bytes", ELEMENT_MAX_SIZE);
}

static const TexelFormat *read_texel_format(Reader *reader, const Node *node)
{
    Buf known = {.arena = reader->arena};
    for (const TexelFormat *format = TEXEL_FORMATS; format->name; format++)
        buf_format(&known, "%s ", format->name);
    return &TEXEL_FORMATS[read_choice(reader, node, "format", buf_str(&known).ptr, 0)];
}

static void read_sampler(Reader *reader, const Node *node, Property *property)
{
    const char *given = read_text(reader, node, NULL);
    property->sampler = given ? sampler_state_in(reader->arena, given) : NULL;
    if (given && !text_equal(given, property->sampler))
        reader_error(reader, node, ID_UNKNOWN_VALUE, "a sampler is a filter and a wrap, as in '%s'",
                     property->sampler ? property->sampler : "linear_clamp");
    else if (given && type_is_shadow(property->type) != sampler_compares(given))
        reader_error(reader, node, ID_CONTRADICTION,
                     "the sampler of a shadow texture, and of no other, starts with 'compare_'");
}

bool resource_read(Reader *reader, const Node *node, bool global, Property *property)
{
    const ValueType *type = property->type;
    const struct {
        const char *key, *owner;
        bool allowed, needed;
    } keys[] = {
        {"sampler", "a texture", type_is_sampled(type), false},
        {"writable", "a buffer or an image", type->storage, false},
        {"element", "the type buffer", type == type_named("buffer"), global},
        {"format", "an image", type->storage == STORAGE_IMAGE, global},
        {"count", "numbers and textures", !type->storage, false},
    };
    size_t errors = reader->diags->errors;
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        const Node *given = node_get(node, keys[i].key);
        if (given && !keys[i].allowed)
            return reader_error(reader, given, ID_CONTRADICTION, "'%s' is for %s, and '%s' is a %s",
                                keys[i].key, keys[i].owner, property->name, type->name);
        if (!given && keys[i].allowed && keys[i].needed)
            return reader_error(reader, node, ID_MISSING_KEY, "the global '%s' needs its '%s'",
                                property->name, keys[i].key);
    }
    if (type_is_texture(type) && property->count > TEXTURE_ARRAY_LIMIT)
        return reader_error(reader, node_get(node, "count"), ID_LIMIT,
                            "an array has at most %d textures", TEXTURE_ARRAY_LIMIT);
    property->writable = read_bool(reader, node_get(node, "writable"), false);
    read_sampler(reader, node_get(node, "sampler"), property);
    if (node_get(node, "format"))
        property->format = read_texel_format(reader, node_get(node, "format"));
    if (node_get(node, "element") || type == type_named("byte_buffer"))
        read_element(reader, node_get(node, "element"), property);
    return errors == reader->diags->errors;
}
