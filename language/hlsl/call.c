#include "language/hlsl/call.h"

#include "language/hlsl/access.h"

#include <assert.h>

static int argument_cost(const Expr *argument, const Symbol *parameter)
{
    const Field *wanted = &parameter->self;
    int in = wanted->qualifiers & IS_IN ? type_conversion_cost(argument->type, wanted->type) : 0;
    int out = wanted->qualifiers & IS_OUT ? type_conversion_cost(wanted->type, argument->type) : 0;
    /* A longer vector, or a derived struct, is passed by its first part. */
    bool by_part =
        out >= COST_IMPOSSIBLE && wanted->qualifiers & IS_IN &&
        (argument->type.kind == TYPE_STRUCT ||
         (type_is_number(argument->type) && argument->type.scalar == wanted->type.scalar));
    return by_part || in > out ? in : out;
}

/* Direct3D's compiler would rather spread a scalar than change its type, and rather do either than
 * cut a vector down. The library's types are not exactly Unity's, so there a shape comes first. */
static int64_t rank(int cost, const Symbol *function)
{
    int64_t shape = cost % COST_OF_CUTTING / COST_OF_SHAPE, scalar = cost % COST_OF_SHAPE,
            cuts = cost >= COST_OF_CUTTING;
    return cuts << 40 | scalar << 12 | shape << (pos_is_users(function->self.pos) ? 0 : 28);
}

static bool takes_count(const Symbol *function, size_t count)
{
    const Symbols *parameters = &function->parameters;
    count += function->is_method;
    return count == parameters->count ||
           (count < parameters->count && parameters->items[count]->source.count);
}

Choice call_choose(const Call *call, Symbols overloads)
{
    Choice choice = {0};
    int64_t least = INT64_MAX;
    VEC_EACH (entry, overloads) {
        Symbol *function = *entry;
        int64_t total = 0;
        int worst = takes_count(function, call->arguments.count) ? 0 : COST_IMPOSSIBLE;
        for (size_t i = 0; i < call->arguments.count && worst < COST_IMPOSSIBLE; i++) {
            int cost = argument_cost(call->arguments.items[i],
                                     function->parameters.items[i + function->is_method]);
            total += rank(cost, function);
            worst = cost > worst ? cost : worst;
        }
        if (worst < COST_IMPOSSIBLE && total < least) {
            least = total;
            choice = (Choice){function, worst < COST_OF_SHAPE};
        }
    }
    return choice;
}

const char *call_argument_types(Checker *checker, const Call *call)
{
    Names types = {0};
    VEC_EACH (argument, call->arguments)
        VEC_PUSH(checker->arena, types, text_of(checker, (*argument)->type));
    return names_join(checker->arena, &types, ", ");
}

static const char *parameter_types(Checker *checker, const Symbol *function)
{
    Names types = {0};
    for (size_t i = function->is_method; i < function->parameters.count; i++) {
        const Field *field = &function->parameters.items[i]->self;
        const char *direction = field->qualifiers & IS_IN ? "inout " : "out ";
        VEC_PUSH(checker->arena, types,
                 text_format(checker->arena, "%s%s", field->qualifiers & IS_OUT ? direction : "",
                             text_of(checker, field->type)));
    }
    return text_format(checker->arena, "(%s)", names_join(checker->arena, &types, ", "));
}

Expr *call_refuse(Checker *checker, const Call *call, Symbols overloads)
{
    enum { MOST_LISTED = 6 };
    Names forms = {0};
    VEC_EACH (function, overloads) {
        if ((*function)->faults) {
            checker->complete(checker, *function);
            return expr_failed(checker, call->name);
        }
        if (forms.count < MOST_LISTED)
            names_add(checker->arena, &forms, parameter_types(checker, *function));
    }
    return check_error(checker, call->name, ID_COMPILE, "'%.*s' takes %s, not (%s)",
                       STR_ARG(call->name->text), names_join(checker->arena, &forms, " or "),
                       call_argument_types(checker, call));
}

Expr *check_out(Checker *checker, Expr *place, Type type, bool copies_in)
{
    if (type_conversion_cost(type, place->type) >= COST_IMPOSSIBLE)
        place = check_convert(checker, place, type);
    if (!check_written(checker, place->at, place))
        return expr_failed(checker, place->at);
    Expr *out = expr_create(checker, EXPR_OUT, place->at, type, &place, 1);
    out->copies_in = copies_in;
    return out;
}

/* `sampler_Tex` is the sampler that `_Tex` is bound with. */
static void check_sampler(Checker *checker, const Expr *call, const Expr *texture,
                          const Expr *sampler)
{
    if (sampler->kind != EXPR_VARIABLE || sampler->symbol->kind != SYMBOL_STATIC ||
        texture->kind != EXPR_VARIABLE || checker->part->has_own_samplers)
        return;
    Str name = sampler->symbol->self.name, own = texture->symbol->self.name;
    size_t prefix = str_starts_with(name, "sampler") ? strlen("sampler") : 0;
    bool is_other = texture->symbol->kind == SYMBOL_UNIFORM
                        ? !str_equal((Str){name.ptr + prefix, name.len - prefix}, own)
                        : call->kind == EXPR_OPERATION;
    if (is_other && !str_starts_with(name, "mg_") && !str_starts_with(own, "mg_"))
        check_warning(checker, sampler->at, ID_SAMPLER,
                      "'%.*s' has no effect: every texture is bound with a sampler of its own, so "
                      "give '%.*s' the filtering and wrapping that this one has",
                      STR_ARG(name), STR_ARG(own));
}

Expr *check_textures(Checker *checker, Expr *call)
{
    for (size_t i = 0; i < call->count; i++) {
        const Expr *texture = call->operands[i];
        if (texture->type.kind == TYPE_TEXTURE && i + 1 < call->count &&
            call->operands[i + 1]->type.kind == TYPE_SAMPLER)
            check_sampler(checker, call, texture, call->operands[i + 1]);
        if (type_is_storage(texture->type) && texture->kind != EXPR_VARIABLE)
            return check_error(checker, texture->at, ID_UNSUPPORTED,
                               "a buffer or an image must be named directly");
        if (!expr_takes_texture(call, i))
            continue;
        bool compares = call->kind == EXPR_CALL ? call->symbol->parameters.items[i]->is_compared
                                                : call->operation->flags & OP_COMPARES;
        assert(texture->kind != EXPR_VARIABLE || texture->symbol);
        if (texture->kind == EXPR_VARIABLE && texture->symbol->kind == SYMBOL_PARAMETER) {
            texture->symbol->loose_uses--;
            texture->symbol->is_compared |= compares;
        } else if (compares && !expr_uniform_texture(texture)) {
            return check_error(checker, texture->at, ID_UNSUPPORTED,
                               "a texture that is read with a comparison must be named directly, "
                               "or be a parameter");
        }
    }
    return call;
}

/* A method may change its object. When that is no place, the change is lost. */
static Expr *pass_object(Checker *checker, const Call *call, const Symbol *this)
{
    Expr *object = call->object ? call->object : check_this(checker, call->name);
    if (!object)
        return check_error(checker, call->name, ID_COMPILE, "the method '%.*s' needs an object",
                           STR_ARG(call->name->text));
    object = check_convert(checker, object, this->self.type);
    const Symbol *root = expr_root(object);
    bool is_place = root && !(root->self.qualifiers & IS_CONST);
    return this->is_written && is_place ? check_out(checker, object, this->self.type, true)
                                        : object;
}

static Expr *pass_argument(Checker *checker, const Call *call, const Symbol *function, size_t index)
{
    const Symbol *parameter = function->parameters.items[index];
    if (function->is_method && index == 0)
        return pass_object(checker, call, parameter);
    index -= function->is_method;
    if (index >= call->arguments.count)
        return parameter->value ? parameter->value
                                : check_error(checker, call->name, ID_COMPILE,
                                              "this call gives no value for '%.*s'",
                                              STR_ARG(parameter->self.name));
    Expr *argument = call->arguments.items[index];
    unsigned qualifiers = parameter->self.qualifiers;
    return qualifiers & IS_OUT
               ? check_out(checker, argument, parameter->self.type, qualifiers & IS_IN)
               : check_convert(checker, argument, parameter->self.type);
}

Expr *check_call(Checker *checker, const Call *call, Symbol *function)
{
    const Token *name = call->name;
    if (function->state == SYMBOL_CHECKING)
        return check_error(checker, name, ID_COMPILE,
                           "'%.*s' leads back to itself, and a shader cannot recurse",
                           STR_ARG(name->text));
    checker->complete(checker, function);
    if (function->faults)
        return expr_failed(checker, name);
    const Source *source = function->self.pos.source;
    if (!function->source.count && !symbol_is_foreign(function) && !(source && source->builtin))
        return check_error(checker, name, ID_COMPILE, "'%.*s' is declared, but has no body",
                           STR_ARG(name->text));
    Exprs passed = {0};
    bool writes = false;
    for (size_t i = 0; i < function->parameters.count; i++) {
        Expr *argument = pass_argument(checker, call, function, i);
        writes |= argument->kind == EXPR_OUT;
        VEC_PUSH(checker->arena, passed, argument);
    }
    Expr *expr =
        expr_create(checker, EXPR_CALL, name, function->self.type, passed.items, passed.count);
    expr->symbol = function;
    expr->has_effects |= writes || function->has_effects;
    if (checker->owner)
        checker->owner->has_effects |= function->has_effects;
    return check_textures(checker, expr);
}

Expr *check_formula(Checker *checker, const Token *at, const char *name, Type type, Exprs arguments)
{
    Call call = {.name = at, .arguments = arguments};
    Symbol *function = checker->formula(checker, name, type);
    Symbols only = {&function, 1, 1};
    return call_choose(&call, only).function ? check_call(checker, &call, function)
                                             : call_refuse(checker, &call, only);
}
