#include "language/macro.h"

#include "language/type.h"

#include "base/path.h"

typedef struct {
    bool undefined, of_library, takes_arguments, variadic;
    const Token *name;
    VEC(Str) parameters;
    Span body;
} Macro;

/* Tokens still to be read. A macro cannot be used again while its frame is open. */
typedef struct Frame {
    struct Frame *outer;
    const Macro *macro;
    Span tokens;
    size_t at;
    const Span *rest, *end; /* the parts that follow `tokens` */
    size_t depth;
} Frame;

typedef struct {
    Tokens tokens;
    VEC(size_t) ends;
} Arguments;

/* One expansion is in progress at each depth, so the next one there takes over its memory. */
struct MacroLevel {
    Frame frame;
    Tokens result;
    Arguments arguments;
};

typedef VEC(uint32_t) Offsets;

Macros *macros_create(Arena *arena, Diags *diags, const Macros *outer)
{
    Macros *macros = NEW(arena, Macros);
    *macros = (Macros){.arena = arena,
                       .diags = diags,
                       .outer = outer,
                       .by_name = {.arena = arena},
                       .line_starts = {.arena = arena}};
    return macros;
}

static const Macro *find(const Macros *macros, Str name)
{
    const Macro *macro = NULL;
    for (; macros && !macro; macros = macros->outer)
        macro = map_get(&macros->by_name, name);
    return macro;
}

static bool is_predefined(Str name)
{
    return str_starts_with(name, "__") && str_in(name, "__LINE__ __FILE__");
}

MacroState macros_state(const Macros *macros, Str name)
{
    const Macro *macro = find(macros, name);
    if (!macro)
        return is_predefined(name) ? MACRO_DEFINED : MACRO_UNKNOWN;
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
    macro->name = &line.items[0];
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

static long line_at(Macros *macros, Pos pos)
{
    if (!pos.source)
        return 0;
    Offsets *starts = map_get(&macros->line_starts, KEY_OF(pos.source));
    if (!starts) {
        map_put(&macros->line_starts, KEY_OF(pos.source), starts = NEW(macros->arena, Offsets));
        Str text = pos.source->text;
        for (uint32_t i = 0; i < text.len; i++)
            if (text.ptr[i] == '\n' || (text.ptr[i] == '\r' && text.ptr[i + 1] != '\n'))
                VEC_PUSH(macros->arena, *starts, i + 1);
    }
    size_t low = 0;
    for (size_t high = starts->count; low < high;) {
        size_t middle = (low + high) / 2;
        if (starts->items[middle] <= pos.offset)
            low = middle + 1;
        else
            high = middle;
    }
    return (long)low + 1;
}

void macros_renumber(Macros *macros, Pos pos, long number)
{
    macros->line_shift = number - (line_at(macros, pos) + 1);
}

/* __FILE__ has no folder, so that a project builds the same wherever it is. */
static void expand_predefined(Macros *macros, Token *token)
{
    bool is_line = str_is(token->text, "__LINE__");
    const char *path = token->pos.source ? token->pos.source->path : "";
    token->kind = is_line ? TOKEN_NUMBER : TOKEN_STRING;
    token->text = str_from(is_line ? text_format(macros->arena, "%ld",
                                                 line_at(macros, token->pos) + macros->line_shift)
                                   : text_format(macros->arena, "\"%s\"", path_name(path)));
    macros->produced += token->text.len;
}

static MacroLevel *level_at(Macros *macros, size_t depth)
{
    while (macros->levels.count <= depth)
        VEC_PUSH(macros->arena, macros->levels, NEW(macros->arena, MacroLevel));
    return macros->levels.items[depth];
}

/* The next token, closing the frames that are used up. NULL at the end of `bottom`. */
static const Token *peek(Frame **top, const Frame *bottom)
{
    while ((*top)->at == (*top)->tokens.count) {
        if ((*top)->rest != (*top)->end) {
            (*top)->tokens = *(*top)->rest++;
            (*top)->at = 0;
        } else if (*top == bottom) {
            return NULL;
        } else {
            *top = (*top)->outer;
        }
    }
    return &(*top)->tokens.items[(*top)->at];
}

static bool passes_limit(Macros *macros, Pos pos)
{
    return diag_error(macros->diags, pos, ID_LIMIT,
                      "macros expand past the limit of %d levels or %d tokens", MACRO_MAX_DEPTH,
                      MACRO_MAX_TOKENS);
}

static bool read_arguments(Macros *macros, Frame **top, const Frame *bottom, const Macro *macro,
                           const Token *use, Arguments *arguments)
{
    int depth = 0;
    arguments->tokens.count = arguments->ends.count = 0;
    (*top)->at++;
    for (const Token *token; (token = peek(top, bottom));) {
        (*top)->at++;
        if (++macros->produced > MACRO_MAX_TOKENS)
            return passes_limit(macros, use->pos);
        depth += str_is(token->text, "(") - str_is(token->text, ")");
        bool in_rest = macro->variadic && arguments->ends.count + 1 == macro->parameters.count;
        if (depth > 0 || (depth == 0 && (in_rest || !str_is(token->text, ",")))) {
            tokens_push(macros->arena, &arguments->tokens, *token);
            continue;
        }
        if (arguments->tokens.count || macro->parameters.count || depth == 0)
            VEC_PUSH(macros->arena, arguments->ends, arguments->tokens.count);
        if (depth == 0)
            continue;
        if (macro->variadic && arguments->ends.count + 1 == macro->parameters.count)
            VEC_PUSH(macros->arena, arguments->ends, arguments->tokens.count);
        return arguments->ends.count == macro->parameters.count ||
               diag_error(macros->diags, use->pos, ID_PREPROCESSOR,
                          "macro '%.*s' takes %zu arguments, not %zu", STR_ARG(use->text),
                          macro->parameters.count, arguments->ends.count);
    }
    return diag_error(macros->diags, use->pos, ID_PREPROCESSOR,
                      "the arguments of macro '%.*s' have no ')'", STR_ARG(use->text));
}

static bool find_argument(const Macro *macro, const Arguments *arguments, const Token *token,
                          Span *argument)
{
    for (size_t i = 0; i < macro->parameters.count && i < arguments->ends.count; i++) {
        if (str_equal(macro->parameters.items[i], token->text)) {
            *argument = span_slice(SPAN_OF(arguments->tokens), i ? arguments->ends.items[i - 1] : 0,
                                   arguments->ends.items[i]);
            return true;
        }
    }
    return false;
}

/* Joins the token at `at` to the one before it. */
static void paste(Macros *macros, Tokens *tokens, size_t at)
{
    Token left = tokens->items[at - 1];
    const char *text =
        text_format(macros->arena, "%.*s%.*s", STR_ARG(left.text), STR_ARG(tokens->items[at].text));
    macros->produced += strlen(text) + 8; /* what lexing it takes */
    Tokens joined = tokens_from_text(macros->arena, str_from(text), left.pos);
    if (joined.count != 1) /* `a.##b`, which shader compilers let pass */
        return;
    left.text = joined.items[0].text;
    left.kind = joined.items[0].kind;
    left.final = false;
    tokens->items[at - 1] = left;
    memmove(&tokens->items[at], &tokens->items[at + 1], (--tokens->count - at) * sizeof(Token));
}

static bool expand(Macros *macros, Frame bottom, Tokens *out);

static const Origin *origin_of(Macros *macros, const Macro *macro, const Token *use)
{
    if (macro->of_library || !macro->name->pos.source)
        return use->origin;
    Origin origin = {use->origin, macro->name->pos, macro->name->text};
    return arena_copy(macros->arena, &origin, sizeof origin);
}

static bool substitute(Macros *macros, Frame *top, const Macro *macro, const Token *use,
                       const Arguments *arguments, Tokens *out)
{
    Span body = macro->body;
    const Origin *origin = origin_of(macros, macro, use);
    bool left_is_empty = true;
    for (size_t i = 0; i < body.count; i++) {
        if (span_is(body, i, "##"))
            continue;
        bool pasted = i && span_is(body, i - 1, "##");
        Span argument;
        size_t start = out->count;
        if (!find_argument(macro, arguments, &body.items[i], &argument)) {
            Token token = body.items[i];
            token.pos = use->pos;
            token.origin = origin;
            token.after_space = i ? token.after_space : use->after_space;
            tokens_push(macros->arena, out, token);
        } else if (pasted || span_is(body, i + 1, "##")) {
            VEC_EACH (token, argument)
                tokens_push(macros->arena, out, *token);
        } else if (!expand(macros, (Frame){top, .tokens = argument, .depth = top->depth + 1},
                           out)) {
            return false;
        }
        bool empty = out->count == start;
        macros->produced += out->count - start;
        if (macros->produced > MACRO_MAX_TOKENS)
            return passes_limit(macros, use->pos);
        if (pasted && !left_is_empty && !empty)
            paste(macros, out, start);
        left_is_empty = empty && (left_is_empty || !pasted);
    }
    macros->produced += 4;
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
    Type type;
    return type_builtin(LANGUAGE_HLSL, before, &type) || type_builtin(LANGUAGE_GLSL, before, &type);
}

static bool expand(Macros *macros, Frame bottom, Tokens *out)
{
    Frame *top = &bottom;
    Arguments *arguments = &level_at(macros, bottom.depth)->arguments;
    for (const Token *next; (next = peek(&top, &bottom));) {
        Token token = *next;
        top->at++;
        token.origin = token.origin ? token.origin : macros->within;
        if (top->depth > MACRO_MAX_DEPTH || macros->produced > MACRO_MAX_TOKENS)
            return passes_limit(macros, token.pos);
        const Macro *macro =
            token.kind == TOKEN_NAME && !token.final ? find(macros, token.text) : NULL;
        if (!macro && is_predefined(token.text))
            expand_predefined(macros, &token);
        if (macro && !top->outer && is_declared_over(macro, &token, out)) {
            macros_undefine(macros, token.text);
            macro = NULL;
        }
        token.final |= macro && is_open(top, macro);
        bool is_use = macro && !macro->undefined && !token.final;
        if (is_use && macro->takes_arguments)
            is_use = (next = peek(&top, &bottom)) && str_is(next->text, "(");
        if (!is_use) {
            tokens_push(macros->arena, out, token);
            continue;
        }
        if (macro->takes_arguments &&
            !read_arguments(macros, &top, &bottom, macro, &token, arguments))
            return false;
        MacroLevel *level = level_at(macros, top->depth + 1);
        level->result.count = 0;
        if (!substitute(macros, top, macro, &token, arguments, &level->result))
            return false;
        level->frame = (Frame){top, macro, SPAN_OF(level->result), .depth = top->depth + 1};
        top = &level->frame;
    }
    return true;
}

bool macros_expand(Macros *macros, const Span *input, size_t count, Tokens *out)
{
    return !count || expand(macros, (Frame){.rest = input, .end = input + count}, out);
}
