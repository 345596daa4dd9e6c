#include "preview/image.h"

#include "base/fs.h"
#include "base/path.h"

#include <png.h>

static size_t pixel_count(const Image *image)
{
    return (size_t)image->width * (size_t)image->height;
}

Image image_create(Arena *arena, int width, int height, vec4s fill)
{
    Image image = {width, height, NULL};
    image.pixels = NEW_ARRAY(arena, vec4s, pixel_count(&image));
    for (size_t i = 0; i < pixel_count(&image); i++)
        image.pixels[i] = fill;
    return image;
}

typedef struct {
    Arena *arena;
    Str rest;
    const char *failure;
} PngInput;

static void take_bytes(png_structp png, png_bytep bytes, size_t size)
{
    PngInput *input = png_get_io_ptr(png);
    if (size > input->rest.len)
        png_error(png, "the file is cut short");
    memcpy(bytes, input->rest.ptr, size);
    input->rest = (Str){input->rest.ptr + size, input->rest.len - size};
}

static void give_up(png_structp png, const char *message)
{
    PngInput *input = png_get_error_ptr(png);
    input->failure = str_dup(input->arena, str_from(message));
    png_longjmp(png, 1);
}

static void ignore_warning(png_structp png, const char *message)
{
    (void)png, (void)message;
}

/* libpng's one-call reader applies gamma, which would spoil normal maps and masks. */
static void decode_png(Arena *arena, png_structp png, png_infop info, Image *image)
{
    png_set_user_limits(png, IMAGE_MAX_SIZE, IMAGE_MAX_SIZE);
    png_read_png(png, info,
                 PNG_TRANSFORM_EXPAND | PNG_TRANSFORM_EXPAND_16 | PNG_TRANSFORM_GRAY_TO_RGB, NULL);
    *image = image_create(arena, (int)png_get_image_width(png, info),
                          (int)png_get_image_height(png, info), glms_vec4_one());
    int channels = png_get_channels(png, info);
    for (int y = 0; y < image->height; y++) {
        png_const_bytep bytes = png_get_rows(png, info)[image->height - 1 - y];
        for (int x = 0; x < image->width; x++)
            for (int c = 0; c < channels; c++, bytes += 2)
                image_at(image, x, y)->raw[c] = (float)(bytes[0] << 8 | bytes[1]) / 65535;
    }
}

const char *image_read_png(Arena *arena, const char *path, Image *image)
{
    PngInput *input = NEW(arena, PngInput);
    input->arena = arena;
    input->failure = fs_read(arena, path, (size_t)1 << 30, &input->rest);
    if (input->failure)
        return input->failure;
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, input, give_up, ignore_warning);
    png_infop info = png_create_info_struct(png);
    png_set_read_fn(png, input, take_bytes);
    if (!setjmp(png_jmpbuf(png)))
        decode_png(arena, png, info, image);
    png_destroy_read_struct(&png, &info, NULL);
    return input->failure;
}

static float unit_range(float value)
{
    return value > 0 ? fminf(value, 1) : 0; /* NaN too becomes 0 */
}

static const char *encode_png(Buf *file, const Image *image, int channels)
{
    Buf bytes = {.arena = file->arena};
    for (int y = image->height - 1; y >= 0; y--) {
        char *row = buf_extend(&bytes, (size_t)image->width * channels);
        for (int x = 0; x < image->width; x++)
            for (int c = 0; c < channels; c++)
                *row++ = (char)lrintf(unit_range(image_at(image, x, y)->raw[c]) * 255);
    }
    png_image png = {.version = PNG_IMAGE_VERSION,
                     .width = image->width,
                     .height = image->height,
                     .format = channels == 4 ? PNG_FORMAT_RGBA : PNG_FORMAT_RGB};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(png);
    bool done = png_image_write_to_memory(&png, buf_extend(file, size), &size, 0, bytes.ptr, 0, 0);
    file->len = size;
    return done ? NULL : "libpng cannot encode it";
}

static const bool LITTLE_ENDIAN_FLOATS = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__;

static void encode_pfm(Buf *file, const Image *image)
{
    buf_format(file, "PF\n%d %d\n%s1.0\n", image->width, image->height,
               LITTLE_ENDIAN_FLOATS ? "-" : "");
    for (size_t i = 0; i < pixel_count(image); i++)
        buf_add(file, image->pixels[i].raw, 3 * sizeof(float));
}

/* NumPy's format 1.0: a prefix of 10 bytes and a padded header come to 128. */
static void encode_npy(Buf *file, const Image *image)
{
    buf_add(file, "\x93NUMPY\1\0\x76\0", 10);
    buf_format(file, "%-117s\n",
               text_format(file->arena,
                           "{'descr': '%cf4', 'fortran_order': False, 'shape': (%d, %d, 4)}",
                           LITTLE_ENDIAN_FLOATS ? '<' : '>', image->height, image->width));
    for (int y = image->height - 1; y >= 0; y--)
        buf_add(file, image_at(image, 0, y), (size_t)image->width * sizeof(vec4s));
}

const char *image_write(const Image *image, ImageFormat format, bool with_alpha, const char *path)
{
    Buf file = {.arena = arena_create()};
    const char *failure = NULL;
    if (format == IMAGE_PNG)
        failure = encode_png(&file, image, with_alpha ? 4 : 3);
    else if (format == IMAGE_PFM)
        encode_pfm(&file, image);
    else
        encode_npy(&file, image);
    failure = failure ? failure : fs_make_folders(path_folder(file.arena, path));
    failure = failure ? failure : fs_update(path, buf_str(&file), NULL);
    arena_destroy(file.arena);
    return failure;
}

void image_decode_srgb(Image *image)
{
    for (size_t i = 0; i < pixel_count(image); i++)
        for (float *c = image->pixels[i].raw; c < image->pixels[i].raw + 3; c++)
            *c = *c <= 0.04045F ? *c / 12.92F : powf((*c + 0.055F) / 1.055F, 2.4F);
}

void image_encode_srgb(Image *image)
{
    for (size_t i = 0; i < pixel_count(image); i++)
        for (float *c = image->pixels[i].raw; c < image->pixels[i].raw + 3; c++)
            *c = *c <= 0.0031308F ? *c * 12.92F : 1.055F * powf(*c, 1 / 2.4F) - 0.055F;
}

void image_tone_map(Image *image, float exposure)
{
    const float knee = 0.75F, room = 1 - knee, bleach = 0.15F, brightest = 1e6F;
    for (size_t i = 0; i < pixel_count(image); i++) {
        float *color = image->pixels[i].raw, peak = 0;
        for (int c = 0; c < 3; c++) {
            color[c] = color[c] > 0 ? glm_min(color[c] * exposure, brightest) : 0;
            peak = glm_max(peak, color[c]);
        }
        if (peak <= knee)
            continue;
        float mapped = 1 - room * room / (peak - knee + room);
        float white = 1 - 1 / (bleach * (peak - mapped) + 1);
        for (int c = 0; c < 3; c++)
            color[c] = mapped * glm_lerp(color[c] / peak, 1, white);
    }
}

Image image_shrink(Arena *arena, const Image *image, int factor)
{
    if (factor == 1)
        return *image;
    Image small =
        image_create(arena, image->width / factor, image->height / factor, glms_vec4_zero());
    for (int y = 0; y < small.height * factor; y++) {
        for (int x = 0; x < small.width * factor; x++) {
            vec4s *sum = image_at(&small, x / factor, y / factor);
            *sum = glms_vec4_muladds(*image_at(image, x, y), 1 / (float)(factor * factor), *sum);
        }
    }
    return small;
}

void image_paste(Image *image, const Image *part, int left, int bottom)
{
    for (int y = 0; y < part->height; y++)
        memcpy(image_at(image, left, bottom + y), image_at(part, 0, y),
               (size_t)part->width * sizeof(vec4s));
}
