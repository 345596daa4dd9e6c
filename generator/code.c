#include "generator/code.h"

#include "generator/uniforms.h"

bool code_has_resource(const void *code, Str name)
{
    return uniform_property(&((const MaterialCode *)code)->resources, name) != NULL;
}

/* A property hides the library's variable of its name from the user's code, and not from a
 * template.
 */
static Symbol *supply(void *context, Part *part, const Token *name, Symbol *outer)
{
    const MaterialCode *code = context;
    Str text = name->text;
    bool is_template = part->users != NULL;
    if (is_template && outer)
        return outer;
    bool may_be_resource = !is_template || str_starts_with(text, "mg_") || pos_is_users(name->pos);
    Symbol *symbol = may_be_resource ? uniform_symbol(part, &code->resources, text) : NULL;
    if (symbol || outer)
        return symbol ? symbol : outer;
    return keywords_find(code->plan->keywords, text) >= 0 ? switch_symbol(part, text) : NULL;
}

static void list_supplied(const void *context, Arena *arena, Names *names)
{
    const MaterialCode *code = context;
    VEC_EACH (keyword, code->plan->keywords->names)
        VEC_PUSH(arena, *names, *keyword);
    VEC_EACH (texture, code->resources.textures)
        VEC_PUSH(arena, *names, texture->property.name);
    VEC_EACH (block, code->resources.blocks)
        VEC_EACH (member, block->members)
            VEC_PUSH(arena, *names, member->property.name);
}

void code_supply(const MaterialCode *code, Part *part, Part *users)
{
    part->supplier = supply;
    part->list_supplied = list_supplied;
    part->context = (void *)code;
    part->users = users;
}
