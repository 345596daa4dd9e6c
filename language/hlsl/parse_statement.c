#include "language/hlsl/parse_statement.h"

#include "language/hlsl/access.h"
#include "language/hlsl/operator.h"
#include "language/hlsl/parse_declaration.h"
#include "language/hlsl/parse_expression.h"

typedef struct {
    Stmt *first, *last;
} Stmts;

typedef struct {
    Hint hint;
    int64_t turns; /* the N of [unroll(N)]; else 0 */
} Attributes;

static void parse_statement(Parser *parser, Stmts *list);

static Stmt *add(Parser *parser, Stmts *list, StmtKind kind, const Token *at)
{
    Stmt *stmt = NEW(parser->checker.arena, Stmt);
    *stmt = (Stmt){.kind = kind, .at = at};
    *(list->last ? &list->last->next : &list->first) = stmt;
    list->last = stmt;
    return stmt;
}

static void parse_recovering(Parser *parser, Stmts *list)
{
    size_t start = parser->at;
    parse_statement(parser, list);
    parser_recover(parser, start);
}

/* block = "{" statement* "}" */
static Stmt *parse_block(Parser *parser)
{
    Stmts list = {0};
    parser_expect(parser, "{");
    while (parser_goes_on(parser) && !parser_sees(parser, 0, "}"))
        parse_recovering(parser, &list);
    parser_expect(parser, "}");
    return list.first;
}

/* A statement with a scope of its own. */
static Stmt *parse_inner(Parser *parser)
{
    Checker *checker = &parser->checker;
    Stmts list = {0};
    checker->table = table_create(checker->table);
    if (parser_sees(parser, 0, "{"))
        list.first = parse_block(parser);
    else
        parse_statement(parser, &list);
    checker->table = checker->table->enclosing;
    return list.first;
}

static Symbol *add_local(Parser *parser, Stmts *list, const Token *name, Field field, Expr *value)
{
    Checker *checker = &parser->checker;
    bool lasts = (field.qualifiers & (IS_STATIC | IS_CONST)) == IS_STATIC;
    Symbol *local = symbol_create(checker->table, lasts ? SYMBOL_STATIC : SYMBOL_LOCAL, field);
    local->function = checker->owner;
    local->defined = checker->owner->defined;
    local->state = SYMBOL_CHECKED;
    local->value = value;
    checker->owner->has_effects |= lasts;
    add(parser, list, STMT_DECLARE, name)->variable = local;
    return local;
}

/* locals = specifiers (declarator ("=" initialiser)? ("," ...)*)? ";" */
static void parse_locals(Parser *parser, Stmts *list, Field head, bool of_loop)
{
    Checker *checker = &parser->checker;
    if (head.type.kind == TYPE_STRUCT && parser_accept(parser, ";"))
        return;
    do {
        Field field = head;
        const Token *name = parse_declarator(parser, &field);
        if (!name)
            return;
        bool initialised = parser_accept(parser, "=");
        if (!initialised || field.type.kind == TYPE_VOID)
            check_variable_type(checker, name, &field);
        Expr *value = initialised ? parse_initialiser(parser, field.type) : NULL;
        field.type = value && field.type.kind == TYPE_ARRAY ? value->type : field.type;
        const Symbol *earlier = table_find(checker->table, field.name, WANT_VARIABLE, SIZE_MAX);
        if (earlier && !of_loop && !earlier->is_loop_variable)
            check_error(checker, name, ID_COMPILE, "'%.*s' is defined twice", STR_ARG(field.name));
        Symbol *local = add_local(parser, list, name, field, value);
        local->is_loop_variable = of_loop;
        table_add(checker->table, local);
    } while (parser_accept(parser, ","));
    parser_expect(parser, ";");
}

/* simple = ";" | locals | expression ";" */
static void parse_simple(Parser *parser, Stmts *list, bool of_loop)
{
    const Token *at = parser_peek(parser, 0);
    Field head = {0};
    if (parser_accept(parser, ";"))
        return;
    if (parse_specifiers_if_any(parser, &head)) {
        parse_locals(parser, list, head, of_loop);
        return;
    }
    add(parser, list, STMT_EXPRESSION, at)->value = parse_expression(parser);
    parser_expect(parser, ";");
}

/* attributes = ("[" name ("(" expression ")")? "]")* */
static Attributes parse_attributes(Parser *parser)
{
    static const char *const WORDS[] = {[HINT_UNROLL] = "unroll",
                                        [HINT_LOOP] = "loop fastopt",
                                        [HINT_FLATTEN] = "flatten",
                                        [HINT_BRANCH] = "branch"};
    Attributes attributes = {0};
    while (parser_sees(parser, 0, "[")) {
        for (Hint hint = HINT_UNROLL; hint < COUNT_OF(WORDS); hint++)
            if (str_in(parser_peek(parser, 1)->text, WORDS[hint]))
                attributes.hint = hint;
        if (!parser_sees(parser, 1, "unroll") || !parser_sees(parser, 2, "(")) {
            parser_skip_brackets(parser);
            continue;
        }
        parser->at += 3;
        if (!parser_sees(parser, 0, ")"))
            check_integer(&parser->checker, parse_expression(parser), "the count of an unroll",
                          &attributes.turns);
        parser_expect(parser, ")");
        parser_expect(parser, "]");
    }
    return attributes;
}

static bool sees_declaring_condition(const Parser *parser)
{
    return parser_sees(parser, 1, "(") && parser_sees_name(parser, 2) &&
           parser_sees_name(parser, 3) && parser_sees(parser, 4, "=");
}

/* What an `if` or a `while` declares in its condition comes before it, as a `for`'s does. */
static void declare_ahead(Parser *parser, Stmts *list)
{
    size_t start = parser->at;
    Field field = {0};
    parser->at += 2;
    parse_type(parser, &field);
    const Token *name = parse_declarator(parser, &field);
    if (!name)
        return;
    check_variable_type(&parser->checker, name, &field);
    Symbol *local = add_local(parser, list, name, field, NULL);
    local->is_loop_variable = true;
    table_add(parser->checker.table, local);
    parser->at = start;
}

/* condition = "(" type? expression ")" */
static Expr *parse_condition(Parser *parser)
{
    parser_expect(parser, "(");
    parser->at +=
        parser_sees_name(parser, 0) && parser_sees_name(parser, 1) && parser_sees(parser, 2, "=");
    Expr *test = check_condition(&parser->checker, parse_expression(parser));
    parser_expect(parser, ")");
    return test;
}

/* if = "if" condition statement ("else" statement)? */
static void parse_if(Parser *parser, Stmt *stmt)
{
    /* A chain of `else if` does not count as nesting. */
    for (int links = 0;; links++) {
        stmt->value = parse_condition(parser);
        stmt->body = parse_inner(parser);
        if (!parser_accept(parser, "else"))
            return;
        if (!parser_sees(parser, 0, "if") || sees_declaring_condition(parser) ||
            links == CHAIN_LIMIT / 2) {
            stmt->otherwise = parse_inner(parser);
            return;
        }
        stmt = stmt->otherwise = add(parser, &(Stmts){0}, STMT_IF, parser_take(parser));
    }
}

static Stmt *parse_loop_body(Parser *parser)
{
    parser->loops++;
    Stmt *body = parse_inner(parser);
    parser->loops--;
    return body;
}

/* for = "for" "(" simple expression? ";" expression? ")" statement
 * while = "while" condition statement
 * do = "do" statement "while" condition ";" */
static void parse_loop(Parser *parser, Stmts *list, Attributes attributes)
{
    const Token *word = parser_take(parser);
    bool is_for = str_is(word->text, "for"), is_do = str_is(word->text, "do");
    if (is_for && parser_expect(parser, "("))
        parse_simple(parser, list, true);
    Stmt *loop = add(parser, list, is_do ? STMT_DO : STMT_FOR, word);
    loop->hint = attributes.hint == HINT_UNROLL || attributes.hint == HINT_LOOP ? attributes.hint
                                                                                : HINT_NONE;
    loop->turns = attributes.turns > 0 ? (int)attributes.turns : 0;
    if (is_for) {
        if (!parser_sees(parser, 0, ";"))
            loop->value = check_condition(&parser->checker, parse_expression(parser));
        parser_expect(parser, ";");
        loop->step = parser_sees(parser, 0, ")") ? NULL : parse_expression(parser);
        parser_expect(parser, ")");
    } else if (!is_do) {
        loop->value = parse_condition(parser);
    }
    loop->body = parse_loop_body(parser);
    if (is_do && parser_expect(parser, "while")) {
        loop->value = parse_condition(parser);
        parser_expect(parser, ";");
    }
}

/* label = ("case" assignment | "default") ":" */
static void parse_label(Parser *parser, Stmts *list, Map *seen)
{
    Checker *checker = &parser->checker;
    const Token *word = parser_take(parser);
    Stmt *label = add(parser, list, STMT_CASE, word);
    int64_t value = INT64_MAX;
    bool is_case = str_is(word->text, "case");
    if ((!is_case || check_integer(checker, parse_assignment(parser), "a case", &value)) &&
        !map_add(seen, KEY_OF(value)))
        check_error(checker, word, ID_COMPILE, "the switch has this label already");
    if (is_case)
        label->value = expr_number(checker, word, type_vector(SCALAR_INT, 1), (double)value);
    parser_expect(parser, ":");
}

/* switch = "switch" "(" expression ")" "{" (label statement*)* "}" */
static void parse_switch(Parser *parser, Stmt *stmt)
{
    Checker *checker = &parser->checker;
    Stmts list = {0};
    Map seen = {.arena = checker->arena};
    parser_expect(parser, "(");
    stmt->value = check_convert(checker, parse_expression(parser), type_vector(SCALAR_INT, 1));
    parser_expect(parser, ")");
    parser_expect(parser, "{");
    checker->table = table_create(checker->table);
    parser->switches++;
    while (parser_goes_on(parser) && !parser_sees(parser, 0, "}")) {
        if (parser_sees(parser, 0, "case") || parser_sees(parser, 0, "default"))
            parse_label(parser, &list, &seen);
        else if (list.first)
            parse_recovering(parser, &list);
        else if (!parser_accept(parser, ";"))
            parser_fail(parser, "'case'");
    }
    parser->switches--;
    checker->table = checker->table->enclosing;
    parser_expect(parser, "}");
    stmt->body = list.first;
}

/* return = "return" expression? ";" */
static void parse_return(Parser *parser, Stmts *list)
{
    Checker *checker = &parser->checker;
    const Token *word = parser_take(parser);
    const Field *result = &checker->owner->self;
    Expr *value = parser_sees(parser, 0, ";") ? NULL : parse_expression(parser);
    Type given = value ? value->type : (Type){.kind = TYPE_VOID};
    parser->returns = true;
    if (given.kind && result->type.kind &&
        (given.kind == TYPE_VOID) != (result->type.kind == TYPE_VOID))
        check_error(checker, word, ID_COMPILE, "'%.*s' returns %s, not %s", STR_ARG(result->name),
                    text_of(checker, result->type), text_of(checker, given));
    else if (value && given.kind == TYPE_VOID)
        add(parser, list, STMT_EXPRESSION, word)->value = value;
    Stmt *stmt = add(parser, list, STMT_RETURN, word);
    if (value && given.kind != TYPE_VOID && result->type.kind != TYPE_VOID)
        stmt->value = check_convert(checker, value, result->type);
    parser_expect(parser, ";");
}

/* jump = ("break" | "continue" | "discard") ";" */
static void parse_jump(Parser *parser, Stmts *list, StmtKind kind)
{
    const Token *word = parser_take(parser);
    if (kind == STMT_DISCARD)
        parser->checker.owner->has_effects = true;
    else if (!parser->loops && (kind == STMT_CONTINUE || !parser->switches))
        check_error(&parser->checker, word, ID_COMPILE, "this '%.*s' is in no loop",
                    STR_ARG(word->text));
    add(parser, list, kind, word);
    parser_expect(parser, ";");
}

/* statement = attributes (block | if | for | while | do | switch | return | jump | typedef |
 * simple)
 */
static void parse_statement(Parser *parser, Stmts *list)
{
    if (!parser_enter(parser))
        return;
    Attributes attributes = parse_attributes(parser);
    const Token *word = parser_peek(parser, 0);
    Str text = word->text;
    if (str_in(text, "if while") && sees_declaring_condition(parser))
        declare_ahead(parser, list);
    if (str_is(text, "{")) {
        add(parser, list, STMT_BLOCK, word)->body = parse_inner(parser);
    } else if (str_is(text, "if") || str_is(text, "switch")) {
        bool is_if = text.ptr[0] == 'i';
        Stmt *stmt = add(parser, list, is_if ? STMT_IF : STMT_SWITCH, parser_take(parser));
        stmt->hint = attributes.hint >= HINT_FLATTEN ? attributes.hint : HINT_NONE;
        (is_if ? parse_if : parse_switch)(parser, stmt);
    } else if (str_is(text, "for") || str_is(text, "while") || str_is(text, "do")) {
        parse_loop(parser, list, attributes);
    } else if (str_is(text, "return")) {
        parse_return(parser, list);
    } else if (str_is(text, "break") || str_is(text, "continue")) {
        parse_jump(parser, list, text.ptr[0] == 'b' ? STMT_BREAK : STMT_CONTINUE);
    } else if (str_is(text, "discard")) {
        parse_jump(parser, list, STMT_DISCARD);
    } else if (str_is(text, "else") || str_is(text, "case") || str_is(text, "default")) {
        parser_fail(parser, "a statement");
    } else if (parser_accept(parser, "typedef")) {
        parse_typedef(parser);
    } else {
        parse_simple(parser, list, false);
    }
    parser_leave(parser);
}

Stmt *parse_body(Parser *parser)
{
    Checker *checker = &parser->checker;
    const Field *result = &checker->owner->self;
    size_t errors = checker->diags->errors;
    Stmt *body = parse_inner(parser);
    if (!parser->returns && result->type.kind > TYPE_VOID && errors == checker->diags->errors)
        check_error(checker, &parser->in.items[parser->in.count - 1], ID_COMPILE,
                    "'%.*s' must return %s", STR_ARG(result->name), one_of(checker, result->type));
    return body;
}
