/* The project's `late` key: the keywords that stay constants, for the engine to set. */
#ifndef MATGEN_SCHEMA_LATE_H
#define MATGEN_SCHEMA_LATE_H

#include "schema/post.h"

typedef struct {
    bool all;
    Nodes named;
    /* The targets whose `post` makes bytecode without such constants, and which so get specialised
     * modules: a bit for each of TARGETS. Never all of the project's, as then nothing is late. */
    unsigned specialised;
} LateSetting;

/* `node` may be NULL. */
LateSetting late_read(Reader *reader, const Node *node, const Targets *targets,
                      const PostCommands *post);
const Node *late_naming(const LateSetting *late, const char *keyword); /* or NULL */

static inline bool late_is_on(const LateSetting *late)
{
    return late->all || late->named.count;
}

#endif
