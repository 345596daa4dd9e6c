/* A program is one body of the user's code with its options: a surface function, or the
 * stages of a hand-written pass. */
#ifndef MATGEN_SCHEMA_PROGRAM_H
#define MATGEN_SCHEMA_PROGRAM_H

#include "schema/project.h"

typedef enum { BLENDING_NONE, BLENDING_FADE, BLENDING_PREMULTIPLIED, BLENDING_ADD } Blending;

/* A function or model that the user named, and where. */
typedef struct {
    const char *name;
    Pos pos;
} NameRef;

typedef struct {
    Pos pos;
    Language language;
    bool strict; /* functions that nothing calls must compile too */
    VEC(Code) code;
    KeywordList keywords;
    State state;

    /* A surface program. With no `code` it is the plain shadow caster. */
    NameRef surface, lighting;
    const LightingModel *model; /* NULL for custom lighting */
    Blending blending;
    /* Whether it can be lit on those paths. For custom lighting the generator finds out. */
    bool deferred, prepass;

    NameRef entries[STAGE_COUNT]; /* a hand-written pass's function for each stage that it has */
    bool is_wrapped;              /* those stand in for a surface in a built-in pass */
} Program;

/* Reads `code`, `source`, `language` and `keywords` from `node`. `material` is the whole document,
 * for `common`, `strict` and the default language. */
Program *program_read(Reader *reader, const Node *node, const Node *material);
/* Reads `surface` and `lighting` too, and settles what the options imply. */
void program_read_surface(Reader *reader, const Project *project, const Node *node,
                          Program *program);

static inline const Option *program_option(const Program *program, const char *name)
{
    return keyword_list_option(&program->keywords, name);
}

static inline bool program_computes(const Program *program)
{
    return program->entries[STAGE_COMPUTE].name != NULL;
}

static inline bool program_is_hand_written(const Program *program)
{
    for (Stage stage = 0; stage < STAGE_COUNT; stage++)
        if (program->entries[stage].name)
            return true;
    return false;
}

/* Whether it is all of its pass, which then takes no source, keywords or state from its kind. */
static inline bool program_stands_alone(const Program *program)
{
    return program_is_hand_written(program) && !program->is_wrapped;
}

#endif
