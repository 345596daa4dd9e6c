/* The `keywords` list (options and keyword sets) and the rules beside it. Materials, projects and
 * passes all write them the same way. */
#ifndef MATGEN_SCHEMA_OPTIONS_H
#define MATGEN_SCHEMA_OPTIONS_H

#include "schema/reader.h"
#include "variants/space.h"

/* The rest of a material's keyword table is for the passes' keywords. */
enum { MAX_LISTED_KEYWORDS = KEYWORD_LIMIT - 64 };

typedef enum {
    ARGUMENT_NONE,
    ARGUMENT_NAME,     /* a function or a property */
    ARGUMENT_CHOICE,   /* one of `choices` */
    ARGUMENT_OPTIONAL, /* one of `choices`; the first when none is given */
    ARGUMENT_CHOICES,  /* any of `choices`; each becomes an option of its own */
    ARGUMENT_REFUSED,
} ArgumentKind;

typedef struct {
    const char *name;
    ArgumentKind argument;
    const char *choices;
} OptionInfo;

const OptionInfo *option_info(const char *name); /* any letter case; NULL when unknown */

typedef struct {
    const char *name, *value; /* in the table's spelling; `value` may be NULL */
    Pos pos;
    const char *implied_by; /* another option, when the user did not write this one */
    int generation;
} Option;

typedef enum { SET_MULTI_COMPILE, SET_SHADER_FEATURE, SET_DYNAMIC_BRANCH } SetKind;

typedef struct {
    SetKind kind;
    KeywordSet set;
} DeclaredSet;

typedef struct {
    VEC(Option) options;
    VEC(DeclaredSet) sets;
    size_t keyword_count;
} KeywordList;

KeywordList keyword_list_read(Reader *reader, const Node *node);
const Option *keyword_list_option(const KeywordList *list, const char *name); /* or NULL */
const char *option_label(Arena *arena, const Option *option); /* "option 'alpha: fade'" */

/* These add to the table, and report when it is full. */
void keyword_declare(Diags *diags, Keywords *keywords, const char *name, Pos pos);
void keyword_list_declare(Diags *diags, Keywords *keywords, const KeywordList *list);

typedef enum { RULE_EXCLUDE, RULE_REQUIRE, RULE_SKIP } RuleKind;

typedef struct {
    RuleKind kind;
    const Condition *condition;
    const Node *node; /* as it was written */
    Limit limit;
} Rule;

typedef VEC(Rule) Rules;

/* Reads the `exclude`, `require` and `skip` keys of `map`. */
Rules rules_read(Reader *reader, const Node *map);
Rule rule_create(Arena *arena, RuleKind kind, const Condition *condition, const Node *node);

#endif
