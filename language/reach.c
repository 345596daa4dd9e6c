#include "language/reach.h"

#include "language/hlsl/hlsl.h"
#include "language/symbols.h"

/* The symbol whose tree or tokens are being followed. */
typedef struct {
    Reach *reach;
    const Symbol *symbol;
    const Token *caller;
} Walk;

Reach *reach_create(Arena *arena, Diags *diags, bool has_pixels)
{
    Reach *reach = NEW(arena, Reach);
    *reach = (Reach){.arena = arena, .diags = diags, .has_pixels = has_pixels};
    reach->seen.arena = reach->by_symbol.arena = reach->spelt.arena = reach->samplers.arena = arena;
    return reach;
}

bool reach_has(const Reach *reach, const Symbol *symbol)
{
    return map_get(&reach->seen, KEY_OF(symbol)) != NULL;
}

External *reach_external(const Reach *reach, const Symbol *symbol)
{
    return map_get(&reach->by_symbol, KEY_OF(symbol));
}

static const Token *users_token(const Walk *walk, const Token *at)
{
    return at && (pos_is_users(at->pos) || !walk->caller) ? at : walk->caller;
}

static void add_symbol(const Walk *walk, Symbol *symbol, const Token *at)
{
    Reach *reach = walk->reach;
    if (!map_add(&reach->seen, KEY_OF(symbol)))
        return;
    hlsl_check(symbol, reach->diags);
    VEC_PUSH(reach->arena, reach->symbols, symbol);
    VEC_PUSH(reach->arena, reach->callers, users_token(walk, at));
}

static void add_type(const Walk *walk, Type type)
{
    const Struct *structure = type_innermost(type).structure;
    if (type.kind == TYPE_BUFFER && !type.object->is_single)
        add_type(walk, *type.object->element);
    if (type_innermost(type).kind != TYPE_STRUCT || !map_add(&walk->reach->seen, KEY_OF(structure)))
        return;
    VEC_PUSH(walk->reach->arena, walk->reach->structs, structure);
    if (structure->foreign)
        add_symbol(walk, structure->foreign, NULL);
    VEC_EACH (field, structure->fields)
        add_type(walk, field->type);
}

static void refuse(const Walk *walk, const Token *at, DiagId id, const char *message)
{
    part_report(walk->symbol->table->part, walk->reach->diags, DIAG_ERROR, users_token(walk, at),
                id, message);
}

static void need_group(const Walk *walk, const Token *at, Str name)
{
    if (!walk->reach->has_groups)
        refuse(
            walk, at, ID_COMPILE,
            text_format(walk->reach->arena, "'%.*s' is for the compute stage only", STR_ARG(name)));
}

/* Gives NULL for what is no external. */
static External *add_variable(const Walk *walk, Symbol *symbol, const Token *at)
{
    Reach *reach = walk->reach;
    if (symbol->kind == SYMBOL_LOCAL || symbol->kind == SYMBOL_PARAMETER)
        return NULL;
    External *external = reach_external(reach, symbol);
    if (external)
        return external;
    hlsl_check(symbol, reach->diags);
    if (symbol->self.qualifiers & IS_SHARED && !symbol_is_foreign(symbol))
        need_group(walk, at, symbol->self.name);
    if (symbol->self.type.kind == TYPE_BUFFER)
        add_type(walk, symbol->self.type);
    if (symbol->kind == SYMBOL_STATIC ||
        (symbol->value && !reach->is_supplied(reach->context, symbol->self.name))) {
        add_symbol(walk, symbol, at);
        return NULL;
    }
    VEC_EACH (other, reach->externals)
        if (str_equal((*other)->symbol->self.name, symbol->self.name) &&
            (*other)->symbol->kind == symbol->kind &&
            type_same((*other)->symbol->self.type, symbol->self.type))
            external = *other;
    if (!external) {
        external = NEW(reach->arena, External);
        *external = (External){.symbol = symbol, .at = users_token(walk, at)};
        VEC_PUSH(reach->arena, reach->externals, external);
    }
    map_put(&reach->by_symbol, KEY_OF(symbol), external);
    return external;
}

static void note_texture(const Expr *expr, size_t index, External *texture)
{
    if (!expr_takes_texture(expr, index)) {
        texture->is_loose = true;
    } else if (expr->kind == EXPR_CALL) {
        texture->is_compared |= expr->symbol->parameters.items[index]->is_compared;
        texture->is_read |= !expr->symbol->parameters.items[index]->is_compared;
    } else {
        texture->is_compared |= (expr->operation->flags & OP_COMPARES) != 0;
        texture->is_read |= (expr->operation->flags & OP_READS) != 0;
    }
}

bool expr_may_borrow_sampler(const Expr *expr)
{
    if (expr->kind != EXPR_OPERATION || expr->count < 2 ||
        expr->operands[0]->type.kind != TYPE_TEXTURE ||
        expr->operands[1]->type.kind != TYPE_SAMPLER)
        return false;
    const Expr *texture = expr->operands[0], *sampler = expr->operands[1];
    if (sampler->kind != EXPR_VARIABLE || sampler->symbol->kind != SYMBOL_STATIC)
        return true;
    Str name = sampler->symbol->self.name;
    size_t prefix = strlen("sampler");
    return !str_starts_with(name, "mg_") &&
           !(texture->kind == EXPR_VARIABLE && texture->symbol->kind == SYMBOL_UNIFORM &&
             str_starts_with(name, "sampler") &&
             str_equal((Str){name.ptr + prefix, name.len - prefix}, texture->symbol->self.name));
}

/* Through a parameter it may be the counter of any buffer that is passed. */
static void note_operation(const Walk *walk, const Expr *expr)
{
    Reach *reach = walk->reach;
    unsigned flags = expr->operation->flags;
    reach->has_fence |= (flags & OP_FENCE) != 0;
    reach->lends_samplers |= expr_may_borrow_sampler(expr);
    if (flags & OP_GROUP)
        need_group(walk, expr->at, expr->at->text);
    if (!(flags & OP_COUNTS))
        return;
    const Expr *buffer = expr->operands[0];
    External *direct = reach_external(reach, buffer->symbol);
    if (direct)
        direct->is_counted = true;
    VEC_EACH (other, reach->externals)
        (*other)->is_counted |=
            !direct && (*other)->is_loose && type_same((*other)->symbol->self.type, buffer->type);
}

static External *walk_expr(const Walk *walk, const Expr *expr)
{
    Reach *reach = walk->reach;
    add_type(walk, expr->type);
    if (expr->kind == EXPR_VARIABLE)
        return add_variable(walk, expr->symbol, expr->at);
    External *array = NULL; /* of textures, which its element stands for */
    for (size_t i = 0; i < expr->count; i++) {
        External *external = walk_expr(walk, expr->operands[i]);
        if (!external)
            continue;
        if (expr->operands[i]->type.kind == TYPE_TEXTURE)
            note_texture(expr, i, external);
        else if (expr->kind == EXPR_INDEX && expr->type.kind == TYPE_TEXTURE)
            array = external;
        else
            external->is_loose |= expr->kind != EXPR_INDEX;
    }
    if (expr->kind == EXPR_OPERATION)
        note_operation(walk, expr);
    if (expr->kind == EXPR_CALL)
        add_symbol(walk, expr->symbol, expr->at);
    External *written = expr->kind == EXPR_ASSIGN || expr->kind == EXPR_OUT
                            ? reach_external(reach, expr_root(expr->operands[0]))
                            : NULL;
    if (written)
        written->is_written = true;
    if (expr->kind == EXPR_OPERATION && expr->operation->flags & OP_PIXEL && !reach->has_pixels)
        part_report(walk->symbol->table->part, reach->diags, DIAG_WARNING,
                    users_token(walk, expr->at), ID_COMPILE,
                    text_format(reach->arena,
                                "'%.*s' needs the neighbouring pixels, so in this stage it gives 0",
                                STR_ARG(users_token(walk, expr->at)->text)));
    return array;
}

static void walk_value(const Walk *walk, const Expr *expr)
{
    External *external = expr ? walk_expr(walk, expr) : NULL;
    if (external)
        external->is_loose = true;
}

static void walk_stmts(const Walk *walk, const Stmt *stmt)
{
    for (; stmt; stmt = stmt->next) {
        if (stmt->kind == STMT_DISCARD && !walk->reach->has_pixels)
            part_report(walk->symbol->table->part, walk->reach->diags, DIAG_ERROR,
                        users_token(walk, stmt->at), ID_COMPILE,
                        "only the fragment stage has a pixel to discard");
        if (stmt->variable) {
            add_type(walk, stmt->variable->self.type);
            add_variable(walk, stmt->variable, stmt->at);
            walk_value(walk, stmt->variable->value);
        }
        walk_value(walk, stmt->value);
        walk_value(walk, stmt->step);
        walk_stmts(walk, stmt->body);
        walk_stmts(walk, stmt->otherwise);
    }
}

/* Foreign code is judged by its looks: `_X = `, `_X.xy *= `, `_X[i]++` or `++_X`. */
static bool is_assignment(Span span, size_t at)
{
    size_t next = at + 1;
    while (span_is(span, next, ".") || span_is(span, next, "["))
        next = span_is(span, next, ".") ? next + 2 : span_closing(span, next) + 1;
    if (at && (span_is_name(span, at - 1) && !str_in(span.items[at - 1].text, "else do return")))
        return false; /* a local of the same name is being declared */
    return (next < span.count &&
            str_in(span.items[next].text, "= += -= *= /= %= &= |= ^= <<= >>= ++ --")) ||
           (at && str_in(span.items[at - 1].text, "++ --"));
}

/* The foreign code's own function hides an outer one that has the same parameters. */
static void add_overloads(const Walk *walk, Symbol *function, const Token *at)
{
    Symbols overloads = symbol_overloads(walk->reach->arena, function, SIZE_MAX);
    VEC_EACH (overload, overloads) {
        bool hidden = false;
        for (Symbol **own = overloads.items; own < overload; own++)
            hidden |= (*own)->table != (*overload)->table &&
                      symbol_same_parameters(*own, *overload, type_same);
        if (!hidden) {
            map_add(&walk->reach->spelt, KEY_OF(*overload));
            add_symbol(walk, *overload, at);
        }
    }
}

static void walk_tokens(const Walk *walk, Span span)
{
    for (size_t at = 0; at < span.count; at++) {
        const Token *token = &span.items[at];
        Symbol *symbol = token->kind == TOKEN_NAME && !(at && span_is(span, at - 1, "."))
                             ? table_look_up(walk->symbol->table, token, WANT_ANY, SIZE_MAX)
                             : NULL;
        if (!symbol)
            continue;
        map_add(&walk->reach->spelt, KEY_OF(symbol));
        if (symbol->kind == SYMBOL_FUNCTION) {
            add_overloads(walk, symbol, token);
        } else if (symbol->kind == SYMBOL_TYPE) {
            map_add(&walk->reach->spelt, KEY_OF(symbol->self.type.structure));
            add_type(walk, symbol->self.type);
        } else if (symbol->kind != SYMBOL_NAMESPACE) {
            External *external = add_variable(walk, symbol, token);
            if (!external)
                continue;
            external->is_spelt = true;
            external->is_written |= is_assignment(span, at);
        }
    }
}

static void walk_symbol(const Walk *walk, Symbol *symbol)
{
    if (symbol->buffer)
        add_variable(walk, symbol->buffer, NULL);
    if (symbol->declared_with)
        add_symbol(walk, symbol->declared_with, NULL);
    else if (symbol_is_foreign(symbol))
        walk_tokens(walk, symbol->foreign);
    if (symbol_is_foreign(symbol))
        return;
    add_type(walk, symbol->self.type);
    VEC_EACH (parameter, symbol->parameters)
        add_type(walk, (*parameter)->self.type);
    walk_value(walk, symbol->value);
    walk_stmts(walk, symbol->body);
}

void reach_add(Reach *reach, Symbol *symbol)
{
    add_symbol(&(Walk){.reach = reach}, symbol, NULL);
    for (; reach->done < reach->symbols.count; reach->done++) {
        Symbol *next = reach->symbols.items[reach->done];
        walk_symbol(&(Walk){reach, next, reach->callers.items[reach->done]}, next);
    }
}
