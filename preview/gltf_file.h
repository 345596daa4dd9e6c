/* A glTF file's JSON, and the numbers of its accessors. */
#ifndef MATGEN_PREVIEW_GLTF_FILE_H
#define MATGEN_PREVIEW_GLTF_FILE_H

#include "base/str.h"

#include <jansson.h>

enum { GLTF_MAX_FILE_SIZE = 1 << 30 };

typedef struct {
    Arena *arena;
    const char *path;
    json_t *json; /* for the caller to release */
    Str chunk;    /* the binary one of a .glb */
    Str *buffers; /* each is read on first use */
} GltfFile;

typedef VEC(float) Floats;

/* As fs_read, but where there is no such file, the path may have a URI's escapes. */
const char *gltf_read_linked(Arena *arena, const char *path, Str *content);
/* `content` must last. `json` is NULL when it is no glTF. */
GltfFile gltf_open(Arena *arena, const char *path, Str content);
/* The item of one of the file's lists that `index` names, or NULL. */
const json_t *gltf_item(const GltfFile *file, const char *list, const json_t *index);
/* Element after element, with integers normalised. Empty when the accessor is damaged. */
Floats gltf_numbers(GltfFile *file, const json_t *accessor);

#endif
