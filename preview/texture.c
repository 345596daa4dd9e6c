#include "preview/texture.h"

#include "preview/panorama.h"

enum { FACES = 6, SPARE_UNIT = 17 /* beyond those that passes use */ };

static GLenum binding_point(const ValueType *type)
{
    static const GLenum POINTS[] = {GL_TEXTURE_2D, GL_TEXTURE_CUBE_MAP, GL_TEXTURE_3D,
                                    GL_TEXTURE_2D_ARRAY};
    return POINTS[choice_index("cubemap texture3d texture2d_array", type->name) + 1];
}

static void set_sampling(GLenum point, bool nearest, bool clamp, bool compare, int last_level)
{
    const GLenum wraps[] = {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T, GL_TEXTURE_WRAP_R};
    GLint magnify = nearest ? GL_NEAREST : GL_LINEAR;
    glTexParameteri(point, GL_TEXTURE_MAG_FILTER, magnify);
    glTexParameteri(point, GL_TEXTURE_MIN_FILTER,
                    !last_level ? magnify
                    : nearest   ? GL_NEAREST_MIPMAP_NEAREST
                                : GL_LINEAR_MIPMAP_LINEAR);
    glTexParameteri(point, GL_TEXTURE_MAX_LEVEL, last_level);
    for (size_t i = 0; i < COUNT_OF(wraps); i++)
        glTexParameteri(point, wraps[i], clamp ? GL_CLAMP_TO_EDGE : GL_REPEAT);
    glTexParameteri(point, GL_TEXTURE_COMPARE_MODE, compare ? GL_COMPARE_REF_TO_TEXTURE : GL_NONE);
}

/* A volume or an array gets the picture as its one layer, and a cube on every face. */
static void upload(GLenum point, int level, const Image *image)
{
    if (point == GL_TEXTURE_CUBE_MAP)
        for (int face = 0; face < FACES; face++)
            upload(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, level, image);
    else if (point == GL_TEXTURE_3D || point == GL_TEXTURE_2D_ARRAY)
        glTexImage3D(point, level, GL_RGBA32F, image->width, image->height, 1, 0, GL_RGBA, GL_FLOAT,
                     image->pixels);
    else
        glTexImage2D(point, level, GL_RGBA32F, image->width, image->height, 0, GL_RGBA, GL_FLOAT,
                     image->pixels);
}

static void upload_depths(Arena *arena, const Image *image)
{
    size_t count = (size_t)image->width * image->height;
    float *depths = NEW_ARRAY(arena, float, count);
    for (size_t i = 0; i < count; i++)
        depths[i] = image->pixels[i].x;
    glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT32F, image->width, image->height, 0,
                 GL_DEPTH_COMPONENT, GL_FLOAT, depths);
}

static void upload_panorama(Arena *arena, Image panorama)
{
    int excess = panorama.width / (4 * PANORAMA_FACE_SIZE);
    if (excess > 1 && excess <= panorama.height)
        panorama = image_shrink(arena, &panorama, excess);
    for (int level = 0; level < PANORAMA_LEVELS; level++) {
        panorama = level ? panorama_blur(arena, &panorama, level) : panorama;
        for (int face = 0; face < FACES; face++) {
            Image image = panorama_face(arena, &panorama, face, PANORAMA_FACE_SIZE >> level);
            upload(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, level, &image);
        }
    }
}

int texture_last_level(const TextureSpec *spec)
{
    if (spec->source == TEXELS_MIPS)
        return spec->colors.width - 1;
    bool flat = spec->source == TEXELS_FACES || spec->colors.width * spec->colors.height == 1;
    return flat ? 0 : PANORAMA_LEVELS - 1;
}

static bool load_image(Gpu *gpu, Arena *arena, const TextureSpec *spec, Image *image)
{
    *image = spec->source == TEXELS_STUDIO ? panorama_studio(arena) : spec->colors;
    const char *failure = spec->path ? image_read_png(arena, spec->path, image) : NULL;
    if (failure)
        return diag_error(gpu->reader->diags, spec->node->pos, ID_BAD_TEXTURE,
                          "cannot read '%s' as a PNG of at most %d by %d pixels: %s", spec->path,
                          IMAGE_MAX_SIZE, IMAGE_MAX_SIZE, failure);
    if (spec->srgb) {
        image->pixels =
            arena_copy(arena, image->pixels, sizeof(vec4s) * image->width * image->height);
        image_decode_srgb(image);
    }
    return true;
}

/* Gives the last mip level. */
static int upload_texels(Arena *arena, GLenum point, const TextureSpec *spec, const Image *image,
                         bool with_mips)
{
    enum { FLAT_FACE_SIZE = 16, ALL_LEVELS = 1000 };
    int last = texture_last_level(spec);
    if (spec->source == TEXELS_MIPS) {
        for (int level = 0; level <= last; level++) {
            int size = 1 << (last - level);
            Image flat = image_create(arena, size, size, image->pixels[level]);
            upload(point, level, &flat);
        }
    } else if (spec->source == TEXELS_FACES && point == GL_TEXTURE_CUBE_MAP) {
        for (int face = 0; face < FACES; face++) {
            Image flat = image_create(arena, FLAT_FACE_SIZE, FLAT_FACE_SIZE, image->pixels[face]);
            upload(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, 0, &flat);
        }
    } else if (point == GL_TEXTURE_CUBE_MAP && last) {
        upload_panorama(arena, *image);
    } else {
        upload(point, 0, image);
        last = last && with_mips ? ALL_LEVELS : 0;
        if (last)
            glGenerateMipmap(point);
    }
    return last;
}

static GLuint create_texture(Gpu *gpu, const Uniform *uniform, const TextureSpec *spec)
{
    Arena *scratch = arena_create();
    GLuint handle = 0;
    Image image;
    const Property *property = &uniform->property;
    if (choice_index("texture2d texture3d texture2d_array cubemap shadow2d", property->type->name) <
        0) {
        diag_error(gpu->reader->diags, (Pos){0}, ID_BAD_TEXTURE,
                   "the preview has no picture for '%s', which is a %s", property->name,
                   property->type->name);
    } else if (load_image(gpu, scratch, spec, &image)) {
        GLenum point = binding_point(uniform->property.type);
        const char *sampler = uniform->sampler;
        bool compare = strstr(sampler, "compare") != NULL;
        bool with_mips = text_equal(sampler, "any") || strstr(sampler, "trilinear");
        glGenTextures(1, &handle);
        glBindTexture(point, handle);
        if (compare)
            upload_depths(scratch, &image);
        set_sampling(point, spec->nearest < 0 ? strstr(sampler, "nearest") != NULL : spec->nearest,
                     spec->clamp < 0 ? strstr(sampler, "clamp") != NULL : spec->clamp, compare,
                     compare ? 0 : upload_texels(scratch, point, spec, &image, with_mips));
    }
    arena_destroy(scratch);
    return handle;
}

static Hash texture_key(const Uniform *uniform, const TextureSpec *spec)
{
    const int settings[] = {spec->source, spec->srgb, spec->nearest, spec->clamp,
                            spec->colors.width};
    Hash key = hash_mix(hash_of(KEY_OF(settings)), str_from(uniform->property.type->name));
    key =
        hash_mix(hash_mix(key, str_from(uniform->sampler)), str_from(spec->path ? spec->path : ""));
    if (!spec->colors.pixels)
        return key;
    return hash_mix(key, (Str){(const char *)spec->colors.pixels,
                               sizeof(vec4s) * spec->colors.width * spec->colors.height});
}

void texture_bind(Gpu *gpu, const Uniform *uniform, const Setting *setting)
{
    glActiveTexture(GL_TEXTURE0 + uniform->slot);
    GLuint handle = setting ? setting->handle : 0;
    if (!handle) {
        Arena *scratch = arena_create();
        const char *name = setting ? setting->value.texture : uniform->property.value.texture;
        const TextureSpec *spec = setting ? setting->spec : NULL;
        spec = spec || !name ? spec : texture_named(scratch, name);
        spec = spec ? spec : texture_named(scratch, "gray");
        Hash key = texture_key(uniform, spec);
        handle = handle_get(&gpu->textures, hash_str(&key));
        if (!handle)
            handle = handle_put(&gpu->textures, hash_str(&key), create_texture(gpu, uniform, spec));
        arena_destroy(scratch);
    }
    glBindTexture(binding_point(uniform->property.type), handle);
}

GLuint texture_of_data(const Image *image)
{
    GLuint handle;
    glActiveTexture(GL_TEXTURE0 + SPARE_UNIT);
    glGenTextures(1, &handle);
    glBindTexture(GL_TEXTURE_2D, handle);
    upload(GL_TEXTURE_2D, 0, image);
    set_sampling(GL_TEXTURE_2D, true, true, false, 0);
    return handle;
}

typedef struct {
    GLuint handle;
    int width, height;
} Target;

GLuint texture_target(Gpu *gpu, TargetKind kind, int number, int width, int height)
{
    static const struct {
        GLenum storage, format, type;
    } FORMATS[] = {
        {GL_RGBA32F, GL_RGBA, GL_FLOAT},
        {GL_DEPTH32F_STENCIL8, GL_DEPTH_STENCIL, GL_FLOAT_32_UNSIGNED_INT_24_8_REV},
        {GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT, GL_FLOAT},
        {GL_R32F, GL_RED, GL_FLOAT},
    };
    const int key[] = {kind, number};
    Target *target = map_get(&gpu->targets, KEY_OF(key));
    if (!target) {
        target = NEW(gpu->reader->arena, Target);
        map_put(&gpu->targets, KEY_OF(key), target);
    }
    if (target->width == width && target->height == height)
        return target->handle;
    glDeleteTextures(1, &target->handle);
    *target = (Target){0, width, height};
    bool cube = kind == TARGET_DISTANCE_CUBE;
    GLenum point = cube ? GL_TEXTURE_CUBE_MAP : GL_TEXTURE_2D;
    glActiveTexture(GL_TEXTURE0 + SPARE_UNIT);
    glGenTextures(1, &target->handle);
    glBindTexture(point, target->handle);
    for (int face = 0; face < (cube ? FACES : 1); face++)
        glTexImage2D(cube ? GL_TEXTURE_CUBE_MAP_POSITIVE_X + (GLenum)face : point, 0,
                     (GLint)FORMATS[kind].storage, width, height, 0, FORMATS[kind].format,
                     FORMATS[kind].type, NULL);
    set_sampling(point, kind != TARGET_SHADOW, true, kind == TARGET_SHADOW, 0);
    return target->handle;
}
