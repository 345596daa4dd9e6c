#include "schema/unity/yaml_write.h"

#include <yaml.h>

enum { LINE_WIDTH = 120, INDENT = 2, TAB_WIDTH = 4 };

/* libyaml would escape a character of four bytes, and with it quote a whole block of code. So it
 * gets this noncharacter in the place of each. */
static const char STAND_IN[] = "\xEF\xB7\x90";

typedef struct {
    Arena *arena;
    yaml_emitter_t emitter;
    Buf text, stood_for;
} Writer;

/* Gives the character's length, or 0 when the bytes are not UTF-8. */
static size_t decode(const char *text, uint32_t *point)
{
    static const uint32_t LEAST[] = {0, 0, 0x80, 0x800, 0x10000};
    unsigned char lead = (unsigned char)*text;
    size_t len = lead < 0x80 ? 1 : (size_t)(lead >= 0xC0) * 2 + (lead >= 0xE0) + (lead >= 0xF0);
    *point = len > 1 ? lead & (0xFFU >> len) : lead;
    for (size_t i = 1; i < len; i++) {
        if ((text[i] & 0xC0) != 0x80)
            return 0;
        *point = *point << 6 | (text[i] & 0x3F);
    }
    bool surrogate = *point >= 0xD800 && *point <= 0xDFFF;
    return *point < LEAST[len] || *point > 0x10FFFF || surrogate ? 0 : len;
}

static bool is_printable(uint32_t point)
{
    bool control = point < ' ' || (point >= 0x7F && point < 0xA0);
    bool special = point == 0x2028 || point == 0x2029 || point == 0xFDD0 || point == 0xFEFF ||
                   point == 0xFFFE || point == 0xFFFF;
    return !control && !special;
}

const char *yaml_printable(Arena *arena, const char *text, bool *recoded)
{
    Buf out = {.arena = arena};
    for (size_t len, line = 0; *text; text += len ? len : 1) {
        uint32_t point;
        len = decode(text, &point);
        point = len ? point : (unsigned char)*text;
        *recoded |= !len;
        if (point == '\n') {
            while (out.len > line && out.ptr[out.len - 1] == ' ')
                out.len--;
            buf_add_text(&out, "\n");
            line = out.len;
        } else if (!is_printable(point)) {
            buf_add(&out, "    ", point == '\t' ? TAB_WIDTH - (out.len - line) % TAB_WIDTH : 1);
        } else if (len) {
            buf_add(&out, text, len);
        } else {
            buf_format(&out, "%c%c", (int)(0xC0 | point >> 6), (int)(0x80 | (point & 0x3F)));
        }
    }
    return buf_str(&out).ptr;
}

static int collect(void *text, unsigned char *bytes, size_t size)
{
    buf_add(text, bytes, size);
    return 1;
}

/* `- alphatest: _Cutoff` reads best on a line of its own, without braces. */
static bool is_listed_pair(const NodeEntry *entry)
{
    return !entry->key && entry->value->kind == NODE_MAP && entry->value->entries.count == 1;
}

/* About how wide the node is on one line. */
static size_t flow_width(const Node *node)
{
    if (!node)
        return 0;
    size_t width = strchr(node->text, '\n') ? LINE_WIDTH : strlen(node->text) + 2;
    VEC_EACH (entry, node->entries)
        width +=
            is_listed_pair(entry) ? LINE_WIDTH : flow_width(entry->key) + flow_width(entry->value);
    return width;
}

static void write_scalar(Writer *writer, const char *text)
{
    Buf held = {.arena = writer->arena};
    for (const char *c = text; *c; c++) {
        bool wide = (unsigned char)*c >= 0xF0;
        buf_add(&held, wide ? STAND_IN : c, wide ? strlen(STAND_IN) : 1);
        if (wide) {
            buf_add(&writer->stood_for, c, 4);
            c += 3;
        }
    }
    yaml_scalar_style_t style = YAML_ANY_SCALAR_STYLE;
    if (strchr(text, '\n'))
        style = YAML_LITERAL_SCALAR_STYLE;
    else if (!*text || str_in(str_from(text), "~ null Null NULL"))
        style = YAML_SINGLE_QUOTED_SCALAR_STYLE;
    yaml_event_t event;
    if (yaml_scalar_event_initialize(&event, NULL, NULL, (const yaml_char_t *)buf_str(&held).ptr,
                                     (int)held.len, 1, 1, style))
        yaml_emitter_emit(&writer->emitter, &event);
}

/* `column` is where the node's entries start as a block, and `used` what its line holds before it.
 */
static void write_node(Writer *writer, const Node *node, size_t column, size_t used)
{
    if (node->kind != NODE_LIST && node->kind != NODE_MAP) {
        write_scalar(writer, node->text);
        return;
    }
    bool flow = used + flow_width(node) <= LINE_WIDTH;
    yaml_event_t event;
    if (node->kind == NODE_LIST)
        yaml_sequence_start_event_initialize(
            &event, NULL, NULL, 1, flow ? YAML_FLOW_SEQUENCE_STYLE : YAML_BLOCK_SEQUENCE_STYLE);
    else
        yaml_mapping_start_event_initialize(
            &event, NULL, NULL, 1, flow ? YAML_FLOW_MAPPING_STYLE : YAML_BLOCK_MAPPING_STYLE);
    yaml_emitter_emit(&writer->emitter, &event);
    VEC_EACH (entry, node->entries) {
        if (entry->key)
            write_scalar(writer, entry->key->text);
        write_node(writer, entry->value, column + INDENT,
                   is_listed_pair(entry) ? LINE_WIDTH : column + flow_width(entry->key));
    }
    if (node->kind == NODE_LIST)
        yaml_sequence_end_event_initialize(&event);
    else
        yaml_mapping_end_event_initialize(&event);
    yaml_emitter_emit(&writer->emitter, &event);
}

static void write_document(Writer *writer, const Node *node, size_t indent)
{
    yaml_emitter_t *emitter = &writer->emitter;
    yaml_event_t event;
    yaml_emitter_initialize(emitter);
    yaml_emitter_set_output(emitter, collect, &writer->text);
    yaml_emitter_set_unicode(emitter, 1);
    yaml_emitter_set_width(emitter, -1);
    yaml_stream_start_event_initialize(&event, YAML_UTF8_ENCODING);
    yaml_emitter_emit(emitter, &event);
    yaml_document_start_event_initialize(&event, NULL, NULL, NULL, 1);
    yaml_emitter_emit(emitter, &event);
    write_node(writer, node, indent, LINE_WIDTH);
    yaml_document_end_event_initialize(&event, 1);
    yaml_emitter_emit(emitter, &event);
    yaml_emitter_flush(emitter);
    yaml_emitter_delete(emitter);
}

void yaml_write_entry(Buf *out, size_t indent, const Node *key, const Node *value)
{
    Arena *arena = arena_create();
    Writer writer = {.arena = arena, .text = {.arena = arena}, .stood_for = {.arena = arena}};
    Node *holder = node_create(arena, key ? NODE_MAP : NODE_LIST, value->pos);
    VEC_PUSH(arena, holder->entries, (NodeEntry){key, value});
    write_document(&writer, holder, indent);
    const char *original = writer.stood_for.ptr;
    for (Str rest = buf_str(&writer.text); rest.len;) {
        Str line = str_cut(&rest, '\n');
        buf_format(out, "%*s", line.len ? (int)indent : 0, "");
        for (size_t at; (at = str_find(line, str_from(STAND_IN))) != SIZE_MAX; original += 4) {
            buf_format(out, "%.*s%.4s", (int)at, line.ptr, original);
            line = (Str){line.ptr + at + strlen(STAND_IN), line.len - at - strlen(STAND_IN)};
        }
        buf_format(out, "%.*s\n", STR_ARG(line));
    }
    arena_destroy(arena);
}
