/* Uniforms and textures by name: what a scene sets, and what the renderer supplies. */
#ifndef MATGEN_PREVIEW_VALUES_H
#define MATGEN_PREVIEW_VALUES_H

#include "preview/image.h"
#include "schema/property.h"

typedef enum {
    TEXELS_PIXELS,
    TEXELS_FACES,
    TEXELS_MIPS,
    TEXELS_FILE,
    TEXELS_STUDIO,
} TexelSource;

/* A texture, before it is on the GPU. */
typedef struct {
    TexelSource source;
    Image colors;     /* the pixels, or a row with a colour for each face or mip level */
    const Node *node; /* of a file, for messages */
    const char *path;
    bool srgb;
    int nearest, clamp; /* -1 leaves it to the sampler that reflection asks for */
} TextureSpec;

typedef struct {
    Value value;             /* the numbers; or `value.texture`, a texture's name */
    const TextureSpec *spec; /* or a texture of the scene's */
    unsigned handle;         /* or one that was drawn */
} Setting;

/* Start with `values_create`. What it lacks is looked up in its parent. */
typedef struct Values {
    Map settings;
    const struct Values *parent;
} Values;

Values *values_create(Arena *arena, const Values *parent);
const Setting *values_get(const Values *values, const char *name); /* or NULL */
void values_put(Values *values, const char *name, Setting setting);
/* Adds to the numbers that `name` has in `values` itself: arrays grow element by element. */
void values_add(Values *values, const char *name, const float *numbers, size_t count);
void values_add_vector(Values *values, const char *name, vec4s vector);
void values_add_matrix(Values *values, const char *name, mat4s matrix);
void values_add_integers(Values *values, const char *name, uint32_t x, uint32_t y);

static inline vec4s vector4(float x, float y, float z, float w)
{
    return (vec4s){{x, y, z, w}};
}

/* These read as those of schema/reader.h do. */
float read_float(Reader *reader, const Node *node, float min, float max, float fallback);
vec3s read_vector(Reader *reader, const Node *node, vec3s fallback); /* one number, or three */
vec4s read_color(Reader *reader, const Node *node, vec4s fallback);
const TextureSpec *read_texture(Reader *reader, const Node *node, bool srgb);

/* A built-in texture, or NULL. */
TextureSpec *texture_named(Arena *arena, const char *name);

#endif
