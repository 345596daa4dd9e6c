#include "schema/property.h"

#include "schema/resource.h"

#include <float.h>
#include <math.h>

static const char PROPERTY_KEYS[] =
    "type default range count label instanced keyword editor sampler writable element format";
static const char GLOBAL_KEYS[] =
    "type default range count label scope editor sampler writable element format";

static double read_component(Reader *reader, const Property *property, const Node *node)
{
    bool truth;
    if (parse_bool(node->text, &truth))
        return truth;
    if (property->type->scalar == SCALAR_BOOL)
        return read_bool(reader, node, false);
    if (property->type->scalar == SCALAR_INT)
        return (double)read_integer(reader, node, INT32_MIN, INT32_MAX, 0);
    if (property->type->scalar == SCALAR_UINT)
        return (double)read_integer(reader, node, 0, UINT32_MAX, 0);
    double number = read_number(reader, node, 0);
    if (fabs(number) > FLT_MAX)
        reader_error(reader, node, ID_WRONG_TYPE, "%s is too large for a float", node->text);
    return number;
}

static void add_components(Reader *reader, const Property *property, const Node *node, Value *value)
{
    if (node->kind != NODE_LIST) {
        VEC_PUSH(reader->arena, value->numbers, read_component(reader, property, node));
        return;
    }
    VEC_EACH (entry, node->entries)
        add_components(reader, property, entry->value, value);
    bool innermost = node->entries.count && node->entries.items[0].value->kind != NODE_LIST;
    if (text_equal(property->type->name, "color") && innermost && node->entries.count == 3)
        VEC_PUSH(reader->arena, value->numbers, 1.0);
}

Value property_read_value(Reader *reader, const Property *property, const Node *node)
{
    Value value = {0};
    const ValueType *type = property->type;
    if (type_is_texture(type)) {
        value.texture = read_text(reader, node, "");
        return value;
    }
    size_t each = (size_t)type->rows * type->columns,
           most = each * (property->count ? property->count : 1);
    if (!node) {
        for (size_t i = 0; i < each && !property->count; i++)
            VEC_PUSH(reader->arena, value.numbers,
                     type->columns > 1 && i / type->rows == i % type->rows);
        return value;
    }
    size_t errors = reader->diags->errors;
    add_components(reader, property, node, &value);
    size_t given = value.numbers.count;
    if (errors == reader->diags->errors &&
        (given > most || given % each || (!given && !property->count)))
        reader_error(reader, node, ID_WRONG_TYPE, "'%s' is a %s%s and takes %zu number%s, not %zu",
                     property->name, type->name, property->count ? " array" : "", most,
                     most == 1 ? "" : "s", given);
    return value;
}

static const ValueType *read_type(Reader *reader, const Node *node)
{
    const ValueType *type = type_named(node->text);
    bool builtin = node->pos.source && node->pos.source->builtin;
    if (type && (!type->internal || builtin))
        return type;
    Buf known = {.arena = reader->arena};
    for (type = VALUE_TYPES; type->name; type++)
        if (!type->internal)
            buf_format(&known, "%s ", type->name);
    read_choice(reader, node, "type", buf_str(&known).ptr, 0);
    return NULL;
}

static void read_range(Reader *reader, const Node *node, Property *property)
{
    Nodes ends = read_list(reader, node);
    if (node && ends.count != 2)
        reader_error(reader, node, ID_WRONG_TYPE, "a range is two numbers, as in [0, 1]");
    property->has_range = ends.count == 2;
    for (size_t i = 0; property->has_range && i < 2; i++)
        property->range[i] = read_number(reader, ends.items[i], 0);
}

static void read_keywords(Reader *reader, const Node *node, Property *property)
{
    Names given = read_identifiers(reader, node);
    if (given.count == 1)
        VEC_PUSH(reader->arena, property->keywords, "_");
    VEC_EACH (keyword, given)
        VEC_PUSH(reader->arena, property->keywords,
                 (*keyword)[strspn(*keyword, "_")] ? *keyword : "_");
    if (given.count && (property->type->rows != 1 || property->count))
        reader_error(reader, node, ID_CONTRADICTION,
                     "only a float, int, uint or bool can drive keywords");
}

static bool read_property(Reader *reader, const NodeEntry *entry, bool global, Property *property)
{
    const Node *node = entry->value;
    if (node->kind == NODE_SCALAR) { /* `_Amount: float` */
        Node *full = node_create(reader->arena, NODE_MAP, node->pos);
        node_set(reader->arena, full, "type", node);
        node = full;
    }
    *property =
        (Property){.name = read_identifier(reader, entry->key, NULL), .pos = entry->key->pos};
    if (!property->name || !read_mapping(reader, node, global ? "a global" : "a property",
                                         global ? GLOBAL_KEYS : PROPERTY_KEYS))
        return false;
    if (!node_get(node, "type"))
        return reader_error(reader, entry->key, ID_MISSING_KEY, "'%s' needs a 'type'",
                            property->name);
    property->type = read_type(reader, node_get(node, "type"));
    if (!property->type)
        return false;
    property->count =
        (uint32_t)read_integer(reader, node_get(node, "count"), 1, PROPERTY_MAX_COUNT, 0);
    property->value = property_read_value(reader, property, node_get(node, "default"));
    property->label = read_text(reader, node_get(node, "label"), NULL);
    property->instanced = read_bool(reader, node_get(node, "instanced"), false);
    property->editor = node_get(node, "editor");
    read_range(reader, node_get(node, "range"), property);
    read_keywords(reader, node_get(node, "keyword"), property);
    if (global)
        property->scope =
            SCOPE_FRAME + read_choice(reader, node_get(node, "scope"), "scope", "frame object", 0);
    if (property->instanced && (type_is_texture(property->type) || property->count))
        return reader_error(reader, node_get(node, "instanced"), ID_CONTRADICTION,
                            "a texture, a buffer or an array cannot be instanced");
    return resource_read(reader, node, global, property);
}

Properties properties_read(Reader *reader, const Node *node, bool globals)
{
    Properties properties = {0};
    if (!read_mapping(reader, node, globals ? "globals" : "properties", NULL))
        return properties;
    if (node->entries.count > PROPERTY_LIMIT) {
        reader_error(reader, node, ID_LIMIT, "more than the limit of %d properties",
                     PROPERTY_LIMIT);
        return properties;
    }
    VEC_EACH (entry, node->entries) {
        Property property;
        if (read_property(reader, entry, globals, &property))
            properties_add(reader->arena, &properties, &property);
    }
    VEC_EACH (part, properties)
        if (part->array && node_get(node, part->name))
            diag_error(reader->diags, part->pos, ID_RESERVED_NAME,
                       "a texture of this array is called '%s', and that name is taken",
                       part->name);
    return properties;
}
