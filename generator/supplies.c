#include "generator/supplies.h"

#include "language/reach.h"

static void add_text(Arena *arena, Tokens *out, Pos pos, const char *text)
{
    Tokens tokens = tokens_from_text(arena, str_from(text), pos);
    tokens_append(arena, out, SPAN_OF(tokens));
}

static const char *function_name(Arena *arena, const Supply *supply)
{
    return text_format(arena, "mg_supplied_%s", supply->name->text + strlen("mg_"));
}

static const char *signature(Arena *arena, const Supply *supply)
{
    const Property *value = &supply->value->property;
    return text_format(arena, "%s %s(%s)", value->type->spelling[LANGUAGE_HLSL],
                       function_name(arena, supply), value->count ? "int i" : "");
}

/* A member goes by its name in its own block, and as `block.member` in any. */
static void add_expression(Arena *arena, const Resources *interface, const Supply *supply,
                           Tokens *out)
{
    Tokens tokens =
        tokens_from_text(arena, str_from(supply->expression->text), supply->expression->pos);
    Span span = SPAN_OF(tokens);
    bool indexed = supply->value->property.count;
    for (size_t at = 0; at < span.count; at++) {
        Token token = span.items[at];
        const Block *block = span_is(span, at + 1, ".") && span_is_name(span, at + 2)
                                 ? resources_engine_block(interface, token.text)
                                 : NULL;
        const Uniform *member = block ? block_engine_member(block, span.items[at + 2].text) : NULL;
        bool free = !span_is(span, at - 1, ".") && !(indexed && str_is(token.text, "i"));
        if (member && free)
            at += 2;
        else
            member = free && !span_is(span, at + 1, "(")
                         ? block_engine_member(&interface->blocks.items[supply->block], token.text)
                         : NULL;
        if (member)
            token.text = str_from(member->property.name);
        else if (str_is(token.text, "inverse"))
            token.text = str_from("mg_inverse");
        VEC_PUSH(arena, *out, token);
    }
    if (indexed && supply_whole_array(interface, supply))
        add_text(arena, out, supply->expression->pos, "[i]");
}

Tokens supplies_define(Arena *arena, const Resources *interface, Span library)
{
    Tokens out = {0};
    VEC_EACH (supply, interface->supplies)
        add_text(arena, &out, supply->name->pos,
                 text_format(arena, "%s;", signature(arena, supply)));
    tokens_append(arena, &out, library);
    VEC_EACH (supply, interface->supplies) {
        add_text(arena, &out, supply->expression->pos,
                 text_format(arena, "%s { return", signature(arena, supply)));
        add_expression(arena, interface, supply, &out);
        add_text(arena, &out, supply->expression->pos, "; }");
    }
    return out;
}

static void add_like(Arena *arena, Tokens *out, const Token *model, const char *text)
{
    Tokens tokens = tokens_from_text(arena, str_from(text), model->pos);
    VEC_EACH (token, tokens)
        token->origin = model->origin;
    tokens_append(arena, out, SPAN_OF(tokens));
}

Span supplies_call(Part *part, const Resources *interface, Span tokens)
{
    Arena *arena = part->arena;
    if (!interface->supplies.count)
        return tokens;
    Tokens out = {0};
    bool *ends_call = NEW_ARRAY(arena, bool, tokens.count + 1);
    for (size_t at = 0; at < tokens.count; at++) {
        const Token *token = &tokens.items[at];
        const Supply *supply =
            token->kind == TOKEN_NAME ? resources_supply(interface, token->text) : NULL;
        if (!supply && !ends_call[at]) {
            VEC_PUSH(arena, out, *token);
        } else if (!supply) {
            add_like(arena, &out, token, "))");
        } else if (!supply->value->property.count) {
            add_like(arena, &out, token, text_format(arena, "%s()", function_name(arena, supply)));
        } else if (span_is(tokens, at + 1, "[")) {
            add_like(arena, &out, token,
                     text_format(arena, "%s(int(", function_name(arena, supply)));
            ends_call[span_closing(tokens, ++at)] = true;
        } else {
            part_report(
                part, part->diags, DIAG_ERROR, token, ID_UNSUPPORTED,
                text_format(arena,
                            "a block supplies '%s', so it can be read only an element at a time",
                            supply->name->text));
            VEC_PUSH(arena, out, *token);
        }
    }
    return SPAN_OF(out);
}

void supplies_check(Part *library, const Resources *interface)
{
    Reach *reach = reach_create(library->arena, library->diags, false);
    VEC_EACH (supply, interface->supplies) {
        Symbol *function =
            part_find(library, str_from(function_name(library->arena, supply)), WANT_FUNCTION);
        if (function)
            reach_add(reach, function);
    }
    /* The library takes any name in capitals for a keyword. */
    VEC_EACH (use, reach->externals)
        if ((*use)->symbol->kind == SYMBOL_SWITCH && pos_is_users((*use)->at->pos) &&
            str_equal((*use)->at->text, (*use)->symbol->self.name))
            diag_error(library->diags, (*use)->at->pos, ID_COMPILE, "no member is called '%.*s'",
                       STR_ARG((*use)->at->text));
}
