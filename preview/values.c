#include "preview/values.h"

#include "base/fs.h"

#include <float.h>

Values *values_create(Arena *arena, const Values *parent)
{
    Values *values = NEW(arena, Values);
    *values = (Values){{.arena = arena}, parent};
    return values;
}

const Setting *values_get(const Values *values, const char *name)
{
    const Setting *setting = NULL;
    for (; values && !setting; values = values->parent)
        setting = map_get(&values->settings, str_from(name));
    return setting;
}

void values_put(Values *values, const char *name, Setting setting)
{
    map_put(&values->settings, str_from(name),
            arena_copy(values->settings.arena, &setting, sizeof setting));
}

static void add_number(Values *values, const char *name, double number)
{
    Setting *setting = map_get(&values->settings, str_from(name));
    if (!setting) {
        setting = NEW(values->settings.arena, Setting);
        map_put(&values->settings, str_from(name), setting);
    }
    VEC_PUSH(values->settings.arena, setting->value.numbers, number);
}

void values_add(Values *values, const char *name, const float *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++)
        add_number(values, name, numbers[i]);
}

void values_add_vector(Values *values, const char *name, vec4s vector)
{
    values_add(values, name, vector.raw, 4);
}

void values_add_matrix(Values *values, const char *name, mat4s matrix)
{
    for (int column = 0; column < 4; column++)
        values_add_vector(values, name, matrix.col[column]);
}

void values_add_integers(Values *values, const char *name, uint32_t x, uint32_t y)
{
    const uint32_t numbers[] = {x, y, 0, 0};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        add_number(values, name, numbers[i]);
}

float read_float(Reader *reader, const Node *node, float min, float max, float fallback)
{
    double number = read_number(reader, node, fallback);
    if (!node || (fabs(number) <= FLT_MAX && (float)number >= min && (float)number <= max))
        return (float)number;
    reader_error(reader, node, ID_WRONG_TYPE, "expected a number from %g to %g, found '%s'", min,
                 max, node->text);
    return fallback;
}

static vec4s read_components(Reader *reader, const Node *node, size_t most, vec4s fallback)
{
    Nodes parts = read_list(reader, node);
    if (!node)
        return fallback;
    if (parts.count != 1 && parts.count != 3 && parts.count != most) {
        reader_error(reader, node, ID_WRONG_TYPE, "expected one number or three%s, found %zu",
                     most == 4 ? " or four" : "", parts.count);
        return fallback;
    }
    vec4s result = glms_vec4_one();
    for (size_t i = 0; i < 3 || i < parts.count; i++)
        result.raw[i] = read_float(reader, parts.items[i % parts.count], -FLT_MAX, FLT_MAX, 1);
    return result;
}

vec3s read_vector(Reader *reader, const Node *node, vec3s fallback)
{
    return glms_vec3(read_components(reader, node, 3, glms_vec4(fallback, 1)));
}

vec4s read_color(Reader *reader, const Node *node, vec4s fallback)
{
    return read_components(reader, node, 4, fallback);
}

static TextureSpec *texture_create(Arena *arena, TexelSource source, Image colors)
{
    TextureSpec *spec = NEW(arena, TextureSpec);
    *spec = (TextureSpec){.source = source, .colors = colors, .nearest = -1, .clamp = -1};
    return spec;
}

TextureSpec *texture_named(Arena *arena, const char *name)
{
    enum { CHECKER = 8, STUDIO, SQUARES = 8, SQUARE_SIZE = 16 };
    static const vec4s COLORS[] = {{{1, 1, 1, 1}},
                                   {{0, 0, 0, 0}},
                                   {{0.5F, 0.5F, 0.5F, 0.5F}},
                                   {{0.5F, 0.5F, 0.5F, 0.5F}},
                                   {{1, 0, 0, 0}},
                                   {{0.5F, 0.5F, 1, 1}},
                                   {{0.5F, 0.5F, 0.5F, 0.5F}},
                                   {{0.21404114F, 0.21404114F, 0.21404114F, 0.5F}},
                                   {{1, 1, 1, 1}}};
    int index =
        choice_index("white black gray grey red bump linearGray srgbGray checker studio", name);
    if (index < 0)
        return NULL;
    if (index == STUDIO)
        return texture_create(arena, TEXELS_STUDIO, (Image){0});
    int size = index == CHECKER ? SQUARES * SQUARE_SIZE : 1;
    Image image = image_create(arena, size, size, COLORS[index]);
    for (int y = 0; y < size; y++)
        for (int x = 0; x < size; x++)
            if ((x / SQUARE_SIZE + y / SQUARE_SIZE) % 2)
                *image_at(&image, x, y) = vector4(0.2F, 0.2F, 0.2F, 0.2F);
    return texture_create(arena, TEXELS_PIXELS, image);
}

static Image read_rows(Reader *reader, const Node *whole, Nodes rows)
{
    size_t width = rows.count ? read_list(reader, rows.items[0]).count : 0;
    if (!width || width > IMAGE_MAX_SIZE || rows.count > IMAGE_MAX_SIZE) {
        reader_error(reader, whole, ID_WRONG_TYPE, "expected 1 to %d colours", IMAGE_MAX_SIZE);
        return (Image){0};
    }
    Image image = image_create(reader->arena, (int)width, (int)rows.count, glms_vec4_zero());
    for (int y = 0; y < image.height; y++) {
        Nodes row = read_list(reader, rows.items[y]);
        if (row.count != width)
            reader_error(reader, rows.items[y], ID_WRONG_TYPE, "every row needs %zu colours",
                         width);
        for (size_t x = 0; x < width && x < row.count; x++)
            *image_at(&image, (int)x, image.height - 1 - y) =
                read_color(reader, row.items[x], glms_vec4_zero());
    }
    return image;
}

static TextureSpec *read_listed(Reader *reader, const Node *node, TexelSource source)
{
    enum { MAX_MIPS = 10 };
    Nodes rows = source == TEXELS_PIXELS ? read_list(reader, node) : (Nodes){&node, 1, 1};
    Image colors = read_rows(reader, node, rows);
    if (source == TEXELS_FACES && colors.width != 6)
        reader_error(reader, node, ID_WRONG_TYPE, "a cube map has 6 faces");
    if (source == TEXELS_MIPS && colors.width > MAX_MIPS)
        reader_error(reader, node, ID_WRONG_TYPE, "expected at most %d mip levels", MAX_MIPS);
    return texture_create(reader->arena, source, colors);
}

/* A colour, a name or a file. */
static TextureSpec *read_plain(Reader *reader, const Node *node)
{
    double number;
    if (node->kind != NODE_SCALAR || parse_number(node->text, &number))
        return texture_create(
            reader->arena, TEXELS_PIXELS,
            image_create(reader->arena, 1, 1, read_color(reader, node, glms_vec4_zero())));
    TextureSpec *spec = texture_named(reader->arena, node->text);
    if (spec)
        return spec;
    spec = texture_create(reader->arena, TEXELS_FILE, (Image){0});
    spec->node = node;
    spec->path = read_path(reader, node, "");
    if (fs_info(spec->path).kind != FS_FILE)
        diag_error(reader->diags, node->pos, ID_BAD_TEXTURE,
                   "there is no file '%s'; a texture is a PNG file, a colour, or white, black, "
                   "gray, red, bump, checker or studio",
                   spec->path);
    return spec;
}

const TextureSpec *read_texture(Reader *reader, const Node *node, bool srgb)
{
    static const char *const SOURCES[] = {"pixels", "faces", "mips", "file"};
    TextureSpec *spec = node->kind == NODE_MAP ? NULL : read_plain(reader, node);
    if (!spec) {
        read_mapping(reader, node, "a texture", "pixels faces mips file srgb filter wrap");
        int given = 0;
        for (TexelSource source = 0; source < COUNT_OF(SOURCES); source++) {
            const Node *texels = node_get(node, SOURCES[source]);
            if (texels && !given++)
                spec = source == TEXELS_FILE ? read_plain(reader, texels)
                                             : read_listed(reader, texels, source);
        }
        if (given != 1 || !spec) {
            reader_error(reader, node, ID_WRONG_TYPE,
                         "a texture has one of 'file', 'pixels', 'faces' and 'mips'");
            return NULL;
        }
    }
    spec->srgb = read_bool(reader, node_get(node, "srgb"), srgb && spec->source == TEXELS_FILE);
    spec->nearest = read_choice(reader, node_get(node, "filter"), "filter", "linear nearest", -1);
    spec->clamp = read_choice(reader, node_get(node, "wrap"), "wrap", "repeat clamp", -1);
    return spec;
}
