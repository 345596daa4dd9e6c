#include "compiler/declarations.h"

enum { MOST_KNOWN = 4096 };

static Hash key_of(const ThinBlock *block, const Target *target)
{
    return hash_mix(block->hash, str_from(target->name));
}

static const char *members_of(const Declarations *known, const ThinBlock *block,
                              const Target *target)
{
    Hash key = key_of(block, target);
    return map_get(&known->by_hash, hash_str(&key));
}

/* The lines between the block's braces. Empty where SPIRV-Cross gave it another name. */
static Str find_members(Str text, const ThinBlock *block, const Target *target)
{
    const char *word = target->family == FAMILY_HLSL  ? "cbuffer "
                       : target->family == FAMILY_MSL ? "struct "
                                                      : "uniform ";
    size_t before = strlen(word), length = strlen(block->name);
    for (const char *at = text.ptr; (at = strstr(at, word));) {
        at += before;
        if (strncmp(at, block->name, length) != 0 || char_is_word(at[length]))
            continue;
        const char *open = strchr(at, '\n'), *close = open ? strchr(open, '}') : NULL;
        if (close && open[1] == '{')
            return (Str){open + 2, (size_t)(close - open - 2)};
    }
    return (Str){0};
}

bool declarations_know(const Declarations *known, const ThinModule *thin, const Target *target)
{
    VEC_EACH (block, thin->blocks)
        if (!members_of(known, block, target))
            return false;
    return true;
}

void declarations_learn(Declarations *known, const ThinModule *thin, const Target *target,
                        Str whole)
{
    if (!known->by_hash.arena || known->by_hash.count > MOST_KNOWN) {
        arena_destroy(known->by_hash.arena);
        known->by_hash = (Map){.arena = arena_create()};
    }
    VEC_EACH (block, thin->blocks) {
        Str members = find_members(whole, block, target);
        Hash key = key_of(block, target);
        if (members.len && !members_of(known, block, target))
            map_put(&known->by_hash, hash_str(&key), str_dup(known->by_hash.arena, members));
    }
}

Str declarations_restore(const Declarations *known, Arena *arena, const ThinModule *thin,
                         const Target *target, Str text)
{
    VEC_EACH (block, thin->blocks) {
        const char *all = members_of(known, block, target);
        Str few = find_members(text, block, target);
        if (!all || !few.len)
            return (Str){0};
        size_t start = (size_t)(few.ptr - text.ptr), length = strlen(all),
               rest = text.len - start - few.len;
        char *whole = arena_take(arena, start + length + rest + 1);
        memcpy(whole, text.ptr, start);
        memcpy(whole + start, all, length + 1);
        memcpy(whole + start + length, few.ptr + few.len, rest + 1);
        text = (Str){whole, start + length + rest};
    }
    return text;
}
