/* Statements matter only for the variables that they declare, so they are read flat: keywords and
 * stray brackets are copied, and braces open and close scopes. */
#include "generator/cg_walk.h"

static const char LOCAL_QUALIFIERS[] =
    "static const uniform extern precise volatile row_major column_major";

typedef struct {
    size_t first_local;
    size_t start; /* in the output, after the '{' */
} Braces;

static void take_through(Walk *walk, size_t last)
{
    while (walk->at <= last && walk->at < walk->in.count)
        walk_take(walk);
}

/* A list in braces, which may nest. */
static void read_braces(Walk *walk)
{
    size_t end = span_closing(walk->in, walk->at);
    walk_spend(walk, end - walk->at);
    while (walk->at <= end && walk->at < walk->in.count) {
        size_t before = walk->at;
        walk_expression(walk);
        if (walk->at == before)
            walk_take(walk);
    }
}

/* The list for an array of vectors or matrices may brace each element or run their numbers
 * together. The compiler takes neither reliably, so each element gets a constructor. */
static void read_elements(Walk *walk, const ValueType *element)
{
    const char *opening = text_format(walk->arena, "%s(", spelling_of(element));
    int size = element->rows * element->columns, filled = 0;
    walk_take(walk);
    do {
        size_t start = walk->out.count;
        if (walk_is(walk, "{") && !is_matrix(element)) {
            read_braces(walk);
            walk_replace(walk, walk->out.count - 1, ")");
            walk_replace(walk, start, opening);
            continue;
        }
        if (walk_is(walk, "{"))
            read_braces(walk);
        const ValueType *type = number_of(walk_expression(walk));
        if (!type || (!filled && type->rows * type->columns >= size))
            continue;
        if (!filled)
            walk_insert(walk, start, opening);
        filled += type->rows * type->columns;
        if (filled >= size) {
            walk_insert(walk, walk->out.count, ")");
            filled = 0;
        }
    } while (walk_accept(walk, ","));
    walk_accept(walk, "}");
}

/* Gives whether it is constant. */
static bool read_initialiser(Walk *walk, Type type)
{
    const ValueType *element = number_of((Expr){.type = {.value = type.value}});
    if (!walk_is(walk, "{"))
        return walk_expression(walk).constant;
    if (type.dimensions == 1 && element && !is_scalar(element))
        read_elements(walk, element);
    else
        read_braces(walk);
    return false;
}

/* False when no declaration comes next. */
static bool read_declaration(Walk *walk, size_t loop_end)
{
    bool is_const = false;
    while (walk_is(walk, LOCAL_QUALIFIERS)) {
        is_const |= walk_is(walk, "const");
        walk_take(walk);
    }
    if (!span_is_name(walk->in, walk->at) || !span_is_name(walk->in, walk->at + 1))
        return false;
    Local shared = {.type = walk_type_named(walk, walk->in.items[walk->at].text),
                    .loop_end = loop_end,
                    .type_at = walk->out.count};
    walk_take(walk);
    while (span_is_name(walk->in, walk->at)) {
        Local local = shared;
        local.name = walk->in.items[walk->at].text;
        walk_take(walk);
        walk->out.items[walk->out.count - 1].local = true;
        for (; walk_accept(walk, "["); local.type.dimensions++) {
            walk_expression(walk);
            walk_accept(walk, "]");
        }
        if (walk_accept(walk, "="))
            local.constant = read_initialiser(walk, local.type) && is_const;
        VEC_PUSH(walk->arena, walk->locals, local);
        if (!walk_accept(walk, ","))
            break;
    }
    return true;
}

/* Where the statement that starts at `at` ends. Unbraced ones nest, so an `else` goes on. */
static size_t statement_end(Walk *walk, size_t at)
{
    size_t start = at;
    do {
        at = span_find(walk->in, at, ";{");
        at = (span_is(walk->in, at, "{") ? span_closing(walk->in, at) : at) + 1;
    } while (span_is(walk->in, at, "else"));
    walk_spend(walk, at - start);
    return at;
}

/* In HLSL a loop's variable lives to the end of the block around the loop, and for the compiler
 * only in the loop. One that is used afterwards is declared at the top of that block. */
static void close_scope(Walk *walk, Braces scope)
{
    Buf hoisted = {.arena = walk->arena};
    Map names = {.arena = walk->arena}, loops = {.arena = walk->arena};
    for (size_t i = scope.first_local; i < walk->locals.count; i++)
        if (walk->locals.items[i].used_after_loop)
            map_add(&loops, KEY_OF(walk->locals.items[i].type_at));
    for (size_t i = scope.first_local; i < walk->locals.count && loops.count; i++) {
        const Local *local = &walk->locals.items[i];
        Token *type = &walk->out.items[local->type_at];
        if (!map_get(&loops, KEY_OF(local->type_at)))
            continue;
        type->kind = TOKEN_DROPPED;
        if (map_add(&names, local->name))
            buf_format(&hoisted, " %.*s %.*s;", STR_ARG(type->text), STR_ARG(local->name));
    }
    if (hoisted.len)
        walk_insert(walk, scope.start, hoisted.ptr);
    walk->locals.count = scope.first_local;
}

static void read_statements(Walk *walk)
{
    VEC(Braces) scopes = {0};
    while (walk->at < walk->in.count) {
        size_t before = walk->at;
        if (walk_accept(walk, "{")) {
            VEC_PUSH(walk->arena, scopes, (Braces){walk->locals.count, walk->out.count});
        } else if (walk_accept(walk, "}")) {
            if (scopes.count)
                close_scope(walk, scopes.items[--scopes.count]);
        } else if (walk_is(walk, "[")) {
            take_through(walk, span_closing(walk->in, walk->at));
        } else if (walk_accept(walk, "switch")) {
            walk_accept(walk, "(");
            walk_cast(walk, walk_expression(walk), type_named("int"));
        } else if (walk_is(walk, "if for while")) {
            size_t loop_end = walk_is(walk, "for") ? statement_end(walk, walk->at) : 0;
            walk_take(walk);
            if (walk_accept(walk, "(") && loop_end)
                read_declaration(walk, loop_end);
        } else if (!walk_is(walk, "case do else return") && !read_declaration(walk, 0)) {
            walk_expression(walk);
        }
        if (walk->at == before)
            walk_take(walk);
    }
}

static size_t body_start(const Decl *decl)
{
    return span_find(decl->tokens, 0, "{");
}

/* How many types in the function's header were written `half` or `fixed`. */
static size_t narrow_types(const Decl *function)
{
    size_t count = 0;
    Span header = span_slice(function->tokens, 0, body_start(function));
    VEC_EACH (token, header)
        count += str_starts_with(token->text, "float") && token->pos.source &&
                 strncmp(token->pos.source->text.ptr + token->pos.offset, "float", 5) != 0;
    return count;
}

static bool same_body(const Decl *a, const Decl *b)
{
    Span left = span_slice(a->tokens, body_start(a), a->tokens.count);
    Span right = span_slice(b->tokens, body_start(b), b->tokens.count);
    bool same = left.count == right.count;
    for (size_t i = 0; same && i < left.count; i++)
        same = str_equal(left.items[i].text, right.items[i].text);
    return same;
}

/* Overloads that differ only in precision are one function here, and the widest is kept. */
static bool yields_to_twin(Walk *walk, const Decl *function)
{
    DeclList named = decls_named(walk->unit->decls, function->self.name);
    VEC_EACH (entry, named) {
        const Decl *twin = *entry;
        if (twin == function || !twin->has_body || !walk_spend(walk, twin->tokens.count) ||
            !decl_same_parameters(twin, function))
            continue;
        size_t own = narrow_types(function), other = narrow_types(twin);
        if (!own || own < other || (own == other && function->index < twin->index))
            continue;
        if (!same_body(function, twin))
            diag_warning(walk->diags, function->self.pos, ID_PRECISION,
                         "'half' and 'fixed' are 'float' here, so this overload of '%.*s' gives "
                         "way to another with the same parameters",
                         STR_ARG(function->self.name));
        return true;
    }
    return false;
}

static void read_function(Walk *walk, const Decl *function)
{
    bool yields = yields_to_twin(walk, function);
    take_through(walk, span_find(walk->in, 0, "{") - 1);
    VEC_EACH (token, walk->out)
        if (str_is(token->text, "uniform")) /* on a parameter, where it means nothing */
            token->kind = TOKEN_DROPPED;
    if (yields) {
        walk_insert(walk, walk->out.count, ";");
        return;
    }
    VEC_EACH (parameter, function->fields) {
        VEC_PUSH(walk->arena, walk->locals,
                 (Local){.name = parameter->name, .type = walk_field_type(walk, parameter)});
        for (size_t at = 0; at < walk->out.count && walk_spend(walk, 1); at++)
            walk->out.items[at].local |= walk->out.items[at].text.ptr == parameter->name.ptr;
    }
    read_statements(walk);
}

static Span without_dropped(Arena *arena, Span tokens)
{
    Span kept = {NEW_ARRAY(arena, Token, tokens.count), 0};
    VEC_EACH (token, tokens)
        if (token->kind != TOKEN_DROPPED)
            kept.items[kept.count++] = *token;
    return kept;
}

static bool has_methods(const Decl *decl)
{
    return decl->kind == DECL_STRUCT &&
           span_find(decl->tokens, body_start(decl) + 1, "{") < decl->tokens.count;
}

const Span *cg_translate(Arena *arena, Diags *diags, const Resources *resources, const Unit *unit)
{
    Span *translated = NEW_ARRAY(arena, Span, unit->decls->all.count);
    Walk walk = {.arena = arena, .diags = diags, .resources = resources, .unit = unit};
    VEC_EACH (entry, unit->decls->all) {
        const Decl *decl = *entry;
        translated[decl->index] = decl->tokens;
        if (walk.stopped || !(decl->has_body || decl->kind == DECL_VARIABLE || has_methods(decl)))
            continue;
        walk.in = without_dropped(arena, decl->tokens);
        walk.index = decl->index;
        walk.at = walk.out.count = walk.locals.count = 0;
        if (decl->has_body)
            read_function(&walk, decl);
        else
            read_statements(&walk);
        translated[decl->index] = without_dropped(arena, SPAN_OF(walk.out));
    }
    return translated;
}
