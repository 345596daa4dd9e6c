#include "interface/storage.h"

#include "interface/target.h"

typedef struct {
    uint64_t size, alignment;
} Extent;

typedef struct {
    Arena *arena;
    Packing packing;
    Element *element;
    bool too_large;
} Placer;

static uint64_t round_up(uint64_t value, uint64_t multiple)
{
    return (value + multiple - 1) / multiple * multiple;
}

/* As an element of an array, or as a struct. */
static Extent padded(Placer *placer, Extent extent)
{
    if (placer->packing == PACKING_STD140)
        extent.alignment = 16;
    placer->too_large |= extent.size > INT32_MAX;
    return (Extent){placer->too_large ? 0 : round_up(extent.size, extent.alignment),
                    extent.alignment};
}

static Extent number_extent(Placer *placer, const ValueType *type)
{
    uint64_t size = (uint64_t)4 * type->rows;
    Extent column = {size, placer->packing == PACKING_TIGHT ? 4 : size == 12 ? 16 : size};
    if (type->columns == 1)
        return column;
    column = padded(placer, column);
    return (Extent){column.size * type->columns, column.alignment};
}

static Extent place_members(Placer *placer, const Outline *outline, const char *prefix);

/* Adds the member, and those within it, at the first fitting offset from `*end` on. */
static uint64_t place(Placer *placer, const Outline *outline, const char *prefix, uint64_t *end)
{
    Element *element = placer->element;
    size_t first = element->members.count;
    const char *name = text_format(placer->arena, "%s%s", prefix, outline->name);
    VEC_PUSH(placer->arena, element->members, (ElementMember){.name = name, .type = outline->type});
    Extent extent = outline->type
                        ? number_extent(placer, outline->type)
                        : place_members(placer, outline, text_format(placer->arena, "%s.", name));
    ElementMember *member = &element->members.items[first];
    if (outline->count) {
        extent = padded(placer, extent);
        member->stride = (uint32_t)extent.size;
        member->count = outline->count == UNSIZED ? 0 : outline->count;
        extent.size *= member->count;
    }
    member->size = (uint32_t)extent.size;
    uint64_t offset = round_up(*end, extent.alignment);
    for (size_t i = first; i < element->members.count; i++)
        element->members.items[i].offset += (uint32_t)offset;
    *end = offset + extent.size;
    return extent.alignment;
}

static Extent place_members(Placer *placer, const Outline *outline, const char *prefix)
{
    Extent whole = {0, 4};
    VEC_EACH (member, outline->members) {
        uint64_t alignment = place(placer, member, prefix, &whole.size);
        whole.alignment = alignment > whole.alignment ? alignment : whole.alignment;
    }
    return padded(placer, whole);
}

const Element *element_create(Arena *arena, const Outline *outline, Packing packing, bool repeats)
{
    Placer placer = {arena, packing, NEW(arena, Element), false};
    Outline alone = *outline;
    alone.name = "";
    Outline around = {.members = {&alone, 1, 1}};
    Extent extent = place_members(&placer, outline->type || outline->count ? &around : outline, "");
    placer.element->stride = repeats ? (uint32_t)extent.size : 0;
    return placer.too_large ? NULL : placer.element;
}

bool element_same(const Element *a, const Element *b)
{
    bool same = a->stride == b->stride && a->members.count == b->members.count;
    for (size_t i = 0; same && i < a->members.count; i++) {
        const ElementMember *one = &a->members.items[i], *other = &b->members.items[i];
        same = one->offset == other->offset && one->size == other->size &&
               one->stride == other->stride &&
               (one->type && other->type ? text_equal(one->type->spelling[LANGUAGE_GLSL],
                                                      other->type->spelling[LANGUAGE_GLSL])
                                         : one->type == other->type);
    }
    return same;
}

const char *element_describe(Arena *arena, const Element *element)
{
    Names parts = {0};
    VEC_EACH (member, element->members)
        VEC_PUSH(arena, parts,
                 text_format(arena, "%s%s at %u", element_member_type(member),
                             member->stride ? text_format(arena, "[%.0u]", member->count) : "",
                             member->offset));
    const char *members = names_join(arena, &parts, ", ");
    return element->stride ? text_format(arena, "%u bytes each: %s", element->stride, members)
                           : members;
}

enum { MORE = FEATURE_MORE_FORMATS };

const TexelFormat TEXEL_FORMATS[] = {
    {"rgba32f", SCALAR_FLOAT, 4, 0},
    {"rgba16f", SCALAR_FLOAT, 4, 0},
    {"rgba16", SCALAR_FLOAT, 4, MORE},
    {"rgba8", SCALAR_FLOAT, 4, 0},
    {"rgba8_snorm", SCALAR_FLOAT, 4, 0},
    {"rgb10_a2", SCALAR_FLOAT, 4, MORE},
    {"r11f_g11f_b10f", SCALAR_FLOAT, 3, MORE},
    {"rg32f", SCALAR_FLOAT, 2, MORE},
    {"rg16f", SCALAR_FLOAT, 2, MORE},
    {"rg16", SCALAR_FLOAT, 2, MORE},
    {"rg8", SCALAR_FLOAT, 2, MORE},
    {"rg8_snorm", SCALAR_FLOAT, 2, MORE},
    {"r32f", SCALAR_FLOAT, 1, 0},
    {"r16f", SCALAR_FLOAT, 1, MORE},
    {"r16", SCALAR_FLOAT, 1, MORE},
    {"r8", SCALAR_FLOAT, 1, MORE},
    {"r8_snorm", SCALAR_FLOAT, 1, MORE},
    {"rgba32i", SCALAR_INT, 4, 0},
    {"rgba16i", SCALAR_INT, 4, 0},
    {"rgba8i", SCALAR_INT, 4, 0},
    {"rg32i", SCALAR_INT, 2, MORE},
    {"rg16i", SCALAR_INT, 2, MORE},
    {"rg8i", SCALAR_INT, 2, MORE},
    {"r32i", SCALAR_INT, 1, 0},
    {"r16i", SCALAR_INT, 1, MORE},
    {"r8i", SCALAR_INT, 1, MORE},
    {"rgba32ui", SCALAR_UINT, 4, 0},
    {"rgba16ui", SCALAR_UINT, 4, 0},
    {"rgba8ui", SCALAR_UINT, 4, 0},
    {"rg32ui", SCALAR_UINT, 2, MORE},
    {"rg16ui", SCALAR_UINT, 2, MORE},
    {"rg8ui", SCALAR_UINT, 2, MORE},
    {"r32ui", SCALAR_UINT, 1, 0},
    {"r16ui", SCALAR_UINT, 1, MORE},
    {"r8ui", SCALAR_UINT, 1, MORE},
    {0},
};

const TexelFormat *texel_format_named(Str name)
{
    for (const TexelFormat *format = TEXEL_FORMATS; format->name; format++)
        if (str_is(name, format->name))
            return format;
    return NULL;
}
