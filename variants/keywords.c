#include "variants/keywords.h"

Keywords *keywords_create(Arena *arena)
{
    Keywords *keywords = NEW(arena, Keywords);
    keywords->index.arena = arena;
    return keywords;
}

Keywords *keywords_extend(Arena *arena, const Keywords *base)
{
    Keywords *keywords = keywords_create(arena);
    size_t count = base->names.count;
    keywords->base = base;
    keywords->names.items = arena_copy(arena, base->names.items, count * sizeof(const char *));
    keywords->names.count = keywords->names.capacity = count;
    return keywords;
}

int keywords_find(const Keywords *keywords, Str name)
{
    const int *index = map_get(&keywords->index, name);
    return index ? *index : keywords->base ? keywords_find(keywords->base, name) : -1;
}

int keywords_add(Keywords *keywords, const char *name)
{
    int index = keywords_find(keywords, str_from(name));
    if (index >= 0 || keywords->names.count == KEYWORD_LIMIT)
        return index;
    Arena *arena = keywords->index.arena;
    index = (int)keywords->names.count;
    VEC_PUSH(arena, keywords->names, name);
    map_put(&keywords->index, str_from(name), arena_copy(arena, &index, sizeof index));
    return index;
}

Names keywords_names(Arena *arena, const Keywords *keywords, Mask mask)
{
    Names names = {0};
    for (size_t i = 0; i < keywords->names.count; i++)
        if (mask_has(&mask, (int)i))
            VEC_PUSH(arena, names, keywords->names.items[i]);
    names_sort(&names);
    return names;
}

Hash variant_id(Arena *scratch, const char *material, const char *pass, const Names *keywords)
{
    return hash_of(
        str_from(text_format(scratch, "%s\n%s\n%s%s", material, pass,
                             names_join(scratch, keywords, "\n"), keywords->count ? "\n" : "")));
}

Mask mask_and(Mask a, Mask b)
{
    for (int i = 0; i < MASK_WORDS; i++)
        a.words[i] &= b.words[i];
    return a;
}

Mask mask_or(Mask a, Mask b)
{
    for (int i = 0; i < MASK_WORDS; i++)
        a.words[i] |= b.words[i];
    return a;
}

Mask mask_without(Mask a, Mask b)
{
    for (int i = 0; i < MASK_WORDS; i++)
        a.words[i] &= ~b.words[i];
    return a;
}

bool mask_is_empty(Mask mask)
{
    return mask_compare(&mask, &(Mask){{0}}) == 0;
}

int mask_compare(const void *a, const void *b)
{
    const Mask *left = a, *right = b;
    for (int i = MASK_WORDS - 1; i >= 0; i--)
        if (left->words[i] != right->words[i])
            return left->words[i] < right->words[i] ? -1 : 1;
    return 0;
}
