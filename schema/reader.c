#include "schema/reader.h"

#include "base/path.h"

#include <math.h>
#include <stdlib.h>

bool reader_error(Reader *reader, const Node *node, DiagId id, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    const char *message = text_vformat(reader->arena, format, args);
    va_end(args);
    return diag_fail(reader->diags, node->pos.source ? EXIT_BAD_INPUT : EXIT_BAD_USAGE, node->pos,
                     id, "%s", message);
}

static bool wrong_type(Reader *reader, const Node *node, const char *wanted)
{
    static const char *const KINDS[] = {"nothing", "", "a list", "a mapping"};
    const char *found = node->kind == NODE_SCALAR
                            ? text_format(reader->arena, "'%.60s'", node->text)
                            : KINDS[node->kind];
    return reader_error(reader, node, ID_WRONG_TYPE, "expected %s, found %s", wanted, found);
}

bool read_mapping(Reader *reader, const Node *node, const char *what, const char *keys)
{
    if (!node)
        return false;
    if (node->kind != NODE_MAP)
        return wrong_type(reader, node,
                          text_format(reader->arena, "%s, as 'key: value' pairs", what));
    VEC_EACH (entry, node->entries) {
        if (keys && !str_in(str_from(entry->key->text), keys)) {
            Names known = names_split(reader->arena, keys, " ");
            reader_error(reader, entry->key, ID_UNKNOWN_KEY, "%s has no key '%s'%s", what,
                         entry->key->text, names_suggest(reader->arena, &known, entry->key->text));
        }
    }
    return true;
}

Nodes read_list(Reader *reader, const Node *node)
{
    Nodes items = {0};
    if (node && node->kind == NODE_LIST) {
        VEC_EACH (entry, node->entries)
            VEC_PUSH(reader->arena, items, entry->value);
    } else if (node && node->kind != NODE_NULL) {
        VEC_PUSH(reader->arena, items, node);
    }
    return items;
}

const char *read_text(Reader *reader, const Node *node, const char *fallback)
{
    return node && (node->kind == NODE_SCALAR || wrong_type(reader, node, "text")) ? node->text
                                                                                   : fallback;
}

const char *read_identifier(Reader *reader, const Node *node, const char *fallback)
{
    enum { LONGEST = 200 };
    if (node && (!text_is_identifier(node->text) || strlen(node->text) > LONGEST)) {
        wrong_type(reader, node, "a name of at most 200 letters, digits and '_'");
        return fallback;
    }
    return node ? node->text : fallback;
}

Nodes read_words(Reader *reader, const Node *node)
{
    Nodes words = {0}, items = read_list(reader, node);
    VEC_EACH (item, items) {
        const char *text = read_text(reader, *item, "");
        for (const char *at = text; *(at += strspn(at, " ,\t\n"));) {
            size_t len = strcspn(at, " ,\t\n");
            VEC_PUSH(reader->arena, words,
                     node_scalar(reader->arena, str_dup(reader->arena, (Str){at, len}),
                                 node_pos_at(*item, (size_t)(at - text))));
            at += len;
        }
    }
    return words;
}

Names read_identifiers(Reader *reader, const Node *node)
{
    Names names = {0};
    Nodes words = read_words(reader, node);
    VEC_EACH (word, words)
        if (read_identifier(reader, *word, NULL))
            VEC_PUSH(reader->arena, names, (*word)->text);
    return names;
}

bool parse_number(const char *text, double *value)
{
    char *end;
    *value = strtod(text, &end);
    return end != text && !*end && isfinite(*value);
}

double read_number(Reader *reader, const Node *node, double fallback)
{
    double value;
    if (node && parse_number(node->text, &value))
        return value;
    if (node)
        wrong_type(reader, node, "a number");
    return fallback;
}

int64_t read_integer(Reader *reader, const Node *node, int64_t min, int64_t max, int64_t fallback)
{
    double value;
    if (!node)
        return fallback;
    if (parse_number(node->text, &value) && value == floor(value) && value >= (double)min &&
        value <= (double)max)
        return value >= (double)max ? max : (int64_t)value;
    wrong_type(reader, node,
               text_format(reader->arena, "a whole number from %lld to %lld", (long long)min,
                           (long long)max));
    return fallback;
}

bool parse_bool(const char *text, bool *value)
{
    int index = choice_index("false true off on no yes 0 1", text);
    *value = index % 2 == 1;
    return index >= 0;
}

bool read_bool(Reader *reader, const Node *node, bool fallback)
{
    bool value;
    if (node && parse_bool(node->text, &value))
        return value;
    if (node)
        wrong_type(reader, node, "true or false");
    return fallback;
}

int read_choice(Reader *reader, const Node *node, const char *what, const char *choices,
                int fallback)
{
    const char *word = read_text(reader, node, NULL);
    if (!word)
        return fallback;
    int index = choice_index(choices, word);
    if (index >= 0)
        return index;
    Names known = names_split(reader->arena, choices, " ");
    const char *hint = names_suggest(reader->arena, &known, word);
    reader_error(reader, node, ID_UNKNOWN_VALUE, "unknown %s '%s'%s%s", what, word,
                 *hint ? hint : "; use one of ",
                 *hint ? "" : names_join(reader->arena, &known, ", "));
    return fallback;
}

unsigned read_choice_bits(Reader *reader, const Node *node, const char *what, const char *choices)
{
    unsigned flags = 0;
    Nodes words = read_words(reader, node);
    VEC_EACH (word, words)
        flags |= 1U << read_choice(reader, *word, what, choices, 0);
    return flags;
}

const char *read_path(Reader *reader, const Node *node, const char *fallback)
{
    const char *text = read_text(reader, node, NULL);
    if (!text)
        return fallback;
    if (!node->pos.source)
        return path_join(reader->arena, ".", text);
    char *path = str_dup(reader->arena, str_from(text));
    for (char *slash = path; (slash = strchr(slash, '\\'));)
        *slash = '/';
    return path_join(reader->arena, path_folder(reader->arena, node->pos.source->path), path);
}

bool read_format(Reader *reader, const Node *document)
{
    const Node *node = node_get(document, "format");
    int64_t format = read_integer(reader, node, 1, INT32_MAX, FORMAT_VERSION);
    return format <= FORMAT_VERSION ||
           reader_error(reader, node, ID_FORMAT,
                        "format %s needs a newer matgen; this one reads format %d", node->text,
                        FORMAT_VERSION);
}
