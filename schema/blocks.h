/* The `blocks` key: the engine's own uniform blocks, and the built-in values that they supply. */
#ifndef MATGEN_SCHEMA_BLOCKS_H
#define MATGEN_SCHEMA_BLOCKS_H

#include "interface/resources.h"
#include "schema/reader.h"

typedef struct {
    const char *name;
    Pos pos;
    bool builtin; /* one of matgen's, which the engine keeps; it has nothing else */
    Rate rate;
    Properties members;
    VEC(Supply) supplies;
} EngineBlock;

typedef VEC(EngineBlock) EngineBlocks;

EngineBlocks blocks_read(Reader *reader, const Node *node); /* `node` may be NULL */
/* If there are any, they take the place of the interface's built-in blocks. */
void blocks_apply(Reader *reader, const EngineBlocks *blocks, Resources *interface);

#endif
