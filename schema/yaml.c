#include "schema/yaml.h"

#include <yaml.h>

typedef struct {
    const Node *node;
    size_t size, height; /* what using it adds to the node count and the depth */
} Anchor;

typedef struct {
    Arena *arena;
    Diags *diags;
    const Source *source;
    yaml_parser_t parser;
    yaml_event_t event;
    Map anchors;
    size_t nodes, deepest;
    size_t cursor_character, cursor_byte;
} Yaml;

/* libyaml counts characters; positions count bytes. */
static Pos pos_of(Yaml *yaml, yaml_mark_t mark)
{
    Str text = yaml->source->text;
    if (mark.index < yaml->cursor_character)
        yaml->cursor_character = yaml->cursor_byte = 0;
    for (; yaml->cursor_character < mark.index && yaml->cursor_byte < text.len;
         yaml->cursor_character++)
        do
            yaml->cursor_byte++;
        while (yaml->cursor_byte < text.len && (text.ptr[yaml->cursor_byte] & 0xC0) == 0x80);
    return (Pos){yaml->source, (uint32_t)yaml->cursor_byte};
}

/* Characters that arrive by pasting or from an input method, and that pass for YAML's own. */
static bool report_look_alike(Yaml *yaml, size_t problem_line)
{
    static const char *const LOOK_ALIKES[][2] = {
        {":\xC2\xA0", "a no-break space follows this ':'; type a plain space"},
        {"\xEF\xBC\x9A", "this is a full-width colon; type ': '"},
        {"```", "this is a Markdown fence; delete the line"},
    };
    Str rest = yaml->source->text;
    for (size_t number = 0; rest.len && number <= problem_line; number++) {
        Str line = str_cut(&rest, '\n');
        line = str_cut(&line, '#');
        for (size_t i = 0; number + 1 >= problem_line && i < COUNT_OF(LOOK_ALIKES); i++) {
            size_t at = str_find(line, str_from(LOOK_ALIKES[i][0]));
            if (at != SIZE_MAX)
                return !diag_error(
                    yaml->diags,
                    (Pos){yaml->source, (uint32_t)(line.ptr + at - yaml->source->text.ptr)},
                    ID_YAML, "%s", LOOK_ALIKES[i][1]);
        }
    }
    return false;
}

static bool next_event(Yaml *yaml)
{
    yaml_event_delete(&yaml->event);
    if (yaml_parser_parse(&yaml->parser, &yaml->event))
        return true;
    const yaml_parser_t *parser = &yaml->parser;
    if (parser->error == YAML_READER_ERROR)
        return diag_error(yaml->diags, (Pos){yaml->source, (uint32_t)parser->problem_offset},
                          ID_ENCODING, "%s; save the file as UTF-8 text", parser->problem);
    if (report_look_alike(yaml, parser->problem_mark.line))
        return false;
    Pos pos = pos_of(yaml, parser->problem_mark);
    const char *hint = "";
    if (pos.offset < yaml->source->text.len && yaml->source->text.ptr[pos.offset] == '\t')
        hint = "; YAML is indented with spaces, not tabs";
    else if (parser->context)
        hint = text_format(yaml->arena, " (%s that starts on line %zu)", parser->context,
                           parser->context_mark.line + 1);
    return diag_error(yaml->diags, pos, ID_YAML, "%s%s",
                      parser->problem ? parser->problem : "bad YAML", hint);
}

static const Node *read_node(Yaml *yaml, size_t depth);

static const Node *read_scalar(Yaml *yaml, Pos pos)
{
    Str text = {(const char *)yaml->event.data.scalar.value, yaml->event.data.scalar.length};
    yaml_scalar_style_t style = yaml->event.data.scalar.style;
    if (style == YAML_PLAIN_SCALAR_STYLE && (!text.len || str_in(text, "~ null Null NULL")))
        return node_create(yaml->arena, NODE_NULL, pos);
    if (memchr(text.ptr, 0, text.len)) {
        diag_error(yaml->diags, pos, ID_YAML, "text cannot hold a NUL character");
        return NULL;
    }
    Node *node = node_scalar(yaml->arena, str_dup(yaml->arena, text), pos);
    node->block = style == YAML_LITERAL_SCALAR_STYLE || style == YAML_FOLDED_SCALAR_STYLE;
    return node;
}

static const Node *read_list(Yaml *yaml, Pos pos, size_t depth)
{
    Node *list = node_create(yaml->arena, NODE_LIST, pos);
    while (next_event(yaml)) {
        if (yaml->event.type == YAML_SEQUENCE_END_EVENT)
            return list;
        const Node *item = read_node(yaml, depth + 1);
        if (!item)
            break;
        node_append(yaml->arena, list, item);
    }
    return NULL;
}

/* `<<: *other` adds the keys that the mapping does not give itself. */
static bool merge_into(Yaml *yaml, Node *map, Map *keys, const Node *from)
{
    if (from->kind != NODE_MAP && from->kind != NODE_LIST)
        return diag_error(yaml->diags, from->pos, ID_YAML,
                          "'<<' takes a mapping or a list of them");
    VEC_EACH (entry, from->entries) {
        if (!entry->key && !merge_into(yaml, map, keys, entry->value))
            return false;
        if (entry->key && map_add(keys, str_from(entry->key->text)))
            VEC_PUSH(yaml->arena, map->entries, *entry);
    }
    return true;
}

static bool check_key(Yaml *yaml, Map *keys, const Node *key)
{
    if (key->kind != NODE_SCALAR)
        return diag_error(yaml->diags, key->pos, ID_YAML, "a key must be a plain name");
    const Node *earlier = map_get(keys, str_from(key->text));
    map_put(keys, str_from(key->text), key);
    return !earlier ||
           diag_error(yaml->diags, key->pos, ID_REPEATED_KEY, "'%s' is already given on line %u",
                      key->text, source_line(earlier->pos).line);
}

static const Node *read_map(Yaml *yaml, Pos pos, size_t depth)
{
    Node *map = node_create(yaml->arena, NODE_MAP, pos);
    Map keys = {.arena = yaml->arena};
    const Node *merged = NULL;
    while (next_event(yaml)) {
        if (yaml->event.type == YAML_MAPPING_END_EVENT)
            return !merged || merge_into(yaml, map, &keys, merged) ? map : NULL;
        const Node *key = read_node(yaml, depth + 1);
        if (!key || !check_key(yaml, &keys, key) || !next_event(yaml))
            break;
        const Node *value = read_node(yaml, depth + 1);
        if (!value)
            break;
        if (text_equal(key->text, "<<"))
            merged = value;
        else
            VEC_PUSH(yaml->arena, map->entries, (NodeEntry){key, value});
    }
    return NULL;
}

static bool count_nodes(Yaml *yaml, Pos pos, size_t added, size_t depth)
{
    yaml->nodes += added;
    yaml->deepest = depth > yaml->deepest ? depth : yaml->deepest;
    if (depth > YAML_MAX_DEPTH)
        return diag_error(yaml->diags, pos, ID_LIMIT, "nested deeper than the limit of %d levels",
                          YAML_MAX_DEPTH);
    return yaml->nodes <= YAML_MAX_NODES ||
           diag_error(yaml->diags, pos, ID_LIMIT,
                      "with its aliases expanded, the file passes the limit of %d values",
                      YAML_MAX_NODES);
}

static const Node *read_alias(Yaml *yaml, Pos pos, size_t depth)
{
    const char *name = (const char *)yaml->event.data.alias.anchor;
    const Anchor *anchor = map_get(&yaml->anchors, str_from(name));
    if (!anchor) {
        diag_error(yaml->diags, pos, ID_YAML,
                   "no anchor '&%s' ends before this alias; quote text that starts with '*'", name);
        return NULL;
    }
    return count_nodes(yaml, pos, anchor->size, depth + anchor->height) ? anchor->node : NULL;
}

static const Node *read_node(Yaml *yaml, size_t depth)
{
    const yaml_event_t *event = &yaml->event;
    Pos pos = pos_of(yaml, event->start_mark);
    if (event->type == YAML_ALIAS_EVENT)
        return read_alias(yaml, pos, depth);
    bool scalar = event->type == YAML_SCALAR_EVENT, list = event->type == YAML_SEQUENCE_START_EVENT;
    /* The three kinds of event start with the same two members. */
    const char *label = (const char *)event->data.scalar.anchor,
               *tag = (const char *)event->data.scalar.tag;
    if (tag && tag[0] == '!') {
        diag_error(yaml->diags, pos, ID_YAML,
                   "YAML reads '%s' as a tag; quote the text, or write 'not'", tag);
        return NULL;
    }
    label = label ? str_dup(yaml->arena, str_from(label)) : NULL;
    size_t nodes_before = yaml->nodes, deepest_before = yaml->deepest;
    yaml->deepest = 0;
    if (!count_nodes(yaml, pos, 1 + (scalar ? event->data.scalar.length / 64 : 0), depth))
        return NULL;
    const Node *node =
        scalar ? read_scalar(yaml, pos) : (list ? read_list : read_map)(yaml, pos, depth);
    if (label) {
        Anchor anchor = {node, yaml->nodes - nodes_before, yaml->deepest - depth};
        map_put(&yaml->anchors, str_from(label), arena_copy(yaml->arena, &anchor, sizeof anchor));
    }
    yaml->deepest = deepest_before > yaml->deepest ? deepest_before : yaml->deepest;
    return node;
}

static const Node *read_stream(Yaml *yaml)
{
    const Node *document = NULL;
    while (next_event(yaml)) {
        if (yaml->event.type == YAML_STREAM_END_EVENT)
            return document ? document : node_create(yaml->arena, NODE_MAP, (Pos){yaml->source, 0});
        if (yaml->event.type != YAML_DOCUMENT_START_EVENT)
            continue;
        const Node *node = next_event(yaml) ? read_node(yaml, 0) : NULL;
        if (!node)
            break;
        if (node->kind != NODE_NULL && document) {
            diag_error(yaml->diags, node->pos, ID_YAML,
                       "a file holds one document, and this is a second");
            break;
        }
        document = node->kind == NODE_NULL ? document : node;
    }
    return NULL;
}

const Node *yaml_read(Arena *arena, Diags *diags, const Source *source, Pos wanted_at)
{
    if (source->error) {
        diag_error(diags, wanted_at, ID_READ, "cannot read '%s': %s", source->path, source->error);
        return NULL;
    }
    Yaml yaml = {.arena = arena, .diags = diags, .source = source, .anchors = {.arena = arena}};
    yaml_parser_initialize(&yaml.parser);
    yaml_parser_set_input_string(&yaml.parser, (const unsigned char *)source->text.ptr,
                                 source->text.len);
    const Node *document = read_stream(&yaml);
    yaml_event_delete(&yaml.event);
    yaml_parser_delete(&yaml.parser);
    return document;
}
