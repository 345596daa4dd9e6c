#include "generator/own_blocks.h"

#include "generator/uniforms.h"

static const char BY_COLUMN[] = "cannot be row_major: the project's blocks hold matrices by column";

static void refuse_token(Part *part, const Token *token, const char *subject, const char *why)
{
    part_report(part, part->diags, DIAG_ERROR, token, ID_UNSUPPORTED,
                text_format(part->arena, "'%s' %s", subject, why));
}

static Token as_member(const Block *block, Token token)
{
    const Uniform *member = block_engine_member(block, token.text);
    token.text = member ? str_from(member->property.name) : token.text;
    return token;
}

/* The block's braces are at `open` and `close`, and its instance name follows them. */
static Span unname(Part *part, const Block *block, Span span, size_t open, size_t close)
{
    Tokens out = {0};
    Str instance = span.items[close + 1].text;
    for (size_t at = 0; at < span.count; at++) {
        Token token = span.items[at];
        bool used =
            at > close + 1 && str_equal(token.text, instance) && !span_is(span, at - 1, ".");
        if (used && span_is(span, at + 1, ".") && span_is_name(span, at + 2))
            token = as_member(block, span.items[at += 2]);
        else if (used)
            refuse_token(part, &token, str_dup(part->arena, instance),
                         "names one of the project's blocks, and can name nothing else");
        else if (at > open && at < close && !span_is_name(span, at + 1))
            token = as_member(block, token);
        if (at != close + 1)
            VEC_PUSH(part->arena, out, token);
    }
    return SPAN_OF(out);
}

Span own_blocks_unname(Part *part, const Resources *interface, Span tokens)
{
    for (size_t at = 0, start = 0; at + 2 < tokens.count; at++) {
        start = str_in(tokens.items[at].text, "; }") ? at : start;
        const Block *block = span_is(tokens, at, "uniform") && span_is(tokens, at + 2, "{")
                                 ? resources_engine_block(interface, tokens.items[at + 1].text)
                                 : NULL;
        size_t close = block ? span_closing(tokens, at + 2) : tokens.count;
        for (size_t i = start; i < close && close < tokens.count; i++)
            if (span_is(tokens, i, "row_major"))
                refuse_token(part, &tokens.items[i], block->name, BY_COLUMN);
        if (span_is_name(tokens, close + 1) && span_is(tokens, close + 2, ";"))
            tokens = unname(part, block, tokens, at + 2, close);
    }
    return tokens;
}

/* NULL when the code may read the member as `declared` has it. Its scalars and its lengths may
 * differ, as those of any uniform. */
static const char *find_fault(Arena *arena, const Block *block, const Uniform *member,
                              const Field *declared)
{
    const char *name = str_dup(arena, declared->name);
    if (!member) {
        Names known = {0};
        VEC_EACH (each, block->members)
            VEC_PUSH(arena, known, each->engine_name);
        return text_format(arena, "the project's block '%s' has no member '%s'%s", block->name,
                           name, names_suggest(arena, &known, name));
    }
    const Property *own = &member->property;
    if (declared->qualifiers & IS_ROW_MAJOR)
        return text_format(arena, "'%s' %s", name, BY_COLUMN);
    if (!uniform_is_one_property(declared->type) || !declared->type.count != !own->count ||
        type_is_grid(type_innermost(declared->type)) != (own->type->columns > 1))
        return text_format(arena, "'%s' is %s %s in the project's block '%s'; declare it so",
                           member->engine_name, own->count ? "an array of" : "a", own->type->name,
                           block->name);
    return NULL;
}

void own_blocks_join(Part *part, const Resources *interface)
{
    VEC_EACH (entry, part->all) {
        Symbol *symbol = *entry;
        const Block *block = symbol->kind == SYMBOL_UNIFORM
                                 ? resources_engine_block(interface, symbol->group)
                                 : NULL;
        if (!block)
            continue;
        const Uniform *member = block_engine_member(block, symbol->self.name);
        member = member ? member : block_find(block, symbol->self.name);
        const char *fault = find_fault(part->arena, block, member, &symbol->self);
        if (fault) {
            symbol->kind = SYMBOL_STATIC; /* so that it does not join the material's block */
            symbol->faults = diags_create(part->arena, NULL);
            diag_error(symbol->faults, symbol->self.pos, ID_UNIFORM, "%s", fault);
        } else {
            symbol->self.name = str_from(member->property.name);
            symbol->group = (Str){0};
        }
    }
}
