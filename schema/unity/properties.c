#include "schema/unity/properties.h"

#include "schema/property.h"

#include <math.h>

typedef enum { SHAPE_NUMBER, SHAPE_VECTOR, SHAPE_TEXTURE } Shape;

/* Unity keeps an `Int` in a float. Only `Integer` is a whole number. */
static const struct {
    const char *word, *type;
    Shape shape;
} TYPES[] = {
    {"Float", "float", SHAPE_NUMBER},
    {"Range", "float", SHAPE_NUMBER},
    {"Int", "float", SHAPE_NUMBER},
    {"Integer", "int", SHAPE_NUMBER},
    {"Color", "color", SHAPE_VECTOR},
    {"Vector", "vec4", SHAPE_VECTOR},
    {"2D", "texture2d", SHAPE_TEXTURE},
    {"Rect", "texture2d", SHAPE_TEXTURE},
    {"Any", "texture2d", SHAPE_TEXTURE},
    {"3D", "texture3d", SHAPE_TEXTURE},
    {"Cube", "cubemap", SHAPE_TEXTURE},
    {"2DArray", "texture2d_array", SHAPE_TEXTURE},
    {"CubeArray", "cubemap_array", SHAPE_TEXTURE},
};

/* [Name] or [Name(arguments)]. */
typedef struct {
    const Node *name, *arguments;
} Attribute;

typedef VEC(Attribute) Attributes;

static Attribute split_attribute(Lab *lab, Str text)
{
    Str name = str_trim(str_cut(&text, '('));
    text = str_trim(text);
    text.len -= text.len && text.ptr[text.len - 1] == ')';
    text = str_trim(text);
    return (Attribute){lab_node(lab, name), text.len ? lab_node(lab, text) : NULL};
}

static const char *snake_case(Arena *arena, const char *name)
{
    Buf out = {.arena = arena};
    for (const char *c = name; *c; c++) {
        bool starts_word = c > name && *c >= 'A' && *c <= 'Z' && c[-1] >= 'a' && c[-1] <= 'z';
        buf_format(&out, "%s%c", starts_word ? "_" : "", char_lower(*c));
    }
    return buf_str(&out).ptr;
}

static Node *split_arguments(Lab *lab, const Node *arguments)
{
    Node *list = node_create(lab->arena, NODE_LIST, arguments->pos);
    for (Str rest = str_from(arguments->text);
         rest.len && lab_within_limit(lab, arguments->pos, list->entries.count, "arguments");)
        node_append(lab->arena, list,
                    node_scalar(lab->arena, str_dup(lab->arena, str_trim(str_cut(&rest, ','))),
                                arguments->pos));
    return list;
}

static void add_hint(Lab *lab, Node *property, Attribute attribute)
{
    Pos pos = attribute.name->pos;
    const char *key = snake_case(lab->arena, attribute.name->text);
    const Node *value = attribute.arguments;
    if (!value)
        value = node_scalar(lab->arena, "true", pos);
    else if (strchr(value->text, ',') && !str_in(str_from(key), "header tooltip"))
        value = split_arguments(lab, value);
    Node *editor = lab_child(lab, property, "editor", NODE_MAP, pos);
    const char *unique = key;
    for (int number = 2; node_get(editor, unique); number++)
        unique = text_format(lab->arena, "%s_%d", key, number);
    node_set(lab->arena, editor, unique, value);
}

/* Unity's rule: the property's name and a suffix, in capitals, with '_' for a space. */
static Node *derived_keyword(Lab *lab, const Node *name, const char *suffix)
{
    char *keyword = text_format(lab->arena, "%.200s_%.200s", name->text, suffix);
    for (char *c = keyword; *c; c++)
        if (*c >= 'a' && *c <= 'z')
            *c = (char)(*c - 'a' + 'A');
        else if (!char_is_word(*c))
            *c = '_';
    return node_scalar(lab->arena, keyword, name->pos);
}

static const Node *driven_keywords(Lab *lab, const Node *name, Attribute attribute)
{
    const char *drawer = attribute.name->text;
    const Node *given = attribute.arguments;
    Node *list = node_create(lab->arena, NODE_LIST, attribute.name->pos);
    if (given && choice_index("KeywordEnum MaterialKeywordEnum", drawer) >= 0) {
        Node *choices = split_arguments(lab, given);
        VEC_EACH (choice, choices->entries)
            node_append(lab->arena, list, derived_keyword(lab, name, choice->value->text));
    } else if (given && !text_is_identifier(given->text)) {
        return NULL;
    } else if (choice_index("Toggle MaterialToggle", drawer) >= 0) {
        return given ? given : derived_keyword(lab, name, "ON");
    } else if (choice_index("ToggleOff MaterialToggleOff", drawer) >= 0) {
        node_append(lab->arena, list, given ? given : derived_keyword(lab, name, "OFF"));
    }
    if (list->entries.count == 1) /* it is on for the value 0 */
        node_append(lab->arena, list, node_scalar(lab->arena, "_", list->pos));
    return list->entries.count ? list : NULL;
}

static Node *read_numbers(Lab *lab, size_t least, size_t most)
{
    Node *list = node_create(lab->arena, NODE_LIST, lab->next.pos);
    lab_expect(lab, "(");
    do
        node_append(lab->arena, list, lab_number(lab));
    while (list->entries.count < most &&
           (list->entries.count < least ? lab_expect : lab_accept)(lab, ","));
    lab_expect(lab, ")");
    return list;
}

/* Unity's gray is sRGB. It also stands in where a texture has no default. */
static const Node *texture_default(Node *name)
{
    if (!*name->text || choice_index("gray grey", name->text) >= 0)
        name->text = "srgbGray";
    else if (choice_index("linearGray linearGrey", name->text) >= 0)
        name->text = "linearGray";
    return name;
}

static const Node *read_default(Lab *lab, Shape shape)
{
    if (shape == SHAPE_TEXTURE) {
        Node *name = lab_scalar(lab, LEX_STRING, "a texture's name, such as \"white\"");
        if (lab_sees(lab, "{")) /* it once held fixed-function options */
            lab_skip_block(lab);
        return texture_default(name);
    }
    if (shape == SHAPE_NUMBER)
        return lab_sees(lab, "(") ? read_numbers(lab, 1, 4)->entries.items[0].value
                                  : lab_number(lab);
    Node *vector = read_numbers(lab, 2, 4);
    while (vector->entries.count < 4)
        node_append(lab->arena, vector,
                    node_scalar(lab->arena, vector->entries.count == 3 ? "1" : "0", vector->pos));
    return vector;
}

static bool has_attribute(const Attributes *attributes, const char *name)
{
    VEC_EACH (attribute, *attributes)
        if (text_equal_fold(attribute->name->text, name))
            return true;
    return false;
}

/* A number, or the first three of a list. Above 1 Unity leaves the sRGB curve for a plain power. */
static const Node *decode_srgb(Arena *arena, const Node *node)
{
    Node *linear = node_copy(arena, node);
    for (size_t i = 0; i < linear->entries.count && i < 3; i++)
        linear->entries.items[i].value = decode_srgb(arena, node->entries.items[i].value);
    double x;
    if (node->kind == NODE_SCALAR && parse_number(node->text, &x))
        linear->text = text_format(arena, "%.7g",
                                   x <= 0.04045 ? x / 12.92
                                   : x < 1      ? pow((x + 0.055) / 1.055, 2.4)
                                                : pow(x, 2.2));
    return linear;
}

/* Colours are written in sRGB, unless they are [HDR], and so is whatever is marked [Gamma]. */
static void make_linear(Arena *arena, Node *property, const Attributes *attributes)
{
    Str type = str_from(node_get(property, "type")->text);
    if (has_attribute(attributes, "Gamma")
            ? !str_in(type, "color vec4 float")
            : !str_is(type, "color") || has_attribute(attributes, "HDR"))
        return;
    node_set(arena, property, "default", decode_srgb(arena, node_get(property, "default")));
    if (node_get(property, "range"))
        node_set(arena, property, "range", decode_srgb(arena, node_get(property, "range")));
}

static int read_type(Lab *lab)
{
    for (size_t i = 0; i < COUNT_OF(TYPES); i++)
        if (lab_accept(lab, TYPES[i].word))
            return (int)i;
    lab_unexpected(lab, "a property type such as Float, Range, Color, Vector or 2D");
    return 0;
}

static Node *read_definition(Lab *lab, const Node *name, const Attributes *attributes)
{
    Arena *arena = lab->arena;
    Node *property = node_create(arena, NODE_MAP, name->pos);
    lab_expect(lab, "(");
    const Node *label = lab_scalar(lab, LEX_STRING, "the property's label in quotes");
    lab_expect(lab, ",");
    Pos type_pos = lab->next.pos;
    int type = read_type(lab);
    node_set(arena, property, "type", node_scalar(arena, TYPES[type].type, type_pos));
    if (text_equal(TYPES[type].word, "Range"))
        node_set(arena, property, "range", read_numbers(lab, 2, 2));
    lab_expect(lab, ")");
    lab_expect(lab, "=");
    node_set(arena, property, "default", read_default(lab, TYPES[type].shape));
    make_linear(arena, property, attributes);
    node_set(arena, property, "label", *label->text ? label : NULL);
    VEC_EACH (attribute, *attributes) {
        const Node *keywords = driven_keywords(lab, name, *attribute);
        if (keywords && TYPES[type].shape == SHAPE_NUMBER)
            node_set(arena, property, "keyword", keywords);
    }
    VEC_EACH (attribute, *attributes)
        add_hint(lab, property, *attribute);
    return property;
}

static void read_property(Lab *lab, Node *properties)
{
    enum { MOST_ATTRIBUTES = 32 };
    Attributes attributes = {0};
    while (lab->next.kind == LEX_BRACKET) {
        if (attributes.count == MOST_ATTRIBUTES)
            lab_fail(lab, lab->next.pos, ID_LIMIT, "more than the limit of %d attributes",
                     MOST_ATTRIBUTES);
        Attribute attribute = split_attribute(lab, lab_take(lab).text);
        if (*attribute.name->text)
            VEC_PUSH(lab->arena, attributes, attribute);
    }
    const Node *name = lab_scalar(lab, LEX_WORD, "a property's name");
    Node *property = read_definition(lab, name, &attributes);
    lab_accept(lab, ",");
    if (node_get(properties, name->text))
        lab_remark(lab, DIAG_WARNING, name->pos, ID_REPEATED_KEY,
                   "property '%s' is defined again; the first definition holds", name->text);
    else if (properties->entries.count == PROPERTY_LIMIT)
        lab_fail(lab, name->pos, ID_LIMIT, "more than the limit of %d properties", PROPERTY_LIMIT);
    else
        node_set(lab->arena, properties, name->text, property);
}

void lab_read_properties(Lab *lab, Node *properties)
{
    Pos open = lab->next.pos;
    lab_expect(lab, "{");
    while (lab_inside(lab, open))
        read_property(lab, properties);
}
