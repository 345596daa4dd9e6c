/* A table of keywords, and sets of them as bit masks over that table. */
#ifndef MATGEN_VARIANTS_KEYWORDS_H
#define MATGEN_VARIANTS_KEYWORDS_H

#include "base/hash.h"
#include "base/map.h"

enum { KEYWORD_LIMIT = 384, MASK_WORDS = KEYWORD_LIMIT / 64 };

typedef struct {
    uint64_t words[MASK_WORDS];
} Mask;

typedef struct Keywords {
    Names names;
    Map index; /* of those that `base` lacks */
    const struct Keywords *base;
} Keywords;

Keywords *keywords_create(Arena *arena);
Keywords *keywords_extend(Arena *arena, const Keywords *base); /* begins with those of `base` */
/* The keyword's index, adding it if it is new. -1 when the table is full. */
int keywords_add(Keywords *keywords, const char *name);
int keywords_find(const Keywords *keywords, Str name);                   /* -1 when absent */
Names keywords_names(Arena *arena, const Keywords *keywords, Mask mask); /* sorted */

/* A variant's id: the hash of the material's name, the pass and the sorted keywords, each ended by
 * a newline. */
Hash variant_id(Arena *scratch, const char *material, const char *pass, const Names *keywords);

static inline bool mask_has(const Mask *mask, int index)
{
    return index >= 0 && (mask->words[index / 64] >> (index % 64) & 1);
}

static inline void mask_set(Mask *mask, int index)
{
    if (index >= 0)
        mask->words[index / 64] |= (uint64_t)1 << (index % 64);
}

Mask mask_and(Mask a, Mask b);
Mask mask_or(Mask a, Mask b);
Mask mask_without(Mask a, Mask b);
bool mask_is_empty(Mask mask);
int mask_compare(const void *a, const void *b); /* for qsort */

#endif
