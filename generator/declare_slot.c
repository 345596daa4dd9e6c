#include "generator/declare_slot.h"

#include "generator/storage.h"
#include "generator/uniforms.h"
#include "interface/sampler.h"
#include "language/glsl/piece.h"

typedef struct {
    Arena *arena;
    const Resources *resources;
    const Reach *reach;
    External *use;
    size_t index;
    const Texture *resource;
    Tokens *out;
} Slot;

static void add_line(Arena *arena, Tokens *out, const char *text)
{
    VEC_PUSH(arena, *out, (Token){.text = str_from(text), .kind = TOKEN_LINE});
}

static const char *declare_texture(const Slot *slot)
{
    const External *use = slot->use;
    const Texture *texture = slot->resource;
    Type whole = use->symbol->self.type, type = type_innermost(whole);
    bool compares = use->is_compared || type_is_shadow(texture->property.type);
    if (compares && (use->is_read || use->is_loose))
        return "is read with a comparison, and so can be read in no other way";
    if (whole.count && use->is_loose)
        return "is an array of textures, so an element can only be sampled or passed to a function";
    if (compares && texture->sampler && !sampler_compares(texture->sampler))
        return "is read with a comparison, so its 'sampler' must start with 'compare_'";
    add_line(slot->arena, slot->out,
             text_format(slot->arena, "layout(set = %u, binding = %u) uniform %s %s%s;",
                         texture->rate, texture->id, glsl_texture_type(slot->arena, type, compares),
                         use->name,
                         whole.count ? text_format(slot->arena, "[%u]", whole.count) : ""));
    return NULL;
}

/* A barrier orders only what is coherent, and HLSL needs no word for that within a group. */
static const char *memory_qualifiers(const Slot *slot)
{
    const Field *self = &slot->use->symbol->self;
    return !self->type.object->writable                               ? "readonly "
           : self->qualifiers & IS_COHERENT || slot->reach->has_fence ? "coherent "
                                                                      : "";
}

static const char *declare_image(const Slot *slot)
{
    const Field *self = &slot->use->symbol->self;
    const TexelFormat *format = slot->resource->property.format;
    if (!format)
        return "needs a format: give it one in its layout, or make it a property with a 'format'";
    bool states_format = self->qualifiers & IS_UNIFORM && slot->use->is_spelt;
    if (format->scalar != self->type.scalar ||
        (states_format && self->type.object->format && self->type.object->format != format))
        return text_format(slot->arena, "has the format %s elsewhere", format->name);
    add_line(slot->arena, slot->out,
             text_format(slot->arena, "layout(%s, set = %u, binding = %u) uniform %s%s %s;",
                         format->name, slot->resource->rate, slot->resource->id,
                         memory_qualifiers(slot), glsl_texture_type(slot->arena, self->type, false),
                         slot->use->name));
    return NULL;
}

/* Code may declare a buffer twice, with structs of its own, so each block has a number too. */
static const char *buffer_head(const Slot *slot, const Texture *buffer, Packing packing)
{
    static const char *const PACKINGS[] = {
        [PACKING_TIGHT] = "scalar", [PACKING_STD430] = "std430", [PACKING_STD140] = "std140"};
    return text_format(slot->arena,
                       "layout(%s, column_major, set = %u, binding = %u) %sbuffer " BUFFER_PREFIX
                       "%zu%s",
                       PACKINGS[packing], buffer->rate, buffer->id, memory_qualifiers(slot),
                       slot->index, resource_output_name(slot->arena, buffer->property.name));
}

static const char *declare_counter(const Slot *slot)
{
    Property wanted = storage_counter(slot->arena, slot->resource->property.name, (Pos){0});
    const Texture *counter = resources_texture(slot->resources, str_from(wanted.name));
    if (!counter || !counter->property.writable || !counter->property.element ||
        !element_same(counter->property.element, wanted.element))
        return text_format(slot->arena, "counts in '%s', which must be a writable buffer of uints",
                           wanted.name);
    add_line(slot->arena, slot->out,
             text_format(slot->arena, "%s { uint " COUNTER_PREFIX "%s[]; };",
                         buffer_head(slot, counter, PACKING_STD430), slot->use->name));
    return NULL;
}

static const char *declare_buffer(const Slot *slot)
{
    Arena *arena = slot->arena;
    Type type = slot->use->symbol->self.type;
    const Element *known = slot->resource->property.element;
    if (!known)
        return "needs a declaration in the material's code, or an 'element'";
    const char *fault;
    const Element *element = storage_element(arena, type, &fault);
    if (!element)
        return fault;
    if (!element_same(element, known))
        return text_format(arena, "holds (%s) here, and (%s) elsewhere%s",
                           element_describe(arena, element), element_describe(arena, known),
                           type.object->packing == PACKING_TIGHT
                               ? ""
                               : "; with 'layout(scalar)' a block has no padding, as in HLSL");
    if (type.object->packing == PACKING_TIGHT)
        add_line(arena, slot->out, "#extension GL_EXT_scalar_block_layout : enable");
    slot->use->head = buffer_head(slot, slot->resource, type.object->packing);
    add_line(arena, slot->out,
             text_format(arena, "const uint " STRIDE_PREFIX "%s = %uu;", slot->use->name,
                         element->stride));
    return slot->use->is_counted ? declare_counter(slot) : NULL;
}

const char *declare_slot(const Resources *resources, Reach *reach, External *use, size_t index,
                         Tokens *out)
{
    const Field *self = &use->symbol->self;
    Slot slot = {
        reach->arena, resources, reach, use, index, resources_texture(resources, self->name), out};
    const Property *property = uniform_property(resources, self->name);
    Type type = type_innermost(self->type);
    const ValueType *wanted = uniform_stored_type(type);
    bool fits = wanted && (type.kind == TYPE_BUFFER ? property->type->storage == STORAGE_BUFFER
                                                    : type_stands_for(wanted, property->type));
    if (!fits || !self->type.count != !property->count || self->type.count > property->count)
        return text_format(slot.arena, "is a %s%s elsewhere", property->type->name,
                           property->count ? text_format(slot.arena, "[%u]", property->count) : "");
    if (type.kind == TYPE_TEXTURE)
        return declare_texture(&slot);
    if (type.object->writable && !property->writable)
        return "is read-only in the project; give it 'writable: true' there";
    return type.kind == TYPE_IMAGE ? declare_image(&slot) : declare_buffer(&slot);
}

void declare_samplers(const Resources *resources, Reach *reach, Tokens *out)
{
    if (!reach->lends_samplers)
        return;
    VEC_EACH (entry, reach->symbols) {
        const Symbol *symbol = *entry;
        const Texture *sampler =
            symbol->kind == SYMBOL_STATIC && symbol->self.type.kind == TYPE_SAMPLER
                ? resources_sampler(resources, symbol->self.name)
                : NULL;
        if (sampler)
            map_put(&reach->samplers, KEY_OF(symbol), text_format(reach->arena, "%u", sampler->id));
    }
    if (reach->samplers.count)
        add_line(reach->arena, out,
                 "layout(binding = 0) buffer " SAMPLER_MARK_BLOCK " { int " SAMPLER_MARK "; };");
}
