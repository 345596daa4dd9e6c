#include "language/hlsl/parse_expression.h"

#include "language/hlsl/access.h"
#include "language/hlsl/intrinsics.h"
#include "language/hlsl/operator.h"
#include "language/hlsl/parse_numeral.h"
#include "language/hlsl/resolve.h"

static Expr *parse_unary(Parser *parser);
static Expr *parse_binary(Parser *parser, int loosest);

/* scope = "::"? (name "::")* */
SymbolTable *parse_scope(Parser *parser)
{
    Checker *checker = &parser->checker;
    SymbolTable *scope = parser_accept(parser, "::") ? &checker->part->globals : NULL;
    while (parser_sees_name(parser, 0) && parser_sees(parser, 1, "::")) {
        const Symbol *symbol = resolve_name(checker, scope, parser_peek(parser, 0), WANT_SCOPE);
        bool is_struct = symbol && symbol->self.type.kind == TYPE_STRUCT;
        if (!symbol || !(is_struct || symbol->inner))
            break;
        scope = is_struct ? symbol->self.type.structure->table : symbol->inner;
        parser->at += 2;
    }
    return scope;
}

/* qualifiers = ("static" | "const" | "in" | "centroid" | ...)*
 * Before anything but a name, such a word is a name itself. */
bool parse_qualifiers(Parser *parser, unsigned *qualifiers)
{
    size_t start = parser->at;
    while (parser_sees_name(parser, 0) && parser_sees_name(parser, 1) &&
           qualifier_named(LANGUAGE_HLSL, parser_peek(parser, 0)->text, qualifiers))
        parser->at++;
    return parser->at > start;
}

static uint8_t parse_extent(Parser *parser)
{
    enum { TIGHTER_THAN_SHIFT = 9 };
    parser_expect(parser, ",");
    Expr *value = parse_binary(parser, TIGHTER_THAN_SHIFT);
    int64_t extent = 1;
    if (check_integer(&parser->checker, value, "a size", &extent) && (extent < 1 || extent > 4))
        check_error(&parser->checker, value->at, ID_COMPILE, "this size must be from 1 to 4");
    return extent >= 1 && extent <= 4 ? (uint8_t)extent : 1;
}

/* argument = qualifiers type dimensions */
static Field parse_type_argument(Parser *parser)
{
    Field argument = {0};
    if (parser_enter(parser)) {
        parse_qualifiers(parser, &argument.qualifiers);
        parse_type(parser, &argument);
        argument.type = parse_dimensions(parser, argument.type);
        parser_leave(parser);
    }
    return argument;
}

static Type parse_element(Parser *parser, unsigned *qualifiers)
{
    const Token *at = parser_peek(parser, 0);
    Field element = parse_type_argument(parser);
    *qualifiers = element.qualifiers;
    if (element.type.kind == TYPE_SCALAR || element.type.kind == TYPE_VECTOR)
        return element.type;
    if (element.type.kind)
        check_error(&parser->checker, at, ID_COMPILE, "%s cannot be an element here",
                    one_of(&parser->checker, element.type));
    return type_vector(SCALAR_FLOAT, 4);
}

/* generic = ("vector" | "matrix") ("<" type ("," size)+ ">")? */
static Type parse_generic(Parser *parser, bool is_matrix)
{
    Type type = {is_matrix ? TYPE_MATRIX : TYPE_VECTOR, SCALAR_FLOAT, is_matrix ? 4 : 1, 4,
                 .count = 0};
    if (!parser_accept(parser, "<"))
        return type;
    type = type_in_shape(parse_element(parser, &(unsigned){0}), type);
    type.rows = is_matrix ? parse_extent(parser) : 1;
    type.columns = parse_extent(parser);
    parser_expect(parser, ">");
    return type;
}

/* Direct3D takes whatever format the engine binds. Other targets need one, which is Unity's. */
static const TexelFormat *suggested_format(Arena *arena, Type texel, unsigned qualifiers)
{
    static const char *const CHANNELS[] = {"r", "rg", "rgba", "rgba"};
    static const char *const SCALARS[] = {
        [SCALAR_FLOAT] = "f", [SCALAR_INT] = "i", [SCALAR_UINT] = "ui", [SCALAR_BOOL] = "ui"};
    const char *bits = qualifiers & IS_UNORM ? "8"
                       : qualifiers & IS_SNORM
                           ? "8_snorm"
                           : text_format(arena, "%d%s", texel.precision < PRECISION_FULL ? 16 : 32,
                                         SCALARS[texel.scalar]);
    return texel_format_named(
        str_from(text_format(arena, "%s%s", CHANNELS[texel.columns - 1], bits)));
}

static Type parse_buffer_element(Parser *parser, Type buffer)
{
    Checker *checker = &parser->checker;
    const Token *at = parser_peek(parser, 0);
    Field element = parse_type_argument(parser);
    if (element.qualifiers & (IS_ROW_MAJOR | IS_UNORM | IS_SNORM))
        return check_error(checker, at, ID_UNSUPPORTED,
                           "a buffer holds 32-bit numbers and column-major matrices only")
            ->type;
    type_own_object(checker->arena, &buffer)->element =
        arena_copy(checker->arena, &element.type, sizeof element.type);
    return element.type.kind ? buffer : element.type;
}

/* object = object-name ("<" type ("," size)? ">")? */
static Type parse_object_arguments(Parser *parser, Type object)
{
    if (object.kind < TYPE_TEXTURE || !parser_accept(parser, "<"))
        return object;
    if (object.kind == TYPE_BUFFER) {
        object = parse_buffer_element(parser, object);
    } else if (object.kind == TYPE_TEXTURE || object.kind == TYPE_IMAGE) {
        unsigned qualifiers;
        Arena *arena = parser->checker.arena;
        Type texel = parse_element(parser, &qualifiers);
        if (object.kind == TYPE_IMAGE)
            type_own_object(arena, &object)->format = suggested_format(arena, texel, qualifiers);
        object.scalar = texel.scalar == SCALAR_BOOL ? SCALAR_UINT : texel.scalar;
        object.columns = texel.columns;
        object.precision = texel.precision;
    }
    parser_skip_to(parser, ">;");
    parser_expect(parser, ">");
    return object;
}

/* builtin = "unsigned"? number-name | generic | object | "sampler" */
static bool parse_builtin_type(Parser *parser, Type *type)
{
    Checker *checker = &parser->checker;
    const Token *name = parser_take(parser), *next = parser_peek(parser, 0);
    if (type_builtin(LANGUAGE_HLSL, name->text, type)) {
        if (type->precision == PRECISION_DOUBLE)
            check_warning(checker, name, ID_PRECISION,
                          "few targets have '%.*s', so it holds floats here", STR_ARG(name->text));
        *type = parse_object_arguments(parser, *type);
    } else if (str_in(name->text, "vector matrix Vector Matrix")) {
        *type = parse_generic(parser, char_lower(name->text.ptr[0]) == 'm');
    } else if (str_is(name->text, "unsigned")) {
        bool sized = parser_sees_name(parser, 0) && type_builtin(LANGUAGE_HLSL, next->text, type) &&
                     type_is_number(*type);
        parser->at += sized;
        *type = sized ? type_with_scalar(*type, SCALAR_UINT) : type_vector(SCALAR_UINT, 1);
    } else if (str_is(name->text, "sampler") && next->kind == TOKEN_NAME) {
        /* Cg's `sampler` is a texture and HLSL's is not, so its name decides. */
        bool is_state = str_starts_with(next->text, "sampler");
        type_builtin(LANGUAGE_HLSL, str_from(is_state ? "SamplerState" : "sampler2D"), type);
    } else {
        return false;
    }
    return true;
}

/* type = "struct"? scope name | builtin */
bool parse_type_if_any(Parser *parser, Field *field)
{
    Checker *checker = &parser->checker;
    size_t start = parser->at;
    parser_accept(parser, "struct");
    const SymbolTable *scope = parse_scope(parser);
    if (parser_sees_name(parser, 0)) {
        unsigned wanted = !checker->owner || parser_sees_name(parser, 1) ? WANT_TYPE
                          : parser_sees(parser, 1, "(")                  ? WANT_TYPE | WANT_FUNCTION
                                                                         : WANT_ANY;
        Symbol *symbol = resolve_name(checker, scope, parser_peek(parser, 0), wanted);
        if (symbol && symbol->kind == SYMBOL_TYPE) {
            checker->complete(checker, symbol);
            field->type = symbol->faults ? (Type){0} : symbol->self.type;
            field->qualifiers |= symbol->self.qualifiers;
            parser->at++;
            return true;
        }
        if (!symbol && !scope && parse_builtin_type(parser, &field->type))
            return true;
    }
    parser->at = start;
    return false;
}

void parse_type(Parser *parser, Field *field)
{
    if (parse_type_if_any(parser, field))
        return;
    field->type = (Type){0};
    parser_accept(parser, "struct");
    const SymbolTable *scope = parse_scope(parser);
    if (!parser_sees_name(parser, 0)) {
        parser_fail(parser, "a type");
        return;
    }
    report_unknown_name(&parser->checker, scope, parser_take(parser), WANT_TYPE);
    if (parser_accept(parser, "<")) {
        parser_skip_to(parser, ">;");
        parser_accept(parser, ">");
    }
}

/* dimensions = ("[" expression? "]")* */
Type parse_dimensions(Parser *parser, Type element)
{
    Checker *checker = &parser->checker;
    const Token *at = parser_peek(parser, 0);
    if (!parser_accept(parser, "[") || !parser_enter(parser))
        return element;
    int64_t count = 0;
    bool sized = !parser_sees(parser, 0, "]");
    bool ok = !sized || check_integer(checker, parse_expression(parser), "an array's size", &count);
    parser_expect(parser, "]");
    element = parse_dimensions(parser, element);
    parser_leave(parser);
    if (!ok || !element.kind)
        return (Type){0};
    if ((sized && count < 1) || element.kind == TYPE_VOID ||
        (element.kind == TYPE_ARRAY && !element.count))
        return check_error(checker, at, ID_COMPILE, "this array holds nothing")->type;
    if (count > TYPE_MAX_SIZE || (size_t)count * type_size(element) > TYPE_MAX_SIZE ||
        type_depth(element) >= TYPE_MAX_DEPTH)
        return check_error(checker, at, ID_LIMIT,
                           "this array passes the limit of %d components or %d levels",
                           TYPE_MAX_SIZE, TYPE_MAX_DEPTH)
            ->type;
    return type_array(checker->arena, element, (uint32_t)count);
}

/* arguments = "(" (assignment ("," assignment)*)? ")" */
static Exprs parse_arguments(Parser *parser)
{
    Exprs arguments = {0};
    parser_expect(parser, "(");
    if (!parser_sees(parser, 0, ")")) {
        do {
            Expr *argument = parse_assignment(parser);
            VEC_PUSH(parser->checker.arena, arguments, argument);
        } while (parser_accept(parser, ","));
    }
    if (!parser_expect(parser, ")"))
        VEC_PUSH(parser->checker.arena, arguments, parser_fail(parser, "')'"));
    return arguments;
}

static Expr *skip_debugging(Parser *parser, const Token *name)
{
    check_warning(&parser->checker, name, ID_UNSUPPORTED,
                  "'%.*s' is for Direct3D's debug layer, and is left out", STR_ARG(name->text));
    parser_skip_brackets(parser);
    return expr_number(&parser->checker, name, type_vector(SCALAR_INT, 1), 0);
}

/* name-use = scope name arguments? */
static Expr *parse_name_use(Parser *parser)
{
    Checker *checker = &parser->checker;
    const SymbolTable *scope = parse_scope(parser);
    const Token *name = parser_expect_name(parser);
    if (!name)
        return parser_fail(parser, "a name");
    bool is_call = parser_sees(parser, 0, "(");
    unsigned wanted = is_call ? WANT_FUNCTION : WANT_VARIABLE;
    Symbol *symbol = resolve_name(checker, scope, name, wanted);
    bool is_intrinsic = is_call && !(scope && scope->enclosing) && intrinsic_exists(name->text);
    Expr *this = !symbol && str_is(name->text, "this") ? check_this(checker, name) : NULL;
    if (!symbol && is_call && str_in(name->text, "printf errorf abort"))
        return skip_debugging(parser, name);
    if (!symbol && !is_intrinsic && !this) {
        Expr *failure = report_unknown_name(checker, scope, name, wanted);
        while (parser_sees(parser, 0, "::") && parser_sees_name(parser, 1))
            parser->at += 2;
        if (parser_sees(parser, 0, "("))
            parse_arguments(parser);
        return failure;
    }
    if (!is_call)
        return this ? this : check_variable(checker, name, symbol);
    Call call = {.name = name, .arguments = parse_arguments(parser)};
    return resolve_call(checker, &call, symbol, is_intrinsic);
}

/* primary = number | character | "true" | "false" | "(" expression ")" | type arguments | name-use
 */
static Expr *parse_primary(Parser *parser)
{
    Checker *checker = &parser->checker;
    const Token *token = parser_peek(parser, 0);
    Field type = {0};
    if (token->kind == TOKEN_NUMBER)
        return parse_numeral(parser);
    if (token->text.len == 3 && token->text.ptr[0] == '\'')
        return expr_number(checker, parser_take(parser), type_vector(SCALAR_INT, 1),
                           token->text.ptr[1]);
    if (parser_accept(parser, "true") || parser_accept(parser, "false"))
        return expr_number(checker, token, type_vector(SCALAR_BOOL, 1), token->text.ptr[0] == 't');
    if (parser_accept(parser, "(")) {
        Expr *inner = parse_expression(parser);
        return parser_expect(parser, ")") ? inner : expr_failed(checker, token);
    }
    if (parse_type_if_any(parser, &type))
        return check_construct(checker, token, type.type, parse_arguments(parser));
    if (token->kind == TOKEN_NAME || parser_sees(parser, 0, "::"))
        return parse_name_use(parser);
    return parser_fail(parser, "a value");
}

/* texel = ("." ("mips" | "sample") "[" expression "]")? "[" expression "]" */
static Expr *parse_texel(Parser *parser, Expr *texture, const Token *name)
{
    Call call = {.name = name, .object = texture};
    for (int i = name->kind == TOKEN_NAME ? 2 : 1; i > 0; i--) {
        parser_expect(parser, "[");
        Expr *index = parse_expression(parser);
        VEC_PUSH(parser->checker.arena, call.arguments, index);
        parser_expect(parser, "]");
    }
    return resolve_method(&parser->checker, &call);
}

/* member = "." name arguments? */
static Expr *parse_member(Parser *parser, Expr *object)
{
    const Token *name = parser_expect_name(parser);
    if (!name)
        return parser_fail(parser, "a name");
    if (object->type.kind == TYPE_TEXTURE && parser_sees(parser, 0, "["))
        return parse_texel(parser, object, name);
    if (!parser_sees(parser, 0, "("))
        return check_member(&parser->checker, name, object);
    Call call = {name, object, parse_arguments(parser)};
    return resolve_method(&parser->checker, &call);
}

/* postfix = primary (member | texel | "[" expression "]" | "++" | "--")* */
static Expr *parse_postfix(Parser *parser)
{
    Checker *checker = &parser->checker;
    for (Expr *expr = parse_primary(parser);;) {
        const Token *mark = parser_peek(parser, 0);
        if (parser_accept(parser, ".")) {
            expr = parse_member(parser, expr);
        } else if ((expr->type.kind == TYPE_TEXTURE || expr->type.kind == TYPE_IMAGE) &&
                   parser_sees(parser, 0, "[")) {
            Token *name = arena_copy(checker->arena, mark, sizeof *mark);
            name->text = str_from("[]");
            expr = parse_texel(parser, expr, name);
        } else if (parser_accept(parser, "[")) {
            expr = check_index(checker, mark, expr, parse_expression(parser));
            parser_expect(parser, "]");
        } else if (parser_accept(parser, "++") || parser_accept(parser, "--")) {
            expr = check_step(checker, mark, expr, true);
        } else {
            return expr;
        }
    }
}

/* cast = "(" qualifiers type dimensions ")" */
static bool parse_cast(Parser *parser, Type *type)
{
    size_t start = parser->at;
    Field field = {0};
    if (parser_accept(parser, "(")) {
        parse_qualifiers(parser, &field.qualifiers);
        if (parse_type_if_any(parser, &field) && !parser_sees(parser, 0, "(")) {
            *type = parse_dimensions(parser, field.type);
            parser_expect(parser, ")");
            return true;
        }
    }
    parser->at = start;
    return false;
}

/* unary = ("+" | "-" | "!" | "~" | "++" | "--" | cast) unary | postfix */
static Expr *parse_unary(Parser *parser)
{
    Checker *checker = &parser->checker;
    const Token *mark = parser_peek(parser, 0);
    if (!parser_enter(parser))
        return parser_fail(parser, "a value");
    Type type;
    Expr *expr;
    if (mark->kind == TOKEN_PUNCTUATION && str_in(mark->text, "+ - ! ~ ++ --")) {
        parser->at++;
        expr = parse_unary(parser);
        expr = mark->text.len == 1 ? check_unary(checker, mark, expr)
                                   : check_step(checker, mark, expr, false);
    } else if (parse_cast(parser, &type)) {
        expr = parse_unary(parser);
        if (type.kind == TYPE_ARRAY && !type.count)
            expr = check_error(checker, mark, ID_COMPILE, "this array needs a size");
        expr = check_cast(checker, mark, expr, type);
    } else {
        expr = parse_postfix(parser);
    }
    parser_leave(parser);
    return expr;
}

/* binary = unary (operator binary)*, by C's precedence */
static Expr *parse_binary(Parser *parser, int loosest)
{
    for (Expr *left = parse_unary(parser);;) {
        const Operator *op = operator_binary(parser_peek(parser, 0)->text);
        if (!op || operator_precedence(op) < loosest)
            return left;
        const Token *mark = parser_take(parser);
        left = check_binary(&parser->checker, mark, op, left,
                            parse_binary(parser, operator_precedence(op) + 1));
    }
}

/* assignment = binary ("?" expression ":" assignment | ("=" | "+=" | ...) assignment)? */
Expr *parse_assignment(Parser *parser)
{
    Checker *checker = &parser->checker;
    Expr *expr = parse_binary(parser, 1);
    const Token *mark = parser_peek(parser, 0);
    Str text = mark->text;
    bool assigns = mark->kind == TOKEN_PUNCTUATION && text.len && text.ptr[text.len - 1] == '=';
    if (!(assigns || str_is(text, "?")) || !parser_enter(parser))
        return expr;
    parser->at++;
    if (assigns) {
        expr = check_assign(checker, mark, operator_binary((Str){text.ptr, text.len - 1}), expr,
                            parse_assignment(parser));
    } else {
        Expr *then = parse_expression(parser);
        parser_expect(parser, ":");
        expr = check_select(checker, mark, expr, then, parse_assignment(parser));
    }
    parser_leave(parser);
    return expr;
}

/* expression = assignment ("," assignment)* */
Expr *parse_expression(Parser *parser)
{
    Expr *expr = parse_assignment(parser);
    while (parser_sees(parser, 0, ",")) {
        const Token *mark = parser_take(parser);
        Expr *next = parse_assignment(parser);
        expr =
            expr_create(&parser->checker, EXPR_COMMA, mark, next->type, (Expr *[]){expr, next}, 2);
    }
    return expr;
}

/* list = "{" ((list | assignment) ","?)* "}" */
static void parse_list(Parser *parser, Exprs *items)
{
    if (!parser_enter(parser))
        return;
    parser_expect(parser, "{");
    do {
        if (parser_sees(parser, 0, "{")) {
            parse_list(parser, items);
        } else if (!parser_sees(parser, 0, "}")) {
            Expr *item = parse_assignment(parser);
            VEC_PUSH(parser->checker.arena, *items, item);
        }
    } while (items->count <= TYPE_MAX_SIZE && parser_accept(parser, ","));
    if (items->count > TYPE_MAX_SIZE && !parser->lost) {
        check_error(&parser->checker, items->items[0]->at, ID_LIMIT,
                    "this list passes the limit of %d components", TYPE_MAX_SIZE);
        parser->lost = true;
    }
    parser_expect(parser, "}");
    parser_leave(parser);
}

/* initialiser = list | assignment */
Expr *parse_initialiser(Parser *parser, Type type)
{
    Checker *checker = &parser->checker;
    const Token *at = parser_peek(parser, 0);
    Exprs items = {0};
    if (parser_sees(parser, 0, "{")) {
        parse_list(parser, &items);
        return parser->lost ? expr_failed(checker, at) : check_list(checker, at, type, items);
    }
    Expr *value = parse_assignment(parser);
    if (type.kind == TYPE_ARRAY && !type.count)
        type.count = value->type.kind == TYPE_ARRAY ? value->type.count : 1;
    return check_convert(checker, value, type);
}
