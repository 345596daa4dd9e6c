#include "language/decls.h"

#include "language/expression.h"

static const char QUALIFIERS[] =
    "static const uniform extern inline in out inout precise volatile shared groupshared "
    "nointerpolation noperspective linear centroid flat smooth row_major column_major "
    "highp mediump lowp";
static const char SAMPLER_TYPES[] = "SamplerState SamplerComparisonState";

typedef struct {
    Arena *arena;
    Diags *diags;
    Language language;
    Decls *decls;
} Parser;

/* What precedes the names in a declaration. */
typedef struct {
    Field field;
    bool is_static, is_const, is_uniform;
    size_t end;
} Head;

DeclList decls_named(const Decls *decls, Str name)
{
    const DeclList *list = map_get(&decls->by_name, name);
    return list ? *list : (DeclList){0};
}

const Decl *decls_find(const Decls *decls, Str name, DeclKind kind)
{
    DeclList list = decls_named(decls, name);
    for (size_t i = list.count; i-- > 0;)
        if (list.items[i]->kind == kind)
            return list.items[i];
    return NULL;
}

const Field *decl_field(const Decl *decl, Str name)
{
    VEC_EACH (field, decl->fields)
        if (str_equal(field->name, name))
            return field;
    return NULL;
}

bool decl_same_parameters(const Decl *a, const Decl *b)
{
    bool same = a->fields.count == b->fields.count;
    for (size_t i = 0; same && i < a->fields.count; i++)
        same = str_equal(a->fields.items[i].type, b->fields.items[i].type) &&
               a->fields.items[i].count == b->fields.items[i].count;
    return same;
}

bool decl_is_main(const Decl *decl)
{
    const Source *source = decl->self.pos.source;
    return str_is(decl->self.name, "main") && source && source->builtin;
}

/* Names of earlier constants count as their values. */
static bool evaluate(Arena *arena, const Decls *decls, Span span, int depth, double *value)
{
    enum { MAX_DEPTH = 8, MAX_TOKENS = 64 };
    Tokens numbers = {0};
    VEC_EACH (token, span) {
        const Decl *decl =
            token->kind == TOKEN_NAME ? decls_find(decls, token->text, DECL_VARIABLE) : NULL;
        const Field *field = decl ? decl_field(decl, token->text) : NULL;
        Token number = *token;
        if (field) {
            if (depth == MAX_DEPTH || span.count > MAX_TOKENS ||
                !evaluate(arena, decls, field->initialiser, depth + 1, value))
                return false;
            number.text = str_from(
                text_format(arena, str_is(field->type, "float") ? "%#.17g" : "%.0f", *value));
            number.kind = TOKEN_NUMBER;
        }
        VEC_PUSH(arena, numbers, number);
    }
    return expression_evaluate(SPAN_OF(numbers), value);
}

static bool add_constants(Arena *arena, const Decls *decls, Span span, int depth, Value *value)
{
    enum { MAX_DEPTH = 4 };
    size_t open = span_is_name(span, 0) && span_is(span, 1, "(");
    if ((open || span_is(span, 0, "{")) && span_closing(span, open) + 1 == span.count &&
        depth < MAX_DEPTH) {
        if (open && !type_spelt(LANGUAGE_HLSL, span.items[0].text) &&
            !type_spelt(LANGUAGE_GLSL, span.items[0].text))
            return false;
        Span inner = span_slice(span, open + 1, span.count - 1);
        for (size_t at = 0, end; at < inner.count; at = end + 1) {
            end = span_find(inner, at, ",");
            if (!add_constants(arena, decls, span_slice(inner, at, end), depth + 1, value))
                return false;
        }
        return true;
    }
    double number;
    if (!evaluate(arena, decls, span, 0, &number))
        return false;
    VEC_PUSH(arena, value->numbers, number);
    return true;
}

bool decls_constants(Arena *arena, const Decls *decls, Span initialiser, Value *value)
{
    *value = (Value){0};
    return add_constants(arena, decls, initialiser, 0, value);
}

static Head read_head(Span span)
{
    Head head = {0};
    size_t at = 0;
    for (; at < span.count; at++) {
        Str word = span.items[at].text;
        if (str_is(word, "[") || (str_is(word, "layout") && span_is(span, at + 1, "(")))
            at = span_closing(span, at + !str_is(word, "["));
        else if (!str_in(word, QUALIFIERS))
            break;
        head.is_static |= str_in(word, "static groupshared");
        head.is_const |= str_is(word, "const");
        head.is_uniform |= str_is(word, "uniform");
        head.field.in |= str_in(word, "in inout");
        head.field.out |= str_in(word, "out inout");
        head.field.flat |= str_in(word, "nointerpolation flat");
    }
    head.field.in |= !head.field.out;
    if (span_is_name(span, at))
        head.field.type = span.items[at++].text;
    if (span_is(span, at, "<") && at + 1 < span.count) {
        head.field.element = span.items[at + 1].text;
        at = span_find(span, at, ">") + 1;
    }
    head.end = at;
    return head;
}

/* Reads and drops `: SEMANTIC`, `: register(t0)` and the like. */
static size_t read_semantics(Span span, size_t at, Field *field)
{
    while (span_is(span, at, ":") && span_is_name(span, at + 1)) {
        size_t end = span_is(span, at + 2, "(") ? span_closing(span, at + 2) : at + 1;
        if (end == at + 1)
            field->semantic = span.items[end].text;
        for (; at <= end && at < span.count; at++)
            span.items[at].kind = TOKEN_DROPPED;
    }
    return at;
}

/* `name[size] : SEMANTIC = initialiser`. False when the tokens are something else. */
static bool read_declarator(Parser *parser, Span span, Field *field)
{
    if (!span_is_name(span, 0))
        return false;
    field->name = span.items[0].text;
    field->pos = span.items[0].pos;
    size_t at = 1;
    while (span_is(span, at, "[")) {
        size_t end = span_closing(span, at);
        double size;
        bool known =
            !field->count &&
            evaluate(parser->arena, parser->decls, span_slice(span, at + 1, end), 0, &size) &&
            size >= 1 && size < 1e9;
        field->count = known ? (uint32_t)size : UINT32_MAX;
        field->dimensions++;
        at = end + 1;
    }
    at = read_semantics(span, at, field);
    if (span_is(span, at, "="))
        field->initialiser = span_slice(span, at + 1, span.count);
    return at == span.count || field->initialiser.count;
}

static bool read_declarators(Parser *parser, Span span, const Head *head, Decl *decl)
{
    bool ok = head->end < span.count && head->field.type.len;
    for (size_t at = head->end, end; ok && at < span.count; at = end + 1) {
        end = span_find(span, at, ",");
        Field field = head->field;
        ok = read_declarator(parser, span_slice(span, at, end), &field);
        if (ok)
            VEC_PUSH(parser->arena, decl->fields, field);
    }
    return ok;
}

/* Members, split by ';', or parameters, split by ','. */
static void read_fields(Parser *parser, Span span, const char *separator, Decl *decl)
{
    for (size_t at = 0, end; at < span.count; at = end + 1) {
        end = span_find(span, at, separator);
        Span one = span_slice(span, at, end);
        Head head = read_head(one);
        read_declarators(parser, one, &head, decl);
    }
}

static void index_name(Parser *parser, Str name, const Decl *decl)
{
    DeclList *list = map_get(&parser->decls->by_name, name);
    if (!list) {
        list = NEW(parser->arena, DeclList);
        map_put(&parser->decls->by_name, name, list);
    }
    VEC_PUSH(parser->arena, *list, decl);
}

static void add(Parser *parser, Decl *decl)
{
    decl->index = parser->decls->all.count;
    VEC_PUSH(parser->arena, parser->decls->all, decl);
    if (decl->self.name.len)
        index_name(parser, decl->self.name, decl);
    else
        VEC_EACH (field, decl->fields)
            index_name(parser, field->name, decl);
}

static DeclKind classify_variable(const Parser *parser, const Head *head, const Decl *decl)
{
    const Field *first = &decl->fields.items[0];
    if (parser->language == LANGUAGE_GLSL)
        return head->is_uniform ? DECL_UNIFORM : DECL_VARIABLE;
    if (head->is_static || str_in(first->type, SAMPLER_TYPES))
        return DECL_VARIABLE;
    Value value;
    bool computed = first->initialiser.count &&
                    (first->count ||
                     !decls_constants(parser->arena, parser->decls, first->initialiser, &value));
    return computed || (head->is_const && first->initialiser.count) ? DECL_VARIABLE : DECL_UNIFORM;
}

/* `span` ends with the ';'. */
static void read_variable(Parser *parser, Span span, Head head, Decl *decl)
{
    if (!read_declarators(parser, span_slice(span, 0, span.count - 1), &head, decl)) {
        decl->fields.count = 0;
        return;
    }
    decl->is_const = head.is_const;
    decl->kind = classify_variable(parser, &head, decl);
    if (decl->kind != DECL_VARIABLE || parser->language != LANGUAGE_HLSL || head.is_static ||
        str_in(head.field.type, SAMPLER_TYPES))
        return;
    /* Without `static` the compiler would make it a uniform and lose its value. */
    Tokens tokens = tokens_from_text(parser->arena, str_from("static"), span.items[0].pos);
    tokens_append(parser->arena, &tokens,
                  span_slice(span, span_is(span, 0, "uniform"), span.count));
    decl->tokens = SPAN_OF(tokens);
}

static void read_all(Parser *parser, Span span, bool in_block);

/* Reads the declaration at the start of `span`, and gives its length. */
static size_t read_one(Parser *parser, Span span, bool in_block)
{
    Decl *decl = NEW(parser->arena, Decl);
    Head head = read_head(span);
    size_t stop = span_find(span, head.end, "{;=");
    bool braced = span_is(span, stop, "{");
    bool is_function = span_is_name(span, head.end) && span_is(span, head.end + 1, "(");
    /* After a function's body, the next ';' may be at the end of the code. */
    size_t end = braced && is_function ? span.count : span_find(span, 0, ";");
    size_t close = braced ? span_closing(span, stop) : end;
    if (close >= span.count) {
        diag_error(parser->diags, span.items[braced ? stop : span.count - 1].pos, ID_SYNTAX,
                   braced ? "this '{' has no '}'" : "expected ';' or a closing bracket");
        return span.count;
    }
    Span inside = braced ? span_slice(span, stop + 1, close) : (Span){0};
    decl->kind = DECL_OTHER;
    decl->self = head.field;
    decl->tokens = span_slice(span, 0, (end < span.count ? end : close) + 1);
    if (is_function) {
        size_t parameters_end = span_closing(span, head.end + 1);
        decl->kind = DECL_FUNCTION;
        decl->has_body = braced;
        decl->tokens = span_slice(span, 0, close + 1);
        read_declarator(parser, span_slice(span, head.end, head.end + 1), &decl->self);
        if (!decl_is_main(decl)) /* its semantics are for the compiler */
            read_fields(parser, span_slice(span, head.end + 2, parameters_end), ",", decl);
        read_semantics(span, parameters_end + 1, &decl->self);
    } else if (braced && str_is(head.field.type, "struct")) {
        if (end != close + 1 && end != close + 2)
            diag_error(parser->diags, span.items[close].pos, ID_SYNTAX,
                       "expected ';' after the struct");
        decl->kind = DECL_STRUCT;
        read_declarator(parser, span_slice(span, head.end, stop), &decl->self);
        read_fields(parser, inside, ";", decl);
        if (end == close + 2 && end < span.count)
            index_name(parser, span.items[close + 1].text, decl);
    } else if (braced && !in_block &&
               (str_is(head.field.type, "cbuffer") || (head.is_uniform && stop == head.end))) {
        if (parser->language == LANGUAGE_GLSL && span_is_name(span, close + 1))
            diag_error(
                parser->diags, span.items[close + 1].pos, ID_UNSUPPORTED,
                "leave out the block's instance name: its members join the material's block");
        read_all(parser, inside, true);
        return close + 1;
    } else if (braced && str_is(head.field.type, "namespace")) {
        diag_error(parser->diags, span.items[0].pos, ID_UNSUPPORTED,
                   "namespaces are not supported");
        return close + 1;
    } else if (str_is(head.field.type, "typedef") && end < span.count) {
        decl->self.name = span.items[span_find(span, 0, "[;") - 1].text;
    } else if (end < span.count) {
        head.is_uniform |= in_block;
        read_variable(parser, decl->tokens, head, decl);
        add(parser, decl);
        return end + 1;
    }
    add(parser, decl);
    return decl->tokens.count;
}

static void read_all(Parser *parser, Span span, bool in_block)
{
    for (size_t at = 0; at < span.count;)
        at += span_is(span, at, ";") ? 1
                                     : read_one(parser, span_slice(span, at, span.count), in_block);
}

Decls *decls_read(Arena *arena, Diags *diags, Language language, Span tokens)
{
    Parser parser = {arena, diags, language, NEW(arena, Decls)};
    parser.decls->by_name.arena = arena;
    VEC_EACH (token, tokens) {
        if (token->kind != TOKEN_INVALID && !str_starts_with(token->text, "#"))
            continue;
        if (str_starts_with(token->text, "/*"))
            diag_error(diags, token->pos, ID_SYNTAX, "this comment has no '*/'");
        else
            diag_error(diags, token->pos, ID_SYNTAX, "stray '%.*s' in the code",
                       STR_ARG(token->text));
        return parser.decls;
    }
    read_all(&parser, tokens, false);
    return parser.decls;
}
