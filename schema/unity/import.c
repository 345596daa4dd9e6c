#include "schema/unity/import.h"

#include "schema/unity/lexer.h"
#include "schema/unity/yaml_write.h"

/* What a reader looks for first comes first, and the code last. */
static const char KEY_ORDER[] = "name lighting surface keywords skip exclude properties state tags "
                                "lod fallback editor strict common code passes layers lods";

/* A key of the material, or one property, pass, layer or level. A heading has no value. */
typedef struct {
    NodeEntry entry;
    size_t indent;
    size_t end; /* where its last value starts in the .shader */
    Nodes comments;
} Section;

typedef struct {
    Arena *arena;
    IncludeMover mover;
    Pos recoded; /* the first text that was not UTF-8 */
    VEC(Section) sections;
    Nodes last_comments;
} Importer;

static const char *printable(Importer *in, const char *text, Pos pos)
{
    bool recoded = false;
    text = yaml_printable(in->arena, text, &recoded);
    if (recoded && !in->recoded.source)
        in->recoded = pos;
    return text;
}

/* The file that the line includes; empty when it is no such line. */
static Str included_name(Str line)
{
    Str rest = str_trim(line), none = {line.ptr, 0};
    if (!str_starts_with(rest, "#"))
        return none;
    rest = str_trim(str_after(rest, 1));
    if (!str_starts_with(rest, "include"))
        return none;
    size_t open = 0;
    while (open < rest.len && (char_is_word(rest.ptr[open]) || strchr(" \t", rest.ptr[open])))
        open++;
    if (open == rest.len || !strchr("\"<", rest.ptr[open]))
        return none;
    char close = rest.ptr[open] == '<' ? '>' : '"';
    rest = str_after(rest, open + 1);
    return str_cut(&rest, close);
}

static const char *move_includes(Importer *in, const char *code)
{
    Buf out = {.arena = in->arena};
    for (Str rest = str_from(code); rest.len;) {
        Str line = str_cut(&rest, '\n'), name = included_name(line);
        size_t before = (size_t)(name.ptr - line.ptr);
        const char *moved =
            name.len ? in->mover.respell(in->mover.context, str_dup(in->arena, name)) : "";
        buf_format(&out, "%.*s%s%.*s\n", (int)before, line.ptr, moved,
                   STR_ARG(str_after(line, before + name.len)));
    }
    return buf_str(&out).ptr;
}

/* Only code has more than one line. */
static const Node *prepare(Importer *in, const Node *node)
{
    if (!node)
        return NULL;
    Node *copy = node_copy(in->arena, node);
    bool code = strchr(node->text, '\n');
    copy->text = printable(in, code ? move_includes(in, node->text) : node->text, node->pos);
    VEC_EACH (entry, copy->entries)
        *entry = (NodeEntry){prepare(in, entry->key), prepare(in, entry->value)};
    return copy;
}

static size_t last_offset(const Node *node)
{
    size_t last = node->pos.offset;
    VEC_EACH (entry, node->entries) {
        size_t offset = last_offset(entry->value);
        last = offset > last ? offset : last;
    }
    return last;
}

static void add_section(Importer *in, NodeEntry entry, size_t indent)
{
    VEC_PUSH(in->arena, in->sections,
             (Section){entry, indent, entry.value ? last_offset(entry.value) : 0, {0}});
}

static void list_sections(Importer *in, const Node *document)
{
    Names keys = names_split(in->arena, KEY_ORDER, " ");
    VEC_EACH (entry, document->entries)
        names_add(in->arena, &keys, entry->key->text);
    VEC_EACH (key, keys) {
        const Node *value = node_get(document, *key);
        if (!value)
            continue;
        bool split = str_in(str_from(*key), "properties passes layers lods");
        add_section(in, (NodeEntry){node_scalar(in->arena, *key, value->pos), split ? NULL : value},
                    0);
        if (split)
            VEC_EACH (part, value->entries)
                add_section(in, *part, 2);
    }
}

static size_t start_of_line(Pos pos)
{
    enum { LONGEST = 1000 };
    size_t at = pos.offset;
    while (at && pos.offset - at < LONGEST && !char_ends_line(pos.source->text.ptr[at - 1]))
        at--;
    return at;
}

/* A comment is about what starts on its own line, or else about what comes next. */
static Nodes *place_for(Importer *in, const Node *comment)
{
    size_t line = start_of_line(comment->pos);
    Section *best = NULL;
    VEC_EACH (section, in->sections)
        if (section->entry.value && section->end >= line && (!best || section->end < best->end))
            best = section;
    return best ? &best->comments : &in->last_comments;
}

static void write_comments(Importer *in, Buf *out, size_t indent, const Nodes *comments)
{
    VEC_EACH (comment, *comments) {
        Str rest = str_after(str_from((*comment)->text), 2);
        if ((*comment)->text[1] == '*' && rest.len >= 2 && text_ends_with(rest.ptr, "*/"))
            rest.len -= 2;
        rest = str_trim(rest);
        do {
            Str line = str_trim(str_cut(&rest, '\n'));
            buf_format(out, "%*s#%s%s\n", (int)indent, "", line.len ? " " : "",
                       printable(in, str_dup(in->arena, line), (*comment)->pos));
        } while (rest.len);
    }
}

Str import_text(Reader *reader, const Node *document, const Nodes *comments, IncludeMover mover)
{
    Importer in = {.arena = reader->arena, .mover = mover};
    list_sections(&in, prepare(&in, document));
    VEC_EACH (comment, *comments) {
        Nodes *place = place_for(&in, *comment);
        VEC_PUSH(in.arena, *place, *comment);
    }
    Buf out = {.arena = in.arena};
    VEC_EACH (section, in.sections) {
        write_comments(&in, &out, section->indent, &section->comments);
        if (section->entry.value)
            yaml_write_entry(&out, section->indent, section->entry.key, section->entry.value);
        else
            buf_format(&out, "%s:\n", section->entry.key->text);
    }
    write_comments(&in, &out, 0, &in.last_comments);
    if (in.recoded.source)
        diag_warning(reader->diags, in.recoded, ID_ENCODING,
                     "text from here on is not all UTF-8; those bytes are imported as Latin-1");
    return buf_str(&out);
}
