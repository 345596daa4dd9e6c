#include "language/hlsl/parse_declaration.h"

#include "language/hlsl/access.h"
#include "language/hlsl/parse_expression.h"
#include "language/literal.h"

static void parse_declaration(Parser *parser, Struct *structure);

/* What a function declares is written out with that function. */
static Symbol *declare(Checker *checker, SymbolTable *table, SymbolKind kind, Field self)
{
    if (!checker->owner)
        return symbol_declare(table, kind, self);
    Symbol *symbol = symbol_create(table, kind, self);
    symbol->defined = checker->owner->defined;
    table_add(table, symbol);
    return symbol;
}

static void refuse_second(Checker *checker, const Token *name)
{
    check_error(checker, name, ID_COMPILE, "'%.*s' is defined twice", STR_ARG(name->text));
}

/* numthreads = "[" "numthreads" "(" size "," size "," size ")" "]" */
static void parse_numthreads(Parser *parser, uint32_t group_size[3])
{
    parser->at += 2;
    for (int i = 0; i < 3 && parser_expect(parser, i ? "," : "("); i++) {
        Expr *value = parse_assignment(parser);
        int64_t size = 1;
        if (check_integer(&parser->checker, value, "a number of threads", &size) && size < 1)
            check_error(&parser->checker, value->at, ID_COMPILE,
                        "a group has at least one thread along each axis");
        group_size[i] = (uint32_t)size;
    }
    parser_expect(parser, ")");
    parser_expect(parser, "]");
}

/* attributes = (numthreads | "[" ... "]" | "layout" "(" ... ")")* */
static void parse_attributes(Parser *parser, uint32_t group_size[3])
{
    while (parser_sees(parser, 0, "[") ||
           (parser_sees(parser, 0, "layout") && parser_sees(parser, 1, "("))) {
        parser_accept(parser, "layout");
        if (text_equal_fold(str_dup(parser->checker.arena, parser_peek(parser, 1)->text),
                            "numthreads"))
            parse_numthreads(parser, group_size);
        else
            parser_skip_brackets(parser);
    }
}

/* semantics = (":" name ("(" ... ")")?)*, where the second form is a register or an offset */
static void parse_semantics(Parser *parser, Field *field)
{
    while (parser_sees(parser, 0, ":") && parser_sees_name(parser, 1)) {
        parser->at++;
        Str word = parser_take(parser)->text;
        if (parser_sees(parser, 0, "("))
            parser_skip_brackets(parser);
        else
            field->semantic = word;
    }
    /* Direct3D 9 wrote it as a part of the semantic. */
    size_t suffix = strlen("_centroid");
    Str *semantic = &field->semantic;
    if (semantic->len > suffix &&
        text_equal_fold(
            str_dup(parser->checker.arena, (Str){semantic->ptr + semantic->len - suffix, suffix}),
            "_centroid")) {
        semantic->len -= suffix;
        field->qualifiers |= IS_CENTROID;
    }
}

/* declarator = name dimensions semantics ("<" annotations ">")? */
const Token *parse_declarator(Parser *parser, Field *field)
{
    const Token *name = parser_expect_name(parser);
    if (!name)
        return NULL;
    field->name = name->text;
    field->pos = name->pos;
    field->type = parse_dimensions(parser, field->type);
    parse_semantics(parser, field);
    if (parser_accept(parser, "<")) {
        parser_skip_to(parser, ">");
        parser_expect(parser, ">");
    }
    return name;
}

void check_variable_type(Checker *checker, const Token *name, Field *field)
{
    bool is_void = field->type.kind == TYPE_VOID;
    if (is_void || (field->type.kind == TYPE_ARRAY && !field->type.count))
        field->type =
            check_error(checker, name, ID_COMPILE,
                        is_void ? "'%.*s' cannot be void" : "the array '%.*s' needs a size",
                        STR_ARG(name->text))
                ->type;
}

static void add_member(Checker *checker, Struct *structure, const Token *name, Field field)
{
    if (table_find(structure->table, field.name, 1 << SYMBOL_MEMBER, SIZE_MAX) &&
        map_get(&structure->table->by_name, field.name))
        refuse_second(checker, name);
    if (type_innermost(field.type).structure == structure)
        field.type = check_error(checker, name, ID_COMPILE, "a struct cannot hold itself")->type;
    size_t size = structure->size + type_size(field.type);
    if (size > TYPE_MAX_SIZE || structure->fields.count == TYPE_MAX_SIZE ||
        type_depth(field.type) >= TYPE_MAX_DEPTH) {
        check_error(checker, name, ID_LIMIT,
                    "this struct passes the limit of %d components or %d levels", TYPE_MAX_SIZE,
                    TYPE_MAX_DEPTH);
        return;
    }
    structure->size = size;
    if (type_depth(field.type) >= structure->depth)
        structure->depth = type_depth(field.type) + 1;
    VEC_PUSH(checker->arena, structure->fields, field);
    table_add(structure->table, symbol_create(structure->table, SYMBOL_MEMBER, field));
}

/* base = (":" type)? */
static void parse_base(Parser *parser, Struct *structure)
{
    if (!parser_accept(parser, ":"))
        return;
    parser_accept(parser, "public");
    const Token *at = parser_peek(parser, 0);
    Field base = {.name = str_from("mg_base"), .pos = at->pos};
    parse_type(parser, &base);
    if (base.type.kind == TYPE_STRUCT)
        add_member(&parser->checker, structure, at, base);
    else if (base.type.kind)
        check_error(&parser->checker, at, ID_COMPILE, "only a struct can be inherited from");
    structure->has_base = structure->fields.count;
}

static bool sees_struct_definition(const Parser *parser)
{
    size_t after = 1 + parser_sees_name(parser, 1);
    return str_in(parser_peek(parser, 0)->text, "struct class interface") &&
           (parser_sees(parser, after, "{") || parser_sees(parser, after, ":"));
}

/* struct = ("struct" | "class" | "interface") name? base "{" declaration* "}" */
static Type parse_struct(Parser *parser)
{
    Checker *checker = &parser->checker;
    const Token *name = parser_take(parser);
    bool is_named = parser_sees_name(parser, 0);
    name = is_named ? parser_take(parser) : name;
    Struct *structure = NEW(checker->arena, Struct);
    *structure = (Struct){name->text, name->pos, .depth = 1, .table = table_create(checker->table)};
    structure->table->structure = structure;
    Type type = {TYPE_STRUCT, .structure = structure};
    parse_base(parser, structure);
    if (is_named && table_find(checker->table, name->text, WANT_TYPE, SIZE_MAX))
        refuse_second(checker, name);
    if (is_named)
        declare(checker, checker->table, SYMBOL_TYPE, (Field){name->text, {0}, name->pos, type, 0});
    if (!parser_expect(parser, "{") || !parser_enter(parser))
        return type;
    checker->table = structure->table;
    while (parser_goes_on(parser) && !parser_sees(parser, 0, "}")) {
        size_t start = parser->at;
        parse_declaration(parser, structure);
        parser_recover(parser, start);
    }
    checker->table = structure->table->enclosing;
    parser_leave(parser);
    parser_expect(parser, "}");
    return type;
}

/* specifiers = qualifiers (struct | type dimensions) "const"? */
static void parse_specifiers(Parser *parser, Field *head)
{
    parse_qualifiers(parser, &head->qualifiers);
    if (sees_struct_definition(parser)) {
        head->type = parse_struct(parser);
        return;
    }
    parse_type(parser, head);
    head->type = parse_dimensions(parser, head->type);
    head->qualifiers |= parser_accept(parser, "const") ? IS_CONST : 0;
}

bool parse_specifiers_if_any(Parser *parser, Field *head)
{
    size_t start = parser->at;
    Field tried = {0};
    bool declares = (parser_sees_name(parser, 0) && parser_sees_name(parser, 1)) ||
                    sees_struct_definition(parser) ||
                    (parse_type_if_any(parser, &tried) && !parser_sees(parser, 0, "("));
    parser->at = start;
    if (declares)
        parse_specifiers(parser, head);
    return declares;
}

/* typedef = "typedef" specifiers declarator ("," declarator)* ";" */
void parse_typedef(Parser *parser)
{
    Field head = {0};
    parse_specifiers(parser, &head);
    do {
        Field alias = head;
        alias.qualifiers |= IS_ALIASED;
        if (parse_declarator(parser, &alias))
            declare(&parser->checker, parser->checker.table, SYMBOL_TYPE, alias);
        if (head.type.kind == TYPE_STRUCT && str_is(head.type.structure->name, "struct"))
            ((Struct *)head.type.structure)->name =
                alias.name.len ? alias.name : str_from("struct");
    } while (parser_accept(parser, ","));
    parser_expect(parser, ";");
}

/* parameter = attributes specifiers (declarator ("=" initialiser)?)? */
static Symbol *parse_parameter(Parser *parser)
{
    Field field = {.pos = parser_peek(parser, 0)->pos};
    parse_attributes(parser, (uint32_t[3]){0});
    const Token *name = parser_peek(parser, 0);
    parse_specifiers(parser, &field);
    if (parser_sees_name(parser, 0))
        name = parse_declarator(parser, &field);
    check_variable_type(&parser->checker, name, &field);
    field.qualifiers |= field.qualifiers & IS_OUT ? 0 : IS_IN;
    Symbol *parameter = symbol_create(parser->checker.table, SYMBOL_PARAMETER, field);
    if (parser_accept(parser, "="))
        parameter->source = parser_skip_to(parser, ",)");
    return parameter;
}

/* parameters = "(" ("void" | parameter ("," parameter)*)? ")" */
static void parse_parameters(Parser *parser, Symbol *function)
{
    parser_expect(parser, "(");
    if (parser_sees(parser, 1, ")"))
        parser_accept(parser, "void");
    if (!parser_sees(parser, 0, ")")) {
        do {
            Symbol *parameter = parse_parameter(parser);
            VEC_PUSH(parser->checker.arena, function->parameters, parameter);
        } while (parser_accept(parser, ","));
    }
    parser_expect(parser, ")");
}

static Symbol *find_prototype(const SymbolTable *table, Symbol *function)
{
    for (Symbol *other = map_get(&table->by_name, function->self.name); other;
         other = other->previous) {
        /* Outside its struct, a method's definition does not say whether it is static. */
        Symbol rest = *function;
        if (function->is_method && !other->is_method) {
            rest.parameters.items++;
            rest.parameters.count--;
        }
        if (other->kind == SYMBOL_FUNCTION && !other->faults &&
            symbol_same_parameters(other, &rest, type_identical)) {
            function->parameters = rest.parameters;
            return other;
        }
    }
    return NULL;
}

static void add_function(Checker *checker, const Token *name, Symbol *function)
{
    Symbol *symbol = find_prototype(function->table, function);
    if (symbol && !function->source.count)
        return;
    if (symbol && symbol->source.count) {
        refuse_second(checker, name);
        symbol->faults = checker->owner ? NULL : checker->diags;
        symbol = NULL;
    }
    if (!symbol) {
        symbol = declare(checker, function->table, SYMBOL_FUNCTION, function->self);
        symbol->is_method = function->is_method;
    }
    for (size_t i = 0; i < function->parameters.count; i++) {
        Symbol *parameter = function->parameters.items[i];
        parameter->function = symbol;
        if (!parameter->source.count && i < symbol->parameters.count)
            parameter->source = symbol->parameters.items[i]->source;
    }
    symbol->self = function->self;
    symbol->parameters = function->parameters;
    symbol->source = function->source;
    memcpy(symbol->group_size, function->group_size, sizeof symbol->group_size);
    symbol->defined = checker->owner ? checker->owner->defined : checker->part->all.count;
}

/* function = specifiers scope name parameters "const"? semantics (";" | "{" ... "}") */
static void parse_function(Parser *parser, Field head, SymbolTable *table,
                           const uint32_t group_size[3])
{
    Checker *checker = &parser->checker;
    const Token *name = parser_take(parser);
    head.name = name->text;
    head.pos = name->pos;
    Symbol function = {.self = head, .table = table};
    memcpy(function.group_size, group_size, sizeof function.group_size);
    function.is_method = table->structure && !(head.qualifiers & IS_STATIC);
    if (function.is_method) {
        Type type = {TYPE_STRUCT, .structure = table->structure};
        VEC_PUSH(checker->arena, function.parameters,
                 symbol_create(table, SYMBOL_PARAMETER,
                               (Field){str_from("this"), {0}, name->pos, type, IS_IN}));
    }
    if (head.type.kind != TYPE_VOID)
        check_variable_type(checker, name, &function.self);
    parse_parameters(parser, &function);
    parser_accept(parser, "const");
    parse_semantics(parser, &function.self);
    if (parser_sees(parser, 0, "{"))
        function.source = parser_skip_brackets(parser);
    else if (!parser_accept(parser, ";"))
        parser_fail(parser, "'{' or ';'");
    add_function(checker, name, &function);
}

/* A global that is given plain numbers is a uniform with a default. One whose value must be
 * computed would lose it as a uniform, and so is a variable. */
static SymbolKind classify_global(const Checker *checker, const Field *field, Span initialiser)
{
    Value value;
    bool computed =
        initialiser.count && (field->qualifiers & IS_CONST || field->type.kind == TYPE_ARRAY ||
                              !literal_numbers(checker->part, initialiser, &value));
    return computed || field->qualifiers & IS_STATIC ||
                   type_innermost(field->type).kind == TYPE_SAMPLER
               ? SYMBOL_STATIC
               : SYMBOL_UNIFORM;
}

/* state = ("=" "sampler_state")? "{" ... "}", which the engine's sampler stands in for */
static void skip_state(Parser *parser, Type type)
{
    if (parser_sees(parser, 0, "=") && parser_sees(parser, 1, "sampler_state"))
        parser->at += 2;
    if (type.kind >= TYPE_TEXTURE && parser_sees(parser, 0, "{"))
        parser_skip_brackets(parser);
}

static void add_global(Checker *checker, const Token *name, SymbolTable *table, SymbolKind kind,
                       Field field, Span initialiser)
{
    Symbol *earlier = table_find(table, field.name, WANT_VARIABLE, SIZE_MAX);
    if (earlier && table->structure && earlier->kind == SYMBOL_STATIC && !earlier->source.count) {
        earlier->source = initialiser; /* a static member's value */
        return;
    }
    if (earlier && kind == SYMBOL_STATIC && earlier->kind == SYMBOL_STATIC &&
        field.type.kind != TYPE_SAMPLER)
        refuse_second(checker, name);
    /* A variable of the shader's own stays one, should it be declared as a uniform again. */
    if (!earlier || earlier->kind != SYMBOL_STATIC || kind == SYMBOL_STATIC)
        declare(checker, table, kind, field)->source = initialiser;
}

/* variables = specifiers scope declarator state? ("=" initialiser)? ("," ...)* ";" */
static void parse_variables(Parser *parser, Field head, SymbolTable *table, Struct *structure)
{
    Checker *checker = &parser->checker;
    SymbolKind kind = table->structure ? SYMBOL_STATIC : SYMBOL_OTHER;
    do {
        Field field = head;
        const Token *name = parse_declarator(parser, &field);
        if (!name)
            return;
        skip_state(parser, field.type);
        Span initialiser = {0};
        if (parser_accept(parser, "=") && !(initialiser = parser_skip_to(parser, ",;")).count)
            parser_fail(parser, "a value");
        if (!initialiser.count || structure || field.type.kind == TYPE_VOID)
            check_variable_type(checker, name, &field);
        kind = kind == SYMBOL_OTHER ? classify_global(checker, &field, initialiser) : kind;
        if (!structure || field.qualifiers & IS_STATIC)
            add_global(checker, name, table, kind, field, initialiser);
        else if (!initialiser.count)
            add_member(checker, structure, name, field);
        else
            check_error(checker, name, ID_COMPILE, "a member cannot have an initial value");
    } while (parser_accept(parser, ","));
    parser_expect(parser, ";");
}

/* idle = ";" | "struct" name ";" | "string" name ... ";" | technique name? "{" ... "}" */
static bool skip_idle(Parser *parser)
{
    Str word = parser_peek(parser, 0)->text;
    bool is_named = parser_sees_name(parser, 1);
    if (word.len && table_find(parser->checker.table, word, WANT_TYPE, SIZE_MAX))
        return false;
    if (str_in(word, "technique technique10 technique11") &&
        parser_sees(parser, 1 + is_named, "{")) {
        parser->at += 1 + is_named;
        parser_skip_brackets(parser);
        return true;
    }
    if (is_named &&
        (str_is(word, "string") || (str_is(word, "struct") && parser_sees(parser, 2, ";"))))
        parser_skip_to(parser, ";");
    return parser_accept(parser, ";");
}

/* declaration = idle | typedef | attributes (specifiers ";" | function | variables) */
static void parse_declaration(Parser *parser, Struct *structure)
{
    if (skip_idle(parser))
        return;
    if (parser_accept(parser, "typedef")) {
        parse_typedef(parser);
        return;
    }
    Field head = {0};
    uint32_t group_size[3] = {0};
    parse_attributes(parser, group_size);
    parse_qualifiers(parser, &head.qualifiers);
    bool defines_struct = sees_struct_definition(parser);
    parse_specifiers(parser, &head);
    if (defines_struct && (!parser_sees_name(parser, 0) || parser_sees_name(parser, 1))) {
        parser_expect(parser, ";");
        return;
    }
    SymbolTable *table = structure ? NULL : parse_scope(parser);
    table = table ? table : parser->checker.table;
    if (parser_sees_name(parser, 0) && parser_sees(parser, 1, "("))
        parse_function(parser, head, table, group_size);
    else
        parse_variables(parser, head, table, structure);
}

/* group = ("namespace" name | ("cbuffer" | "tbuffer") name? semantics) "{" declarations "}" */
static void parse_group(Parser *parser)
{
    Checker *checker = &parser->checker;
    SymbolTable *around = checker->table;
    bool is_namespace = str_is(parser_take(parser)->text, "namespace");
    Field self = {0};
    if (is_namespace || parser_sees_name(parser, 0))
        parse_declarator(parser, &self);
    if (!parser_expect(parser, "{") || !parser_enter(parser))
        return;
    if (is_namespace) {
        Symbol *space = table_find(around, self.name, 1 << SYMBOL_NAMESPACE, SIZE_MAX);
        space = space ? space : symbol_declare(around, SYMBOL_NAMESPACE, self);
        space->inner = space->inner ? space->inner : table_create(around);
        checker->table = space->inner;
    }
    Symbols *all = &checker->part->all;
    size_t first = all->count;
    parse_declarations(parser);
    while (!is_namespace && first < all->count)
        all->items[first++]->group = self.name;
    checker->table = around;
    parser_leave(parser);
    parser_expect(parser, "}");
}

/* A variable with a fault of syntax may have swallowed the declarations after it. */
static bool can_be_held(const Diags *faults, const Symbol *first)
{
    VEC_EACH (fault, faults->all)
        if (fault->id == ID_LIMIT || (fault->id == ID_SYNTAX && first->kind > SYMBOL_TYPE))
            return false;
    return faults->errors;
}

/* declarations = (group | declaration)* */
void parse_declarations(Parser *parser)
{
    Checker *checker = &parser->checker;
    Symbols *all = &checker->part->all;
    Diags *diags = checker->diags, *faults = NULL;
    while (parser_goes_on(parser) && !parser_sees(parser, 0, "}")) {
        size_t start = parser->at, first = all->count;
        if (parser_sees(parser, 0, "namespace") || parser_sees(parser, 0, "cbuffer") ||
            parser_sees(parser, 0, "tbuffer")) {
            parse_group(parser);
        } else {
            faults = faults && !faults->all.count ? faults : diags_create(checker->arena, NULL);
            checker->diags = faults;
            parse_declaration(parser, NULL);
            checker->diags = diags;
            for (size_t i = first; i < all->count && faults->errors; i++)
                all->items[i]->faults = faults;
            parser_recover(parser, start);
            if (parser->lost || first == all->count || !can_be_held(faults, all->items[first]))
                diags_append(diags, faults);
        }
        parser_recover(parser, start);
    }
}
