#include "language/hlsl/hlsl.h"

#include "language/hlsl/parse_declaration.h"
#include "language/hlsl/parse_expression.h"
#include "language/hlsl/parse_statement.h"

#include <assert.h>

/* Kept with the outermost part, and so read once for a whole run. */
typedef struct Formulas {
    Part *part;
    Map sources, instances;
} Formulas;

static void complete(const Checker *user, Symbol *symbol);
static Symbol *formula(const Checker *user, const char *name, Type type);

static Parser parser_for(SymbolTable *table, Span tokens)
{
    Part *part = table->part;
    Checker checker = {
        part->arena,       part, part->diags, table, .horizon = SIZE_MAX, .complete = complete,
        .formula = formula};
    return (Parser){.checker = checker, .in = tokens};
}

static Parser parser_inside(const Checker *user, Symbol *symbol, Span tokens)
{
    Parser parser = parser_for(symbol->table, tokens);
    parser.checker.owner = symbol;
    parser.checker.horizon = symbol->defined;
    parser.checker.outer_depth = user->outer_depth + user->depth + 1;
    return parser;
}

static Expr *check_value(const Checker *user, Symbol *owner, const Symbol *variable)
{
    Parser parser = parser_inside(user, owner, variable->source);
    Expr *value = parse_initialiser(&parser, variable->self.type);
    if (parser_goes_on(&parser))
        parser_expect(&parser, ";");
    return value;
}

static void check_function(const Checker *user, Symbol *function)
{
    Parser parser = parser_inside(user, function, function->source);
    parser.checker.table = table_create(function->table);
    VEC_EACH (parameter, function->parameters) {
        if ((*parameter)->source.count)
            (*parameter)->value = check_value(user, function, *parameter);
        (*parameter)->state = SYMBOL_CHECKED;
        if ((*parameter)->self.name.len)
            table_add(parser.checker.table, *parameter);
    }
    if (function->source.count)
        function->body = parse_body(&parser);
    Symbol *this = function->is_method ? function->parameters.items[0] : NULL;
    if (this && this->is_written)
        this->self.qualifiers |= IS_OUT;
}

static void complete(const Checker *user, Symbol *symbol)
{
    if (symbol->faults)
        diags_append(user->diags, symbol->faults);
    if (symbol->state != SYMBOL_UNCHECKED || symbol->faults || symbol_is_foreign(symbol))
        return;
    symbol->state = SYMBOL_CHECKING;
    /* A uniform of the library has its default as a constant, for a material without it. */
    bool has_value = symbol->kind == SYMBOL_STATIC ||
                     (symbol->kind == SYMBOL_UNIFORM && !pos_is_users(symbol->self.pos));
    if (symbol->kind == SYMBOL_FUNCTION) {
        check_function(user, symbol);
    } else if (has_value && symbol->source.count) {
        symbol->value = check_value(user, symbol, symbol);
        if (symbol->self.type.kind == TYPE_ARRAY)
            symbol->self.type = symbol->value->type;
    }
    symbol->state = SYMBOL_CHECKED;
}

static Formulas *read_formulas(Part *root)
{
    Arena *arena = root->arena;
    Formulas *formulas = NEW(arena, Formulas);
    *formulas =
        (Formulas){part_create(arena, root->diags, NULL), {.arena = arena}, {.arena = arena}};
    formulas->part->formulas = formulas;
    const Source *source = source_embedded(arena, "language/assets/formulas.hlsl");
    Tokens tokens = tokens_from_code(arena, &(Code){.source = source, .text = source->text});
    for (Span rest = SPAN_OF(tokens); rest.count;) {
        Span one = span_slice(rest, 0, span_closing(rest, span_find(rest, 0, "{")) + 1);
        assert(one.items && one.count > 1);
        map_put(&formulas->sources, one.items[1].text, arena_copy(arena, &one, sizeof one));
        rest = span_slice(rest, one.count, rest.count);
    }
    return formulas;
}

static SymbolTable *bind_type(Formulas *formulas, Type type)
{
    SymbolTable *table = table_create(&formulas->part->globals);
    const Field aliases[] = {{str_from("T"), .type = type},
                             {str_from("Float"), .type = type_with_scalar(type, SCALAR_FLOAT)},
                             {str_from("Int"), .type = type_with_scalar(type, SCALAR_INT)},
                             {str_from("Uint"), .type = type_with_scalar(type, SCALAR_UINT)},
                             {str_from("Bool"), .type = type_with_scalar(type, SCALAR_BOOL)}};
    for (size_t i = 0; i < COUNT_OF(aliases); i++)
        table_add(table, symbol_create(table, SYMBOL_TYPE, aliases[i]));
    Field count = {str_from("ROWS"), .type = type_vector(SCALAR_INT, 1), .qualifiers = IS_CONST};
    Symbol *rows = symbol_create(table, SYMBOL_STATIC, count);
    Checker checker = parser_for(table, (Span){0}).checker;
    rows->value = expr_number(&checker, NULL, count.type, type.rows);
    table_add(table, rows);
    return table;
}

static Symbol *formula(const Checker *user, const char *name, Type type)
{
    Part *root = user->part;
    while (root->outer)
        root = root->outer;
    Formulas *formulas = root->formulas = root->formulas ? root->formulas : read_formulas(root);
    type.precision = type.precision == PRECISION_LITERAL ? PRECISION_FULL : type.precision;
    Str key = str_from(text_format(user->arena, "%s %s", name, type_text(user->arena, type)));
    Symbol *function = map_get(&formulas->instances, key);
    if (function)
        return function;
    const Span *source = map_get(&formulas->sources, str_from(name));
    assert(source);
    SymbolTable *table = bind_type(formulas, type);
    Parser parser = parser_for(table, *source);
    parse_declarations(&parser);
    function = table->all.items[table->all.count - 1];
    /* Its place must not depend on what was compiled earlier, nor its checking on its caller. */
    function->declared = function->defined = 0;
    hlsl_check(function, root->diags);
    map_put(&formulas->instances, key, function);
    return function;
}

void hlsl_read(Part *part, Span tokens)
{
    enum { TOKEN_LIMIT = 600000 }; /* their tree takes up to 150 MB */
    Parser parser = parser_for(&part->globals, tokens);
    if (tokens.count > TOKEN_LIMIT) {
        check_error(&parser.checker, &tokens.items[TOKEN_LIMIT], ID_LIMIT,
                    "the HLSL passes the limit of %d tokens", TOKEN_LIMIT);
        return;
    }
    while (parser_goes_on(&parser)) {
        parse_declarations(&parser);
        if (parser_goes_on(&parser))
            check_error(&parser.checker, parser_take(&parser), ID_SYNTAX, "this '}' has no '{'");
    }
}

void hlsl_check(Symbol *symbol, Diags *diags)
{
    complete(&(Checker){.diags = diags}, symbol);
}
