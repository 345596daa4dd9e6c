/* Conditions over keywords: `A and not (B or pass == meta)`. `&&`, `||`, `!` and `!=` work too. */
#ifndef MATGEN_VARIANTS_CONDITION_H
#define MATGEN_VARIANTS_CONDITION_H

#include "base/str.h"

enum { CONDITION_MAX_DEPTH = 64 };

typedef enum { COND_KEYWORD, COND_PASS, COND_NOT, COND_AND, COND_OR } ConditionKind;

/* COND_AND with no operands is true, and COND_OR with none is false. */
typedef struct Condition {
    ConditionKind kind;
    const char *name; /* of the keyword or pass */
    size_t offset;    /* of the name in the parsed text */
    VEC(const struct Condition *) operands;
} Condition;

typedef struct {
    const char *message;
    size_t offset;
} ConditionError;

/* NULL, with `*error` set, when the text is no condition. */
const Condition *condition_parse(Arena *arena, Str text, ConditionError *error);

Condition *condition_create(Arena *arena, ConditionKind kind, const char *name);
const Condition *condition_not(Arena *arena, const Condition *operand);
/* Adds "this keyword is on" or "is off" to a COND_AND or COND_OR. */
void condition_add_keyword(Arena *arena, Condition *list, const char *keyword, bool on);

typedef VEC(const Condition *) ConditionList;
/* Adds the COND_KEYWORD and COND_PASS nodes, left to right. */
void condition_leaves(Arena *arena, const Condition *condition, ConditionList *leaves);

#endif
