#include "generator/cg_walk.h"

enum { MAX_WORK = 100000000, TOKEN_COST = 50, MAX_TYPEDEF_DEPTH = 8 };

bool walk_is(const Walk *walk, const char *words)
{
    return walk->at < walk->in.count && str_in(walk->in.items[walk->at].text, words);
}

void walk_take(Walk *walk)
{
    if (walk->at < walk->in.count)
        VEC_PUSH(walk->arena, walk->out, walk->in.items[walk->at++]);
}

bool walk_accept(Walk *walk, const char *text)
{
    bool found = span_is(walk->in, walk->at, text);
    if (found)
        walk_take(walk);
    return found;
}

bool walk_stop(Walk *walk, const char *message)
{
    if (!walk->stopped)
        diag_error(walk->diags, walk->in.items[walk->at - (walk->at > 0)].pos, ID_LIMIT, "%s",
                   message);
    walk->stopped = true;
    walk->at = walk->in.count;
    return false;
}

bool walk_spend(Walk *walk, size_t steps)
{
    walk->work += steps;
    return walk->work <= MAX_WORK || walk_stop(walk, "the code is too large to translate");
}

void walk_insert(Walk *walk, size_t at, const char *text)
{
    if (walk->stopped)
        return;
    size_t count = walk->out.count;
    Pos pos = walk->out.items[at < count ? at : count - 1].pos;
    Tokens tokens = tokens_from_text(walk->arena, str_from(text), pos);
    if (!walk_spend(walk, count - at + tokens.count * TOKEN_COST))
        return;
    tokens_append(walk->arena, &walk->out, SPAN_OF(tokens));
    memmove(&walk->out.items[at + tokens.count], &walk->out.items[at],
            (count - at) * sizeof(Token));
    memcpy(&walk->out.items[at], tokens.items, tokens.count * sizeof(Token));
}

void walk_replace(Walk *walk, size_t at, const char *text)
{
    if (walk->stopped)
        return;
    walk->out.items[at].kind = TOKEN_DROPPED;
    walk_insert(walk, at, text);
}

void walk_cast(Walk *walk, Expr expr, const ValueType *to)
{
    const ValueType *from = number_of(expr);
    if (!from || !to || text_equal(spelling_of(from), spelling_of(to)))
        return;
    walk_insert(walk, expr.end, "))");
    walk_insert(walk, expr.start, text_format(walk->arena, "((%s)(", spelling_of(to)));
}

void walk_mark_written(Walk *walk, Expr target)
{
    size_t at = target.start;
    while (span_is(SPAN_OF(walk->out), at, "("))
        at++;
    if (at < target.end)
        walk->out.items[at].written = true;
}

Type walk_type_named(const Walk *walk, Str name)
{
    Type type = {0};
    for (int depth = 0; depth < MAX_TYPEDEF_DEPTH; depth++) {
        type.value = type_spelt(LANGUAGE_HLSL, name);
        type.structure = type.value ? NULL : unit_find(walk->unit, name, DECL_STRUCT);
        const Decl *alias = type.value ? NULL : unit_find(walk->unit, name, DECL_OTHER);
        if (!alias || alias->tokens.count != 4) /* typedef, a type, the name and ';' */
            break;
        name = alias->tokens.items[1].text;
    }
    return type;
}

Type walk_field_type(const Walk *walk, const Field *field)
{
    Type type = walk_type_named(walk, field->type);
    type.texel = type_spelt(LANGUAGE_HLSL, field->element);
    type.dimensions = field->dimensions;
    return type;
}

static bool find_declared(const Walk *walk, const Decls *decls, Str name, Expr *expr)
{
    DeclList named = decls_named(decls, name);
    VEC_EACH (entry, named) {
        const Decl *decl = *entry;
        const Field *field = decl_field(decl, name);
        Value value;
        if (decl->kind == DECL_STRUCT && !str_equal(decl->self.name, name)) {
            expr->type.structure = decl;
            return true;
        }
        if (field && (decl->kind == DECL_UNIFORM || decl->kind == DECL_VARIABLE)) {
            expr->type = walk_field_type(walk, field);
            expr->constant = decl->kind == DECL_VARIABLE && decl->is_const &&
                             field->initialiser.count &&
                             decls_constants(walk->arena, decls, field->initialiser, &value);
            return true;
        }
    }
    return false;
}

static bool find_global(const Walk *walk, Str name, Expr *expr)
{
    if (find_declared(walk, walk->unit->decls, name, expr))
        return true;
    const Block *block;
    const Uniform *uniform = resources_uniform(walk->resources, name, &block);
    const Texture *texture = resources_texture(walk->resources, name);
    const Property *property = uniform ? &uniform->property : texture ? &texture->property : NULL;
    if (property)
        expr->type = (Type){.value = property->type, .dimensions = property->count != 0};
    return property || find_declared(walk, walk->unit->library->decls, name, expr);
}

Expr walk_variable(Walk *walk)
{
    Expr expr = {.start = walk->out.count, .end = walk->out.count + 1};
    Str name = walk->in.items[walk->at].text;
    walk_take(walk);
    Local *found = NULL, *ended = NULL;
    for (size_t i = walk->locals.count; !found && i-- > 0 && walk_spend(walk, 1);) {
        Local *local = &walk->locals.items[i];
        if (!str_equal(local->name, name))
            continue;
        if (!local->loop_end || walk->at <= local->loop_end)
            found = local;
        else if (!ended)
            ended = local;
    }
    if (!found && !find_global(walk, name, &expr) && ended) {
        found = ended;
        found->used_after_loop = true;
    }
    if (found) {
        walk->out.items[expr.start].local = true;
        expr.type = found->type;
        expr.constant = found->constant;
    }
    return expr;
}

const ValueType *with_scalar(const ValueType *type, ScalarKind scalar)
{
    return type ? type_shaped(scalar, type->rows, type->columns) : NULL;
}

const ValueType *common_type(const ValueType *a, const ValueType *b)
{
    static const int RANK[] = {
        [SCALAR_BOOL] = 0, [SCALAR_INT] = 1, [SCALAR_UINT] = 2, [SCALAR_FLOAT] = 3};
    if (!a || !b)
        return NULL;
    ScalarKind scalar = RANK[a->scalar] > RANK[b->scalar] ? a->scalar : b->scalar;
    if (is_scalar(a) || is_scalar(b))
        return with_scalar(is_scalar(a) ? b : a, scalar);
    if (is_matrix(a) != is_matrix(b))
        return NULL;
    return type_shaped(scalar, a->rows < b->rows ? a->rows : b->rows,
                       a->columns < b->columns ? a->columns : b->columns);
}
