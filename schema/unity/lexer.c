#include "schema/unity/lexer.h"

#include "schema/unity/yaml_write.h"

static const struct {
    const char *start, *end;
    LexemeKind kind;
    Dialect dialect;
} BLOCKS[] = {
    {"CGPROGRAM", "ENDCG", LEX_PROGRAM, DIALECT_CG},
    {"CGINCLUDE", "ENDCG", LEX_INCLUDE, DIALECT_CG},
    {"HLSLPROGRAM", "ENDHLSL", LEX_PROGRAM, DIALECT_HLSL},
    {"HLSLINCLUDE", "ENDHLSL", LEX_INCLUDE, DIALECT_HLSL},
    {"GLSLPROGRAM", "ENDGLSL", LEX_PROGRAM, DIALECT_GLSL},
    {"GLSLINCLUDE", "ENDGLSL", LEX_INCLUDE, DIALECT_GLSL},
};

static bool same_word(Str text, const char *word)
{
    size_t same = 0;
    while (same < text.len && word[same] && char_lower(text.ptr[same]) == char_lower(word[same]))
        same++;
    return same == text.len && !word[same];
}

size_t comment_length(Str text)
{
    size_t len = 2;
    if (str_starts_with(text, "//")) {
        while (len < text.len && !char_ends_line(text.ptr[len]))
            len++;
        return len;
    }
    if (!str_starts_with(text, "/*"))
        return 0;
    size_t end = str_find(str_after(text, 2), str_from("*/"));
    return end == SIZE_MAX ? text.len : end + 4;
}

size_t string_length(Str text)
{
    if (!text.len || text.ptr[0] != '"')
        return 0;
    size_t len = 1;
    while (len < text.len && text.ptr[len] != '"' && !char_ends_line(text.ptr[len]))
        len++;
    return len + (len < text.len && text.ptr[len] == '"');
}

Pos lab_pos(const Lab *lab, const char *byte)
{
    return (Pos){lab->source, (uint32_t)(byte - lab->source->text.ptr)};
}

static Node *raw_node(Lab *lab, Str text)
{
    char *copy = str_dup(lab->arena, text);
    for (size_t i = 0; i < text.len; i++)
        if (!copy[i])
            copy[i] = ' ';
    return node_scalar(lab->arena, copy, lab_pos(lab, text.ptr));
}

Node *lab_node(Lab *lab, Str text)
{
    Node *node = raw_node(lab, text);
    Names lines = names_split(lab->arena, node->text, "\r\n");
    bool recoded = false;
    node->text = yaml_printable(lab->arena, names_join(lab->arena, &lines, " "), &recoded);
    if (recoded)
        lab_remark(lab, DIAG_WARNING, node->pos, ID_ENCODING,
                   "this text is not UTF-8, so it is read as Latin-1");
    return node;
}

Node *lab_child(Lab *lab, Node *map, const char *key, NodeKind kind, Pos pos)
{
    if (!node_get(map, key))
        node_set(lab->arena, map, key, node_create(lab->arena, kind, pos));
    return (Node *)node_get(map, key);
}

bool lab_fail(Lab *lab, Pos pos, DiagId id, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    if (!lab->failed)
        diag_error(lab->reader->diags, pos, id, "%s", text_vformat(lab->arena, format, args));
    va_end(args);
    lab->failed = true;
    lab->next = (Lexeme){.kind = LEX_END, .text = {lab->source->text.ptr, 0}, .pos = pos};
    return false;
}

void lab_remark(Lab *lab, Severity severity, Pos pos, DiagId id, const char *format, ...)
{
    if (lab->failed || ++lab->remarks > LAB_MAX_REMARKS + 1)
        return;
    va_list args;
    va_start(args, format);
    if (lab->remarks > LAB_MAX_REMARKS)
        diag_warning(lab->reader->diags, pos, ID_LIMIT,
                     "further warnings on this file are not shown");
    else
        diag_add(lab->reader->diags,
                 (Diagnostic){.severity = severity,
                              .pos = pos,
                              .id = id,
                              .message = text_vformat(lab->arena, format, args)});
    va_end(args);
}

bool lab_within_limit(Lab *lab, Pos pos, size_t count, const char *what)
{
    return count <= LAB_MAX_ITEMS ||
           lab_fail(lab, pos, ID_LIMIT, "more than the limit of %d %s", LAB_MAX_ITEMS, what);
}

bool lab_unexpected(Lab *lab, const char *wanted)
{
    enum { SHOWN = 40 };
    Lexeme next = lab->next;
    if (lab->left_open.source) /* everything after it has been read inside out */
        return lab_fail(lab, lab->left_open, ID_SHADERLAB, "this '%c' is not closed on its line",
                        lab->source->text.ptr[lab->left_open.offset]);
    const char *found = "the end of the file";
    if (next.kind == LEX_PROGRAM || next.kind == LEX_INCLUDE)
        found = "a block of code";
    else if (next.kind == LEX_MARK && (next.text.ptr[0] < ' ' || next.text.ptr[0] > '~'))
        found = text_format(lab->arena, "the byte 0x%02X", (unsigned char)next.text.ptr[0]);
    else if (next.kind != LEX_END)
        found = text_format(lab->arena, "'%.*s'",
                            next.text.len < SHOWN ? (int)next.text.len : SHOWN, next.text.ptr);
    return lab_fail(lab, next.pos, ID_SHADERLAB, "expected %s, found %s", wanted, found);
}

static size_t word_length(Str text)
{
    size_t len = 0;
    while (len < text.len && char_is_word(text.ptr[len]))
        len++;
    return len;
}

/* Code pasted from a web page brings no-break spaces, and joined files bring byte-order marks. */
static size_t blank_length(Str text)
{
    if (str_starts_with(text, "\xC2\xA0"))
        return 2;
    if (str_starts_with(text, "\xEF\xBB\xBF") || str_starts_with(text, "\xE3\x80\x80"))
        return 3;
    return text.len && text.ptr[0] && strchr(" \t\r\n\f\v\x1A;", text.ptr[0]);
}

/* ShaderLab's comments nest, unlike those in code. If the outer one would then never end, they are
 * read as in code. */
static size_t nested_comment_length(Lab *lab, Str text)
{
    if (lab->flat_comments || !str_starts_with(text, "/*"))
        return comment_length(text);
    for (size_t at = 2, depth = 1; at < text.len;) {
        bool opens = str_starts_with(str_after(text, at), "/*");
        bool closes = str_starts_with(str_after(text, at), "*/");
        at += opens || closes ? 2 : 1;
        depth = depth + opens - closes;
        if (!depth)
            return at;
    }
    lab->flat_comments = true;
    return comment_length(text);
}

/* Reads a #line, #warning or #error, and gives its length; else 0. */
static size_t read_directive(Lab *lab, Str text)
{
    if (!str_starts_with(text, "#"))
        return 0;
    size_t start = 1 + strspn(text.ptr + 1, " \t"), len = strcspn(text.ptr, "\r\n");
    Str name = {text.ptr + start, word_length(str_after(text, start))};
    Pos pos = lab_pos(lab, text.ptr);
    if (same_word(name, "warning") && lab->remarks <= LAB_MAX_REMARKS)
        lab_remark(lab, DIAG_WARNING, pos, ID_PREPROCESSOR, "%s",
                   lab_node(lab, (Str){text.ptr, len})->text);
    else if (same_word(name, "error"))
        lab_fail(lab, pos, ID_PREPROCESSOR, "%s", lab_node(lab, (Str){text.ptr, len})->text);
    else if (!same_word(name, "line") && !same_word(name, "warning"))
        return 0;
    return len;
}

static Str skip_blanks(Lab *lab)
{
    for (;;) {
        Str rest = str_after(lab->source->text, lab->at);
        size_t comment = nested_comment_length(lab, rest);
        size_t blank = blank_length(rest) + read_directive(lab, rest);
        if (!comment && !blank)
            return rest;
        if (comment && lab->comments.count < LAB_MAX_WORDS)
            VEC_PUSH(lab->arena, lab->comments, raw_node(lab, (Str){rest.ptr, comment}));
        lab->at += comment + blank;
    }
}

static void read_code(Lab *lab, size_t block)
{
    Str rest = str_after(lab->source->text, lab->at);
    for (size_t at = 0; at < rest.len;) {
        Str here = str_after(rest, at);
        size_t word = word_length(here), len = word + comment_length(here) + string_length(here);
        if (same_word((Str){here.ptr, word}, BLOCKS[block].end)) {
            lab->next =
                (Lexeme){BLOCKS[block].kind, {rest.ptr, at}, lab->next.pos, BLOCKS[block].dialect};
            lab->at += at + word;
            return;
        }
        at += len ? len : 1;
    }
    lab_fail(lab, lab->next.pos, ID_SHADERLAB, "this %s has no %s", BLOCKS[block].start,
             BLOCKS[block].end);
}

/* Brackets nest, and a string may span lines. */
static void read_enclosed(Lab *lab, Str rest, LexemeKind kind, char close)
{
    size_t len = 1;
    for (int depth = 0; len < rest.len && (rest.ptr[len] != close || depth--); len++) {
        depth += kind == LEX_BRACKET && rest.ptr[len] == '[';
        if (char_ends_line(rest.ptr[len]) && !lab->left_open.source)
            lab->left_open = lab->next.pos;
    }
    if (len == rest.len) {
        lab->left_open = lab->left_open.source ? lab->left_open : lab->next.pos;
        lab_unexpected(lab, "");
        return;
    }
    lab->next.kind = kind;
    lab->next.text = (Str){rest.ptr + 1, len - 1};
    lab->at += len + 1;
}

/* A word, or a number such as -.5 or 1e-3. */
static size_t value_length(Str text)
{
    size_t len = 0;
    for (; len < text.len; len++) {
        char c = text.ptr[len];
        bool signed_here = !len || (len > 1 && char_lower(text.ptr[len - 1]) == 'e');
        if (!char_is_word(c) && c != '.' && !((c == '-' || c == '+') && signed_here))
            break;
    }
    return len;
}

static void advance(Lab *lab)
{
    Str rest = skip_blanks(lab);
    lab->next = (Lexeme){.kind = LEX_END, .text = {rest.ptr, 0}, .pos = lab_pos(lab, rest.ptr)};
    if (!rest.len || lab->failed)
        return;
    if (++lab->words > LAB_MAX_WORDS) {
        lab_fail(lab, lab->next.pos, ID_LIMIT, "more than the limit of %d words of ShaderLab",
                 LAB_MAX_WORDS);
    } else if (rest.ptr[0] == '"') {
        read_enclosed(lab, rest, LEX_STRING, '"');
    } else if (rest.ptr[0] == '[') {
        read_enclosed(lab, rest, LEX_BRACKET, ']');
    } else {
        size_t len = value_length(rest);
        lab->next.kind = len ? LEX_WORD : LEX_MARK;
        lab->next.text.len = len ? len : 1;
        lab->at += lab->next.text.len;
        for (size_t i = 0; i < COUNT_OF(BLOCKS); i++)
            if (lab_sees(lab, BLOCKS[i].start))
                read_code(lab, i);
    }
}

Lab lab_open(Reader *reader, const Source *source)
{
    Lab lab = {.reader = reader, .arena = reader->arena, .source = source};
    advance(&lab);
    return lab;
}

Lexeme lab_take(Lab *lab)
{
    Lexeme taken = lab->next;
    if (taken.kind != LEX_END)
        advance(lab);
    return taken;
}

bool lab_sees(const Lab *lab, const char *word)
{
    return (lab->next.kind == LEX_WORD || lab->next.kind == LEX_MARK) &&
           same_word(lab->next.text, word);
}

bool lab_accept(Lab *lab, const char *word)
{
    bool seen = lab_sees(lab, word);
    if (seen)
        advance(lab);
    return seen;
}

bool lab_expect(Lab *lab, const char *word)
{
    return lab_accept(lab, word) || lab_unexpected(lab, text_format(lab->arena, "'%s'", word));
}

Node *lab_scalar(Lab *lab, LexemeKind kind, const char *wanted)
{
    if (lab->next.kind != kind && (kind != LEX_STRING || lab->next.kind != LEX_WORD))
        lab_unexpected(lab, wanted);
    return lab_node(lab, lab_take(lab).text);
}

Node *lab_number(Lab *lab)
{
    Pos pos = lab->next.pos;
    const char *sign = lab_accept(lab, "-") ? "-" : "";
    Str digits = lab->next.text;
    if (digits.len > 1 && char_lower(digits.ptr[digits.len - 1]) == 'f')
        digits.len--;
    const char *text = text_format(lab->arena, "%s%.*s", sign, STR_ARG(digits));
    double value;
    if (lab->next.kind != LEX_WORD || !parse_number(text, &value))
        lab_unexpected(lab, "a number");
    lab_take(lab);
    return node_scalar(lab->arena, text, pos);
}

bool lab_inside(Lab *lab, Pos open)
{
    if (lab->next.kind == LEX_END)
        return lab_fail(lab, open, ID_SHADERLAB, "this block has no closing '}'");
    return !lab_accept(lab, "}");
}

void lab_skip_block(Lab *lab)
{
    Pos open = lab->next.pos;
    for (size_t depth = lab_expect(lab, "{"); depth && !lab->failed;) {
        if (!lab_inside(lab, open)) {
            depth--;
            continue;
        }
        depth += lab_sees(lab, "{");
        lab_take(lab);
    }
}
