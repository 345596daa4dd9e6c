#include "schema/unity/snippet.h"

enum { TAB_WIDTH = 4, MOST_INDENT = 200 };

/* These ask for a level of hardware or steer a compiler. They stay in the code. */
static const char LEFT_IN_CODE[] =
    "target require once warning message def pack_matrix glsl glsl_no_auto_normalization debug "
    "fragmentoption profileoption enable_d3d11_debug_symbols hlslcc_bytecode_disassembly "
    "disable_fastmath editor_sync_compilation enable_cbuffer prefer_hlslcc skip_optimizations "
    "use_dxc never_use_dxc disable_d3d11_optimizations region endregion";

static Str skip_spaces(Str text)
{
    while (text.len && (text.ptr[0] == ' ' || text.ptr[0] == '\t'))
        text = str_after(text, 1);
    return text;
}

/* The name of the pragma that `text` starts with; empty when it starts with none. */
static Str pragma_name(Str text)
{
    Str name = {text.ptr, 0};
    if (text.ptr[0] != '#')
        return name;
    text = skip_spaces(str_after(text, 1));
    if (!str_starts_with(text, "pragma"))
        return name;
    text = skip_spaces(str_after(text, strlen("pragma")));
    name.ptr = text.ptr;
    while (name.len < text.len && char_is_word(text.ptr[name.len]))
        name.len++;
    return name;
}

static size_t step(Str text)
{
    size_t len = comment_length(text) + string_length(text);
    return len ? len : 1;
}

bool has_surface_pragma(Str text)
{
    for (; text.len; text = str_after(text, step(text)))
        if (str_is(pragma_name(text), "surface"))
            return true;
    return false;
}

/* Takes the pragma's words off `text`, and leaves the end of the line with its comment. */
static Nodes read_words_of_line(Lab *lab, Str *text)
{
    Nodes words = {0};
    while (text->len && !char_ends_line(text->ptr[0]) && !str_starts_with(*text, "//")) {
        size_t len = comment_length(*text);
        if (len && !skip_spaces(str_after(*text, len)).len)
            break;
        if (len && char_ends_line(skip_spaces(str_after(*text, len)).ptr[0]))
            break;
        if (str_starts_with(*text, "\\\n") || str_starts_with(*text, "\\\r"))
            len = 2 + str_starts_with(*text, "\\\r\n");
        if (!len && !strchr(" \t,;", text->ptr[0]) && (unsigned char)text->ptr[0] < 0x80) {
            for (len = 1; text->ptr[0] != ':' && len < text->len &&
                          (char_is_word(text->ptr[len]) || strchr(".-", text->ptr[len]));)
                len++;
            Node *word = lab_node(lab, (Str){text->ptr, len});
            if (++lab->words > LAB_MAX_WORDS) {
                lab_fail(lab, word->pos, ID_LIMIT, "more than the limit of %d words of ShaderLab",
                         LAB_MAX_WORDS);
                break;
            }
            VEC_PUSH(lab->arena, words, word);
        }
        *text = str_after(*text, len ? len : 1);
    }
    return words;
}

/* Removes the last line of `kept` when it is blank, and with it the line end that follows. */
static void drop_blank_line(Buf *kept, Str *rest)
{
    size_t len = kept->len;
    while (len && (kept->ptr[len - 1] == ' ' || kept->ptr[len - 1] == '\t'))
        len--;
    if ((len && kept->ptr[len - 1] != '\n') || !rest->len || !char_ends_line(rest->ptr[0]))
        return;
    kept->len = len;
    *rest = str_after(*rest, 1 + str_starts_with(*rest, "\r\n"));
}

/* With "\n" for every kind of line end, and no NUL. */
static void keep(Buf *kept, Str *rest, size_t len)
{
    for (size_t i = 0; i < len; i++) {
        char c = rest->ptr[i];
        if (c != '\r' || rest->ptr[i + 1] != '\n')
            buf_add(kept, c == '\r' ? "\n" : c ? &c : " ", 1);
    }
    *rest = str_after(*rest, len);
}

static size_t indent_of(Str line)
{
    size_t columns = 0;
    for (size_t i = 0; i < line.len && (line.ptr[i] == ' ' || line.ptr[i] == '\t'); i++)
        columns += line.ptr[i] == '\t' ? TAB_WIDTH - columns % TAB_WIDTH : 1;
    return columns < MOST_INDENT ? columns : MOST_INDENT;
}

/* Without the shared indentation, blanks at line ends, and runs of empty lines. */
static const char *tidy(Arena *arena, Str code)
{
    size_t least = MOST_INDENT;
    for (Str rest = code; rest.len;) {
        Str line = str_cut(&rest, '\n'), words = str_trim(line);
        if (words.len && indent_of(line) < least && (indent_of(line) || !strchr("#/", *words.ptr)))
            least = indent_of(line);
    }
    Buf out = {.arena = arena};
    bool gap = false;
    for (Str rest = code; rest.len;) {
        Str line = str_cut(&rest, '\n'), words = str_trim(line);
        size_t indent = indent_of(line) > least ? indent_of(line) - least : 0;
        if (words.len)
            buf_format(&out, "%s%*s%.*s\n", gap && out.len ? "\n" : "", (int)indent, "",
                       STR_ARG(words));
        gap = !words.len;
    }
    return out.len ? out.ptr : NULL;
}

const Snippet *snippet_read(Lab *lab, Lexeme block)
{
    Snippet *snippet = NEW(lab->arena, Snippet);
    *snippet = (Snippet){.pos = block.pos, .dialect = block.dialect};
    Arena *scratch = arena_create();
    Buf kept = {.arena = scratch};
    const char *first = NULL;
    for (Str rest = block.text; rest.len && !lab->failed;) {
        Str name = pragma_name(rest);
        if (!name.len || str_in(name, LEFT_IN_CODE)) {
            first = first || (unsigned char)rest.ptr[0] <= ' ' ? first : rest.ptr;
            keep(&kept, &rest, step(rest));
            continue;
        }
        rest = str_after(rest, (size_t)(name.ptr - rest.ptr));
        Nodes words = read_words_of_line(lab, &rest);
        if (words.count)
            VEC_PUSH(lab->arena, snippet->pragmas, words);
        drop_blank_line(&kept, &rest);
    }
    const char *code = first ? tidy(scratch, buf_str(&kept)) : NULL;
    if (code)
        snippet->code =
            node_scalar(lab->arena, str_dup(lab->arena, str_from(code)), lab_pos(lab, first));
    arena_destroy(scratch);
    return snippet;
}
