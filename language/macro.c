#include "language/macro.h"

typedef struct {
    bool undefined, of_library, takes_arguments, variadic;
    VEC(Str) parameters;
    Span body;
} Macro;

/* Tokens still to be read. A macro cannot be used again while its frame is open. */
typedef struct Frame {
    struct Frame *outer;
    const Macro *macro;
    Span tokens;
    size_t at;
    int depth;
} Frame;

typedef VEC(Tokens) Arguments;

Macros *macros_create(Arena *arena, Diags *diags, const Macros *outer)
{
    Macros *macros = NEW(arena, Macros);
    *macros = (Macros){.arena = arena, .diags = diags, .outer = outer, .by_name = {.arena = arena}};
    return macros;
}

static const Macro *find(const Macros *macros, Str name)
{
    const Macro *macro = NULL;
    for (; macros && !macro; macros = macros->outer)
        macro = map_get(&macros->by_name, name);
    return macro;
}

MacroState macros_state(const Macros *macros, Str name)
{
    const Macro *macro = find(macros, name);
    if (!macro)
        return MACRO_UNKNOWN;
    return macro->undefined ? MACRO_UNDEFINED : MACRO_DEFINED;
}

Span macros_library_body(const Macros *macros, Str name)
{
    const Macro *macro = find(macros, name);
    return macro && macro->of_library ? macro->body : (Span){0};
}

void macros_define(Macros *macros, Span line)
{
    Macro *macro = NEW(macros->arena, Macro);
    size_t at = 1;
    macro->of_library = line.items[0].pos.source && line.items[0].pos.source->builtin;
    macro->takes_arguments = span_is(line, 1, "(") && !line.items[1].after_space;
    if (macro->takes_arguments) {
        for (at = 2; at < line.count && !span_is(line, at, ")"); at++) {
            macro->variadic |= span_is(line, at, "...");
            if (!span_is(line, at, ","))
                VEC_PUSH(macros->arena, macro->parameters,
                         macro->variadic ? str_from("__VA_ARGS__") : line.items[at].text);
        }
        if (at++ == line.count)
            diag_error(macros->diags, line.items[1].pos, ID_PREPROCESSOR,
                       "the macro's parameters have no ')'");
    }
    macro->body = span_slice(line, at, line.count);
    map_put(&macros->by_name, line.items[0].text, macro);
}

void macros_undefine(Macros *macros, Str name)
{
    static const Macro UNDEFINED = {.undefined = true};
    map_put(&macros->by_name, name, &UNDEFINED);
}

/* The next token, closing the frames that are used up. NULL at the end of `bottom`. */
static const Token *peek(Frame **top, const Frame *bottom)
{
    while ((*top)->at == (*top)->tokens.count && *top != bottom)
        *top = (*top)->outer;
    return (*top)->at < (*top)->tokens.count ? &(*top)->tokens.items[(*top)->at] : NULL;
}

static bool read_arguments(Macros *macros, Frame **top, const Frame *bottom, const Macro *macro,
                           const Token *use, Arguments *arguments)
{
    Tokens argument = {0};
    int depth = 0;
    (*top)->at++;
    for (const Token *token; (token = peek(top, bottom));) {
        (*top)->at++;
        macros->produced++;
        depth += str_is(token->text, "(") - str_is(token->text, ")");
        bool in_rest = macro->variadic && arguments->count + 1 == macro->parameters.count;
        if (depth > 0 || (depth == 0 && (in_rest || !str_is(token->text, ",")))) {
            VEC_PUSH(macros->arena, argument, *token);
            continue;
        }
        if (argument.count || macro->parameters.count || depth == 0)
            VEC_PUSH(macros->arena, *arguments, argument);
        argument = (Tokens){0};
        if (depth == 0)
            continue;
        if (macro->variadic && arguments->count + 1 == macro->parameters.count)
            VEC_PUSH(macros->arena, *arguments, argument);
        return arguments->count == macro->parameters.count ||
               diag_error(macros->diags, use->pos, ID_PREPROCESSOR,
                          "macro '%.*s' takes %zu arguments, not %zu", STR_ARG(use->text),
                          macro->parameters.count, arguments->count);
    }
    return diag_error(macros->diags, use->pos, ID_PREPROCESSOR,
                      "the arguments of macro '%.*s' have no ')'", STR_ARG(use->text));
}

static const Tokens *argument_named(const Macro *macro, const Arguments *arguments,
                                    const Token *token)
{
    for (size_t i = 0; i < macro->parameters.count && i < arguments->count; i++)
        if (str_equal(macro->parameters.items[i], token->text))
            return &arguments->items[i];
    return NULL;
}

/* Joins the token at `at` to the one before it. */
static void paste(Macros *macros, Tokens *tokens, size_t at)
{
    Token left = tokens->items[at - 1];
    const char *text =
        text_format(macros->arena, "%.*s%.*s", STR_ARG(left.text), STR_ARG(tokens->items[at].text));
    macros->produced += strlen(text);
    Tokens joined = tokens_from_text(macros->arena, str_from(text), left.pos);
    if (joined.count != 1) /* `a.##b`, which shader compilers let pass */
        return;
    left.text = joined.items[0].text;
    left.kind = joined.items[0].kind;
    left.final = false;
    tokens->items[at - 1] = left;
    memmove(&tokens->items[at], &tokens->items[at + 1], (--tokens->count - at) * sizeof(Token));
}

static bool expand(Macros *macros, Span input, Frame *outer, Tokens *out);

static bool substitute(Macros *macros, Frame *top, const Macro *macro, const Token *use,
                       const Arguments *arguments, Tokens *out)
{
    Span body = macro->body;
    bool left_is_empty = true;
    for (size_t i = 0; i < body.count && macros->produced + out->count <= MACRO_MAX_TOKENS; i++) {
        if (span_is(body, i, "##"))
            continue;
        bool pasted = i && span_is(body, i - 1, "##");
        const Tokens *argument = argument_named(macro, arguments, &body.items[i]);
        size_t start = out->count;
        if (!argument) {
            Token token = body.items[i];
            token.pos = use->pos;
            token.after_space = i ? token.after_space : use->after_space;
            VEC_PUSH(macros->arena, *out, token);
        } else if (pasted || span_is(body, i + 1, "##")) {
            tokens_append(macros->arena, out, SPAN_OF(*argument));
        } else if (!expand(macros, SPAN_OF(*argument), top, out)) {
            return false;
        }
        bool empty = out->count == start;
        if (pasted && !left_is_empty && !empty)
            paste(macros, out, start);
        left_is_empty = empty && (left_is_empty || !pasted);
    }
    macros->produced += out->count + 4;
    return true;
}

static bool is_open(const Frame *frame, const Macro *macro)
{
    while (frame && frame->macro != macro)
        frame = frame->outer;
    return frame != NULL;
}

/* `float3 NAME`, where the user declares something of their own under a library macro's name. */
static bool is_declared_over(const Macro *macro, const Token *name, const Tokens *out)
{
    if (!macro->of_library || !out->count || !name->pos.source || name->pos.source->builtin)
        return false;
    Str before = out->items[out->count - 1].text;
    return str_is(before, "void") || type_spelt(LANGUAGE_HLSL, before) ||
           type_spelt(LANGUAGE_GLSL, before);
}

static bool expand(Macros *macros, Span input, Frame *outer, Tokens *out)
{
    Frame bottom = {.outer = outer, .tokens = input, .depth = outer ? outer->depth + 1 : 0},
          *top = &bottom;
    for (const Token *next; (next = peek(&top, &bottom));) {
        Token token = *next;
        top->at++;
        if (top->depth > MACRO_MAX_DEPTH || macros->produced > MACRO_MAX_TOKENS)
            return diag_error(macros->diags, token.pos, ID_LIMIT,
                              "macros expand past the limit of %d levels or %d tokens",
                              MACRO_MAX_DEPTH, MACRO_MAX_TOKENS);
        const Macro *macro =
            token.kind == TOKEN_NAME && !token.final ? find(macros, token.text) : NULL;
        if (macro && !outer && top == &bottom && is_declared_over(macro, &token, out)) {
            macros_undefine(macros, token.text);
            macro = NULL;
        }
        token.final |= macro && is_open(top, macro);
        bool is_use = macro && !macro->undefined && !token.final;
        if (is_use && macro->takes_arguments)
            is_use = (next = peek(&top, &bottom)) && str_is(next->text, "(");
        if (!is_use) {
            VEC_PUSH(macros->arena, *out, token);
            continue;
        }
        Arguments arguments = {0};
        Tokens result = {0};
        if ((macro->takes_arguments &&
             !read_arguments(macros, &top, &bottom, macro, &token, &arguments)) ||
            !substitute(macros, top, macro, &token, &arguments, &result))
            return false;
        top = arena_copy(macros->arena, &(Frame){top, macro, SPAN_OF(result), 0, top->depth + 1},
                         sizeof(Frame));
    }
    return true;
}

bool macros_expand(Macros *macros, Span input, Tokens *out)
{
    return expand(macros, input, NULL, out);
}
