/* The project's `post` key: for a target, a command that turns each shader into bytecode. */
#ifndef MATGEN_SCHEMA_POST_H
#define MATGEN_SCHEMA_POST_H

#include "schema/targets.h"

typedef enum {
    POST_INPUT,
    POST_OUTPUT,
    POST_STAGE,
    POST_ENTRY,
    POST_PROFILE,
    POST_VALUES
} PostValue;

typedef struct {
    const char *path;
    Pos pos;
} PostInput;

typedef struct {
    const Target *target;
    Pos pos;
    Names command;         /* with placeholders such as {input} */
    Names version;         /* a command whose output identifies the tool; may be empty */
    const char *extension; /* of {output} */
    VEC(PostInput) inputs; /* files and folders that the tool reads */
} PostCommand;

typedef VEC(PostCommand) PostCommands;

PostCommands post_read(Reader *reader, const Node *node); /* `node` may be NULL */
/* The command with its placeholders filled in. */
Names post_arguments(Arena *arena, const PostCommand *post, const char *const values[POST_VALUES]);

#endif
