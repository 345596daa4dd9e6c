#include "schema/state.h"

static const char STATE_KEYS[] = "cull depth_test depth_write ztest zwrite blend blend_op "
                                 "color_mask offset alpha_to_coverage stencil";
static const char STENCIL_KEYS[] = "ref read_mask write_mask compare pass fail depth_fail";

typedef struct {
    Reader *reader;
    const Properties *properties;
    State state;
} StateReader;

/* `SrcAlpha` and `src_alpha` are one word. */
static const char *without_underscores(Arena *arena, const char *text)
{
    Names parts = names_split(arena, text, "_");
    return names_join(arena, &parts, "");
}

static double read_word(Reader *reader, StateField field, const Node *node)
{
    const StateFieldInfo *info = &STATE_FIELDS[field];
    bool on;
    if ((parse_bool(node->text, &on) && !on) || text_equal_fold(node->text, "none")) {
        int always = choice_index(info->words, "always");
        if (field == STATE_CULL || always >= 0)
            return field == STATE_CULL ? 0 : always;
    }
    int index = choice_index(without_underscores(reader->arena, info->words),
                             without_underscores(reader->arena, node->text));
    return index >= 0 ? index : read_choice(reader, node, info->name, info->words, 0);
}

static double read_channels(Reader *reader, const Node *node)
{
    static const char CHANNELS[] = "abgr";
    int mask = 0;
    if (choice_index("0 none off false", node->text) >= 0)
        return 0;
    for (const char *c = read_text(reader, node, ""); *c; c++) {
        const char *channel = strchr(CHANNELS, char_lower(*c));
        if (!channel)
            return reader_error(reader, node, ID_UNKNOWN_VALUE,
                                "a colour mask is made of the letters 'rgba', or is 'none'");
        mask |= 1 << (channel - CHANNELS);
    }
    return mask;
}

static void read_field(StateReader *in, StateField field, const Node *node)
{
    if (!node)
        return;
    Reader *reader = in->reader;
    /* YAML reads an unquoted [_Name] as a list of one. */
    if (node->kind == NODE_LIST && node->entries.count == 1)
        node = node->entries.items[0].value;
    Str name = str_from(node->text);
    bool bracketed = name.len > 2 && name.ptr[0] == '[' && name.ptr[name.len - 1] == ']';
    const char *wanted = bracketed
                             ? str_dup(reader->arena, str_trim((Str){name.ptr + 1, name.len - 2}))
                             : node->text;
    const Property *property = properties_find(in->properties, wanted);
    StateValue *value = &in->state.fields[field];
    value->set = true;
    if (property && property->type->rows == 1 && !property->count)
        value->property = property->name;
    else if (property || bracketed || wanted[0] == '_')
        reader_error(reader, node, ID_UNKNOWN_PROPERTY, "there is no float or int property '%s'",
                     wanted);
    else if (STATE_FIELDS[field].type == STATE_WORD)
        value->number = read_word(reader, field, node);
    else if (STATE_FIELDS[field].type == STATE_BOOL)
        value->number = read_bool(reader, node, false);
    else if (STATE_FIELDS[field].type == STATE_BYTE)
        value->number = (double)read_integer(reader, node, 0, 255, 0);
    else if (STATE_FIELDS[field].type == STATE_NUMBER)
        value->number = read_number(reader, node, 0);
    else
        value->number = read_channels(reader, node);
}

/* Fills `count` fields from `least` values, which then repeat, or from `count` values. */
static void read_fields(StateReader *in, StateField first, size_t least, size_t count,
                        const Node *node, const char *example)
{
    Nodes values = node && node->kind == NODE_SCALAR ? read_words(in->reader, node)
                                                     : read_list(in->reader, node);
    if (values.count && (values.count == least || values.count == count)) {
        for (size_t i = 0; i < values.count; i++)
            read_field(in, first + i, values.items[i]);
        for (size_t i = values.count; i < count; i++)
            in->state.fields[first + i] = in->state.fields[first + i - values.count];
    } else if (node) {
        reader_error(in->reader, node, ID_WRONG_TYPE, "expected a value like %s", example);
    }
}

static const Node *either(Reader *reader, const Node *map, const char *key, const char *unity_key)
{
    if (node_get(map, key) && node_get(map, unity_key))
        reader_error(reader, node_get(map, unity_key), ID_REPEATED_KEY,
                     "'%s' and '%s' are one key; give one of them", unity_key, key);
    return node_get(map, node_get(map, key) ? key : unity_key);
}

State state_read(Reader *reader, const Node *node, const Properties *properties)
{
    StateReader in = {.reader = reader, .properties = properties};
    if (!read_mapping(reader, node, "the state", STATE_KEYS))
        return in.state;
    read_field(&in, STATE_CULL, node_get(node, "cull"));
    read_field(&in, STATE_DEPTH_TEST, either(reader, node, "depth_test", "ztest"));
    read_field(&in, STATE_DEPTH_WRITE, either(reader, node, "depth_write", "zwrite"));
    read_field(&in, STATE_COLOR_MASK, node_get(node, "color_mask"));
    read_field(&in, STATE_ALPHA_TO_COVERAGE, node_get(node, "alpha_to_coverage"));
    const Node *blend = node_get(node, "blend"), *stencil = node_get(node, "stencil");
    bool on;
    if (blend && parse_bool(blend->text, &on) && !on)
        state_set_blend(&in.state, BLEND_ONE, BLEND_ZERO);
    else
        read_fields(&in, STATE_BLEND_SRC, 2, 4, blend, "[src_alpha, one_minus_src_alpha], or off");
    read_fields(&in, STATE_BLEND_OP, 1, 2, node_get(node, "blend_op"), "add, or [add, max]");
    read_fields(&in, STATE_OFFSET_FACTOR, 2, 2, node_get(node, "offset"), "[-1, -1]");
    if (read_mapping(reader, stencil, "the stencil state", STENCIL_KEYS))
        for (StateField field = STATE_STENCIL_REF; field < STATE_FIELD_COUNT; field++)
            read_field(&in, field,
                       node_get(stencil, STATE_FIELDS[field].name + strlen("stencil_")));
    return in.state;
}
