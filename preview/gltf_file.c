#include "preview/gltf_file.h"

#include "base/fs.h"
#include "base/path.h"

#include <math.h>
#include <stdlib.h>

enum { FLOAT = 5126, MOST_NUMBERS = 1 << 26 };

typedef struct {
    size_t code, size;
    bool is_signed;
    float largest;
} Component;

static const Component COMPONENTS[] = {{5120, 1, true, 127},   {5121, 1, false, 255},
                                       {5122, 2, true, 32767}, {5123, 2, false, 65535},
                                       {5125, 4, false, 1},    {FLOAT, 4, true, 1}};

/* Bytes that are known to lie within their buffer. */
typedef struct {
    const Component *component;
    const char *start; /* NULL when they do not */
    size_t stride;
} Elements;

static uint32_t little_endian(const char *bytes, size_t size)
{
    uint32_t word = 0;
    while (size--)
        word = word << 8 | (unsigned char)bytes[size];
    return word;
}

static Str cut_chunk(Str *rest)
{
    enum { HEADER = 8 };
    size_t size = rest->len < HEADER ? 0 : little_endian(rest->ptr, 4);
    if (!size || size > rest->len - HEADER)
        return (Str){0};
    Str chunk = {rest->ptr + HEADER, size};
    *rest = (Str){chunk.ptr + size, rest->len - HEADER - size};
    return chunk;
}

GltfFile gltf_open(Arena *arena, const char *path, Str content)
{
    enum { HEADER = 12 };
    GltfFile file = {arena, .path = path};
    if (content.len >= HEADER && str_starts_with(content, "glTF")) {
        Str rest = {content.ptr + HEADER, content.len - HEADER};
        content = cut_chunk(&rest);
        file.chunk = cut_chunk(&rest);
    }
    file.json = json_loadb(content.ptr, content.len, JSON_DISABLE_EOF_CHECK | JSON_ALLOW_NUL, NULL);
    file.buffers = NEW_ARRAY(arena, Str, json_array_size(json_object_get(file.json, "buffers")));
    return file;
}

const json_t *gltf_item(const GltfFile *file, const char *list, const json_t *index)
{
    return json_is_integer(index) ? json_array_get(json_object_get(file->json, list),
                                                   (size_t)json_integer_value(index))
                                  : NULL;
}

/* What is out of range is more than any file holds. */
static size_t size_at(const json_t *object, const char *key)
{
    json_int_t size = json_integer_value(json_object_get(object, key));
    return size < 0 || size > GLTF_MAX_FILE_SIZE ? GLTF_MAX_FILE_SIZE : (size_t)size;
}

static Str from_base64(Arena *arena, const char *text)
{
    static const char DIGITS[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    Buf bytes = {.arena = arena};
    uint32_t bits = 0, held = 0;
    for (const char *digit; *text && (digit = strchr(DIGITS, *text)); text++) {
        bits = bits << 6 | (uint32_t)(digit - DIGITS);
        held += 6;
        if (held >= 8)
            *buf_extend(&bytes, 1) = (char)(bits >> (held -= 8));
    }
    return buf_str(&bytes);
}

static const char *from_uri(Arena *arena, const char *uri)
{
    Buf path = {.arena = arena};
    for (; *uri; uri++) {
        bool escaped = *uri == '%' && strspn(uri + 1, "0123456789abcdefABCDEF") >= 2;
        *buf_extend(&path, 1) =
            (char)(escaped ? strtol((char[]){uri[1], uri[2], 0}, NULL, 16) : *uri);
        uri += escaped ? 2 : 0;
    }
    return str_dup(arena, buf_str(&path));
}

const char *gltf_read_linked(Arena *arena, const char *path, Str *content)
{
    return fs_read(arena, fs_info(path).kind == FS_FILE ? path : from_uri(arena, path),
                   GLTF_MAX_FILE_SIZE, content);
}

static Str buffer_bytes(GltfFile *file, const json_t *index)
{
    const json_t *buffer = gltf_item(file, "buffers", index);
    const char *uri = json_string_value(json_object_get(buffer, "uri"));
    if (!uri)
        return buffer ? file->chunk : (Str){0};
    Str *bytes = &file->buffers[json_integer_value(index)];
    if (bytes->ptr)
        return *bytes;
    Arena *arena = file->arena;
    if (str_starts_with(str_from(uri), "data:") && strchr(uri, ','))
        *bytes = from_base64(arena, strchr(uri, ',') + 1);
    else if (gltf_read_linked(arena, path_join(arena, path_folder(arena, file->path), uri), bytes))
        *bytes = (Str){0};
    return *bytes;
}

/* `place` has the view and the offset, and `typed` the type of a component. */
static Elements find_elements(GltfFile *file, const json_t *place, const json_t *typed,
                              size_t count, size_t width)
{
    Elements elements = {0};
    for (size_t i = 0; i < COUNT_OF(COMPONENTS); i++)
        if (COMPONENTS[i].code == size_at(typed, "componentType"))
            elements.component = &COMPONENTS[i];
    const json_t *view = gltf_item(file, "bufferViews", json_object_get(place, "bufferView"));
    Str bytes = buffer_bytes(file, json_object_get(view, "buffer"));
    if (!elements.component || !count)
        return elements;
    size_t each = width * elements.component->size, stride = size_at(view, "byteStride");
    elements.stride = stride ? stride : each;
    uint64_t start = (uint64_t)size_at(view, "byteOffset") + size_at(place, "byteOffset");
    if (start + (uint64_t)(count - 1) * elements.stride + each <= bytes.len)
        elements.start = bytes.ptr + start;
    return elements;
}

static void read_element(Elements elements, size_t index, size_t width, float *out)
{
    const Component *component = elements.component;
    for (size_t i = 0; i < width; i++) {
        uint32_t word = little_endian(
            elements.start + index * elements.stride + i * component->size, component->size);
        float number = (float)word;
        if (component->is_signed && number > component->largest)
            number -= 2 * (component->largest + 1);
        out[i] = fmaxf(number / component->largest, -1);
        if (component->code == FLOAT)
            memcpy(&out[i], &word, sizeof word);
    }
}

static bool apply_sparse(GltfFile *file, const json_t *accessor, size_t width, Floats numbers)
{
    const json_t *sparse = json_object_get(accessor, "sparse"),
                 *listed = json_object_get(sparse, "indices");
    size_t count = size_at(sparse, "count");
    Elements indices = find_elements(file, listed, listed, count, 1),
             values =
                 find_elements(file, json_object_get(sparse, "values"), accessor, count, width);
    for (size_t i = 0; i < count; i++) {
        if (!indices.start || !values.start)
            return false;
        size_t index = little_endian(indices.start + i * indices.stride, indices.component->size);
        if (index >= numbers.count / width)
            return false;
        read_element(values, i, width, numbers.items + index * width);
    }
    return true;
}

Floats gltf_numbers(GltfFile *file, const json_t *accessor)
{
    const char *type = json_string_value(json_object_get(accessor, "type"));
    int shape = type ? choice_index("SCALAR VEC2 VEC3 VEC4", type) : -1;
    size_t count = size_at(accessor, "count"), width = (size_t)shape + 1;
    if (shape < 0 || count > MOST_NUMBERS / width)
        return (Floats){0};
    Elements elements = find_elements(file, accessor, accessor, count, width);
    if (!elements.start && json_object_get(accessor, "bufferView"))
        return (Floats){0};
    Floats numbers = {NEW_ARRAY(file->arena, float, count *width), count * width, count * width};
    for (size_t i = 0; elements.start && i < count; i++)
        read_element(elements, i, width, numbers.items + i * width);
    return apply_sparse(file, accessor, width, numbers) ? numbers : (Floats){0};
}
