/* A .shader file's document as the text of a .mat.yaml. */
#ifndef MATGEN_SCHEMA_UNITY_IMPORT_H
#define MATGEN_SCHEMA_UNITY_IMPORT_H

#include "schema/reader.h"

typedef struct {
    /* What an `#include "name"` must say in the new file. */
    const char *(*respell)(void *context, const char *name);
    void *context;
} IncludeMover;

/* Each of `comments` goes above the key or the property that it stood by. */
Str import_text(Reader *reader, const Node *document, const Nodes *comments, IncludeMover mover);

#endif
