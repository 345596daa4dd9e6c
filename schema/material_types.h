/* A validated material. */
#ifndef MATGEN_SCHEMA_MATERIAL_TYPES_H
#define MATGEN_SCHEMA_MATERIAL_TYPES_H

#include "schema/program.h"

enum { MAX_EXTENDS_DEPTH = 32, MAX_LODS = 64, MAX_NAME_LENGTH = 512, MAX_MATERIAL_PASSES = 256 };

/* One entry of `passes`. */
typedef struct {
    NameRef name;
    const PassDef *def;    /* NULL for `default`, and for a hand-written pass without a `kind` */
    bool is_default;       /* stands for the default passes that the list does not name */
    Program *hand_written; /* or NULL */
    State state;
} PassEntry;

/* A surface program and its passes. The material itself is the first layer. */
typedef struct {
    Program *surface; /* NULL when every pass is hand-written */
    VEC(PassEntry) passes;
} Layer;

typedef struct {
    const Property *property;
    Value value;
} InstanceValue;

typedef struct {
    const char *name;
    Pos pos;
    Names keywords; /* those listed, and those that its values drive; sorted */
    VEC(InstanceValue) values;
    State state;
} Instance;

typedef struct {
    const Source *source;
    SourceList files; /* `source`, what it extends, and the code files that it names */
    NameRef name;
    Properties properties;
    VEC(Layer) layers;
    VEC(Program *) programs; /* of every layer and hand-written pass */
    Rules rules;
    VEC(Instance) instances;
    int64_t lod;
    NameRef fallback;          /* the name may be NULL */
    const Node *tags, *editor; /* passed on to the engine; may be NULL */
} Material;

#endif
