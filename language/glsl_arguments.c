#include "language/glsl_arguments.h"

static bool is_call(const Decls *decls, Span code, size_t at)
{
    return span_is_name(code, at) && span_is(code, at + 1, "(") &&
           decls_find(decls, code.items[at].text, DECL_FUNCTION);
}

/* In every overload, so that a copy can stand for the argument. */
static bool is_passed_by_value(const Decls *decls, Str function, size_t position)
{
    DeclList overloads = decls_named(decls, function);
    VEC_EACH (decl, overloads) {
        if (position >= (*decl)->fields.count)
            continue;
        const Field *parameter = &(*decl)->fields.items[position];
        if (parameter->out || str_find(parameter->type, str_from("sampler")) != SIZE_MAX ||
            str_find(parameter->type, str_from("image")) != SIZE_MAX)
            return false;
    }
    return true;
}

/* The variable, if the argument is one or a part of one; else NULL. */
static const Token *variable_of(Span argument)
{
    size_t at = 0;
    while (span_is(argument, at, "("))
        at++;
    const Token *variable = span_is_name(argument, at) ? &argument.items[at] : NULL;
    for (at++; at < argument.count; at++) {
        if (span_is(argument, at, "["))
            at = span_closing(argument, at);
        else if (span_is(argument, at, "."))
            at++;
        else if (!span_is(argument, at, ")"))
            return NULL;
    }
    return variable;
}

/* Errs towards yes. */
static bool may_change(const Decls *decls, Span later, Str variable)
{
    static const char WRITERS[] = "= += -= *= /= %= &= |= ^= <<= >>= ++ --";
    const Decl *global = decls_find(decls, variable, DECL_VARIABLE);
    bool reached = global && !global->is_const, writes = false;
    for (size_t at = 0; at < later.count; at++) {
        Str text = later.items[at].text;
        reached |= str_equal(text, variable);
        writes |= str_in(text, WRITERS) || is_call(decls, later, at) ||
                  (span_is(later, at + 1, "(") && str_in(text, "modf frexp"));
    }
    return reached && writes;
}

static void append_text(Arena *arena, Tokens *out, const char *text, Pos pos)
{
    Tokens tokens = tokens_from_text(arena, str_from(text), pos);
    tokens_append(arena, out, SPAN_OF(tokens));
}

/* Notes, by where it starts, where each argument that must be read at once ends. */
static void find_early_reads(const Decls *decls, Span code, size_t name, size_t *ends)
{
    Span call = span_slice(code, 0, span_closing(code, name + 1));
    for (size_t start = name + 2, position = 0; start < call.count; position++) {
        size_t end = span_find(call, start, ",");
        const Token *variable = variable_of(span_slice(call, start, end));
        if (variable && is_passed_by_value(decls, code.items[name].text, position) &&
            may_change(decls, span_slice(call, end, call.count), variable->text))
            ends[start] = end;
        start = end + 1;
    }
}

/* `false ? x : x` is a value of any type, and evaluates x once. */
Tokens glsl_order_arguments(Arena *arena, const Decls *decls, Span code)
{
    size_t *ends = NEW_ARRAY(arena, size_t, code.count);
    Tokens out = {0};
    for (size_t at = 0; at < code.count; at++) {
        if (is_call(decls, code, at))
            find_early_reads(decls, code, at, ends);
        if (ends[at]) {
            append_text(arena, &out, "false ?", code.items[at].pos);
            tokens_append(arena, &out, span_slice(code, at, ends[at]));
            append_text(arena, &out, ":", code.items[at].pos);
        }
        VEC_PUSH(arena, out, code.items[at]);
    }
    return out;
}
