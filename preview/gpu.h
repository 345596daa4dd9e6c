/* A GL context without a window, and what lives in it. All of it lasts until the process ends:
 * terminating EGL would unload Mesa's driver, whose own statics a leak checker then reports. */
#ifndef MATGEN_PREVIEW_GPU_H
#define MATGEN_PREVIEW_GPU_H

#include "interface/stage.h"
#include "preview/catalog.h"

#include <epoxy/gl.h>

typedef struct {
    Reader *reader;
    const Catalog *catalog;
    bool es;
    Map programs, textures, meshes, buffers, targets;
} Gpu;

/* OpenGL or ES, as the catalog's target needs. False after a diagnostic. */
bool gpu_open(Gpu *gpu, Reader *reader, const Catalog *catalog);

/* These two link on first use, and give 0 after a diagnostic. */
GLuint gpu_material_program(Gpu *gpu, const BuiltMaterial *material,
                            const json_t *const modules[STAGE_COUNT], const Names *keywords);
/* From files of preview/assets/, with a macro for each of `defines`. */
GLuint gpu_own_program(Gpu *gpu, const char *vertex, const char *fragment, const Names *defines);

/* GL names as values of a Map; 0 is absent. */
GLuint handle_get(const Map *map, Str key);
GLuint handle_put(Map *map, Str key, GLuint handle);

#endif
