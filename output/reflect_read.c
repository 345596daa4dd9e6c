#include "output/reflect.h"

#include "base/path.h"

#include <float.h>
#include <math.h>

const char *reflected_text(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

uint32_t reflected_number(const json_t *object, const char *key)
{
    return (uint32_t)json_integer_value(json_object_get(object, key));
}

Names reflected_names(Arena *arena, const json_t *array)
{
    Names names = {0};
    for (size_t i = 0; i < json_array_size(array); i++)
        if (json_is_string(json_array_get(array, i)))
            VEC_PUSH(arena, names, json_string_value(json_array_get(array, i)));
    names_sort(&names);
    return names;
}

bool reflected_module(const json_t *module, const Target *target, Hash *spirv, Stage *stage,
                      ModuleFile *file)
{
    Str name = str_from(path_name(reflected_text(json_object_get(module, "files"), target->name)));
    *stage = text_equal(reflected_text(module, "stage"), "vertex") ? STAGE_VERTEX : STAGE_FRAGMENT;
    file->size = reflected_number(json_object_get(module, "bytes"), target->name);
    return hash_parse(str_from(reflected_text(module, "id")), spirv) &&
           hash_parse(str_cut(&name, '.'), &file->hash);
}

uint32_t reflected_word(ScalarKind scalar, double number)
{
    if (scalar == SCALAR_BOOL)
        return number != 0;
    if (scalar == SCALAR_INT)
        return (uint32_t)(int32_t)fmin(fmax(number, INT32_MIN), INT32_MAX);
    if (scalar == SCALAR_UINT)
        return (uint32_t)fmin(fmax(number, 0), UINT32_MAX);
    float single = (float)fmin(fmax(number, -FLT_MAX), FLT_MAX);
    uint32_t bits;
    memcpy(&bits, &single, sizeof bits);
    return bits;
}

Words reflected_words(Arena *arena, const json_t *member, const json_t *value)
{
    const ValueType *type = type_named(reflected_text(member, "type"));
    uint32_t size = reflected_number(member, "size");
    if (!type || !type->rows || size > MAX_BLOCK_SIZE)
        return (Words){0};
    Words words = {NEW_ARRAY(arena, uint32_t, size / 4), size / 4, size / 4};
    /* Each element of an array and each column of a matrix starts a row of four words. */
    for (size_t i = 0; i < json_array_size(value) + json_is_number(value); i++) {
        size_t at = i / type->rows * 4 + i % type->rows;
        if (at < words.count)
            words.items[at] = reflected_word(
                type->scalar,
                json_number_value(json_is_number(value) ? value : json_array_get(value, i)));
    }
    return words;
}
