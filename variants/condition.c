#include "variants/condition.h"

typedef struct {
    Arena *arena;
    Str text, token;
    int depth;
    ConditionError *error;
} Parser;

Condition *condition_create(Arena *arena, ConditionKind kind, const char *name)
{
    Condition *condition = NEW(arena, Condition);
    *condition = (Condition){.kind = kind, .name = name};
    return condition;
}

const Condition *condition_not(Arena *arena, const Condition *operand)
{
    Condition *condition = condition_create(arena, COND_NOT, NULL);
    VEC_PUSH(arena, condition->operands, operand);
    return condition;
}

void condition_add_keyword(Arena *arena, Condition *list, const char *keyword, bool on)
{
    const Condition *leaf = condition_create(arena, COND_KEYWORD, keyword);
    VEC_PUSH(arena, list->operands, on ? leaf : condition_not(arena, leaf));
}

void condition_leaves(Arena *arena, const Condition *condition, ConditionList *leaves)
{
    if (condition->name)
        VEC_PUSH(arena, *leaves, condition);
    VEC_EACH (operand, condition->operands)
        condition_leaves(arena, *operand, leaves);
}

static void advance(Parser *parser)
{
    const char *at = parser->token.ptr + parser->token.len;
    Str rest = str_trim((Str){at, (size_t)(parser->text.ptr + parser->text.len - at)});
    size_t len = 0;
    while (len < rest.len && char_is_word(rest.ptr[len]))
        len++;
    if (!len && rest.len)
        len = rest.len > 1 && str_in((Str){rest.ptr, 2}, "== != && ||") ? 2 : 1;
    parser->token = (Str){rest.ptr, len};
}

static bool accept(Parser *parser, const char *spellings)
{
    if (!str_in(parser->token, spellings))
        return false;
    advance(parser);
    return true;
}

static const Condition *expected(Parser *parser, const char *what)
{
    *parser->error = (ConditionError){text_format(parser->arena, "expected %s", what),
                                      (size_t)(parser->token.ptr - parser->text.ptr)};
    return NULL;
}

static const Condition *parse_name(Parser *parser, ConditionKind kind, const char *what)
{
    const char *name = str_dup(parser->arena, parser->token);
    if (!text_is_identifier(name) || str_in(parser->token, "and AND or OR"))
        return expected(parser, what);
    Condition *condition = condition_create(parser->arena, kind, name);
    condition->offset = (size_t)(parser->token.ptr - parser->text.ptr);
    advance(parser);
    return condition;
}

static const Condition *parse_list(Parser *parser, ConditionKind kind);

static const Condition *parse_operand(Parser *parser)
{
    if (parser->depth == CONDITION_MAX_DEPTH)
        return expected(parser, "no more than 64 levels of nesting");
    parser->depth++;
    const Condition *result;
    bool negate = false;
    if (accept(parser, "not NOT !")) {
        negate = true;
        result = parse_operand(parser);
    } else if (accept(parser, "(")) {
        result = parse_list(parser, COND_OR);
        if (result && !accept(parser, ")"))
            result = expected(parser, "')'");
    } else if (accept(parser, "pass")) {
        negate = str_is(parser->token, "!=");
        result = accept(parser, "== !=") ? parse_name(parser, COND_PASS, "the name of a pass")
                                         : expected(parser, "'==' or '!=' after 'pass'");
    } else {
        result = parse_name(parser, COND_KEYWORD, "a keyword, 'not', '(' or 'pass == NAME'");
    }
    parser->depth--;
    return result && negate ? condition_not(parser->arena, result) : result;
}

static const Condition *parse_list(Parser *parser, ConditionKind kind)
{
    Condition *list = condition_create(parser->arena, kind, NULL);
    const Condition *operand;
    do {
        operand = kind == COND_OR ? parse_list(parser, COND_AND) : parse_operand(parser);
        if (!operand)
            return NULL;
        VEC_PUSH(parser->arena, list->operands, operand);
    } while (accept(parser, kind == COND_OR ? "or OR ||" : "and AND &&"));
    return list->operands.count == 1 ? operand : list;
}

const Condition *condition_parse(Arena *arena, Str text, ConditionError *error)
{
    Parser parser = {.arena = arena, .text = text, .token = {text.ptr, 0}, .error = error};
    advance(&parser);
    const Condition *condition = parse_list(&parser, COND_OR);
    return condition && parser.token.len ? expected(&parser, "'and', 'or' or the end") : condition;
}
