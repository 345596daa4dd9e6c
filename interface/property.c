#include "interface/property.h"

const Property *properties_find(const Properties *properties, const char *name)
{
    VEC_EACH (property, *properties)
        if (text_equal(property->name, name))
            return property;
    return NULL;
}

const char *property_keyword(const Property *property, const Value *value)
{
    double number = value->numbers.count ? value->numbers.items[0] : 0;
    size_t count = property->keywords.count;
    if (count == 2)
        number = number != 0;
    if (number < 0 || number >= (double)count)
        return NULL;
    const char *keyword = property->keywords.items[(size_t)number];
    return text_equal(keyword, "_") ? NULL : keyword;
}

const char *property_part_name(Arena *arena, const char *array, uint32_t index)
{
    return text_format(arena, "%s_%u", array, index);
}

void properties_add(Arena *arena, Properties *properties, const Property *property)
{
    if (!type_is_texture(property->type) || !property->count) {
        VEC_PUSH(arena, *properties, *property);
        return;
    }
    Property part = *property;
    part.array = arena_copy(arena, property, sizeof *property);
    for (part.count = 0; part.index < property->count; part.index++) {
        part.name = property_part_name(arena, property->name, part.index);
        VEC_PUSH(arena, *properties, part);
    }
}
