#include "language/hlsl/resolve.h"

#include "language/hlsl/intrinsics.h"

Symbol *resolve_name(const Checker *checker, const SymbolTable *scope, const Token *name,
                     unsigned wanted)
{
    if (!scope)
        return table_look_up(checker->table, name, wanted, checker->horizon);
    Symbol *symbol = table_find(scope, name->text, wanted, SIZE_MAX);
    return symbol || scope->enclosing
               ? symbol
               : table_look_up(&checker->part->globals, name, wanted, checker->horizon);
}

Expr *report_unknown_name(Checker *checker, const SymbolTable *scope, const Token *name,
                          unsigned wanted)
{
    if (!scope && table_look_up(checker->table, name, wanted, SIZE_MAX))
        return check_error(checker, name, ID_COMPILE, "'%.*s' is used before its declaration",
                           STR_ARG(name->text));
    Names known = {0};
    table_list_names(checker->arena, scope ? scope : checker->table, wanted, &known);
    if (wanted & (WANT_TYPE | WANT_FUNCTION))
        type_builtin_names(checker->arena, &known);
    if (wanted & WANT_FUNCTION)
        intrinsic_list_names(checker->arena, NULL, &known);
    return check_error(checker, name, ID_COMPILE, "unknown %s '%.*s'%s",
                       wanted == WANT_TYPE       ? "type"
                       : wanted == WANT_FUNCTION ? "function"
                                                 : "name",
                       STR_ARG(name->text),
                       names_suggest(checker->arena, &known, str_dup(checker->arena, name->text)));
}

Expr *resolve_call(Checker *checker, const Call *call, Symbol *function, bool is_intrinsic)
{
    bool is_own = function && function->table->part == checker->part;
    Symbols named =
        symbol_overloads(checker->arena, function, is_own ? checker->horizon : SIZE_MAX);
    Symbols overloads = {0};
    VEC_EACH (overload, named)
        if (!is_intrinsic || *overload != checker->owner)
            VEC_PUSH(checker->arena, overloads, *overload);
    if (exprs_failed(call->arguments.items, call->arguments.count)) {
        if (overloads.count == 1) /* it may have errors of its own */
            checker->complete(checker, overloads.items[0]);
        return expr_failed(checker, call->name);
    }
    Choice choice = call_choose(call, overloads);
    Expr *expr = is_intrinsic && !choice.keeps_shapes ? check_intrinsic(checker, call) : NULL;
    if (expr || choice.function)
        return expr ? expr : check_call(checker, call, choice.function);
    if (!is_intrinsic)
        return call_refuse(checker, call, overloads);
    return check_error(checker, call->name, ID_COMPILE, "'%.*s' does not take (%s)",
                       STR_ARG(call->name->text), call_argument_types(checker, call));
}

Expr *resolve_method(Checker *checker, const Call *call)
{
    Type type = call->object->type;
    Str name = call->name->text;
    Names known = {0};
    if (!type.kind)
        return call->object;
    if (type.kind == TYPE_STRUCT) {
        Symbol *method = table_find(type.structure->table, name, WANT_FUNCTION, SIZE_MAX);
        if (method)
            return resolve_call(checker, call, method, false);
        table_list_names(checker->arena, type.structure->table, WANT_FUNCTION, &known);
    } else if (type.kind == TYPE_TEXTURE || type_is_storage(type)) {
        intrinsic_list_names(checker->arena, &type, &known);
        if (names_find(&known, str_dup(checker->arena, name)) >= 0)
            return resolve_call(checker, call, NULL, true);
    }
    return check_error(checker, call->name, ID_COMPILE, "%s has no method '%.*s'%s",
                       one_of(checker, type), STR_ARG(name),
                       names_suggest(checker->arena, &known, str_dup(checker->arena, name)));
}
