/* A build's output folder, as an engine reads it: interface.json and each material's JSON. */
#ifndef MATGEN_PREVIEW_CATALOG_H
#define MATGEN_PREVIEW_CATALOG_H

#include "base/json.h"
#include "preview/json_each.h"
#include "schema/property.h"

/* A member of a block, or a texture. */
typedef struct {
    Property property;             /* its name, type, count and default */
    uint32_t offset, stride, size; /* of a member */
    int slot;                      /* the rest are a texture's */
    const char *shader_name, *sampler;
} Uniform;

typedef VEC(Uniform) Uniforms;

typedef struct {
    const char *name;
    int slot;
    size_t size;
    bool per_instance; /* each member is an array with an element for each instance */
    Uniforms members;
} UniformBlock;

typedef struct {
    VEC(UniformBlock) blocks;
    Uniforms textures;
    VEC(UniformBlock) buffers; /* the size and the members are those of one element */
    Properties lists;          /* buffers and attributes, which take any amount of numbers */
} Bindings;

typedef struct {
    const char *name, *kind, *role; /* a hand-written pass may have no kind or role: "" */
    Names keywords;                 /* that some variant has */
    const json_t *state, *variants;
} BuiltPass;

typedef struct {
    const char *kind;
    Names keywords;
    bool optional;
} BuiltSet;

typedef struct {
    const char *name;
    const json_t *json;
    Bindings bindings;
    Properties properties;
    VEC(BuiltPass) passes;
    VEC(BuiltSet) sets; /* its own keyword sets */
    Names keywords;     /* of those sets and of its passes, ignored ones too */
} BuiltMaterial;

typedef struct {
    const char *folder, *target;
    const json_t *interface;
    Bindings bindings;
    size_t max_instances;
    VEC(BuiltMaterial) materials;
    json_t *documents; /* owns all the JSON */
} Catalog;

/* False after a diagnostic. Close it either way. */
bool catalog_open(Catalog *catalog, Reader *reader, const char *folder);
void catalog_close(Catalog *catalog);

/* The material's property, uniform or texture of that name, else the engine's, else NULL. */
const Property *catalog_find(const Catalog *catalog, const BuiltMaterial *material,
                             const char *name);
Names catalog_names(Arena *arena, const Catalog *catalog, const BuiltMaterial *material);
const Uniform *uniforms_find(const Uniforms *uniforms, const char *name);
/* The variant with exactly these keywords, or NULL. */
const json_t *pass_find_variant(const BuiltPass *pass, const Names *keywords);

const char *json_text_at(const json_t *object, const char *key); /* "" when absent */
Value json_to_value(Arena *arena, const json_t *json);

#endif
