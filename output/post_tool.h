/* Runs a `post` command on shaders, several at a time. */
#ifndef MATGEN_OUTPUT_POST_TOOL_H
#define MATGEN_OUTPUT_POST_TOOL_H

#include "output/output.h"

typedef struct {
    Output *output;
    const PostCommand *post;
    const char *program;
    /* Of the arguments, the program, the files that they name, `inputs`, and what `version` prints.
     */
    Hash identity;
    size_t first_file, end_file; /* its own among the sources' tracked files */
    bool changed;                /* one of those changed while it ran */
} PostTool;

typedef struct {
    Hash hash; /* of `input` */
    Stage stage;
    Str input, result;
    const char *failure; /* what happened to the tool, and what it printed; or NULL */
} PostRun;

PostTool *post_tool_open(Output *output, const PostCommand *post); /* NULL after a diagnostic */
/* Starts no more after a failure or an interrupt, so runs can be left with no result. */
void post_tool_run(PostTool *tool, Arena *arena, PostRun *runs, size_t count, int jobs);

/* Whether what was made from its results may be cached under its identity. `tool` may be NULL. */
static inline bool post_tool_is_steady(const PostTool *tool)
{
    return !tool || !tool->changed;
}

#endif
