#include "interface/needs.h"

static const struct {
    Feature feature;
    const char *what;
} LACKS[] = {
    {FEATURE_COMPUTE, "compute shaders"},
    {FEATURE_STORAGE, "buffers or images"},
    {FEATURE_CUBE_ARRAYS, "cube arrays"},
    {FEATURE_MULTISAMPLED, "multisampled textures"},
    {FEATURE_MORE_FORMATS, "images of this format"},
    {FEATURE_UPDATES_IMAGES, "images that are both read and written, but for r32f, r32i and r32ui"},
    {FEATURE_IMAGE_ATOMICS, "atomic operations on images"},
    {FEATURE_BUFFER_LENGTH, "way to ask a buffer for its length, so pass that in a uniform"},
};

/* Names the other versions of the language that would do. */
static const char *advice(Arena *arena, const Target *target, unsigned needs)
{
    for (const Target *other = target; other < TARGETS + TARGET_COUNT; other++)
        if (other->family == target->family && !(needs & ~other->can.features))
            return text_format(arena, "; use the target %s", other->name);
    return "";
}

static const char *find_lack(Arena *arena, const Targets *targets, unsigned needs)
{
    VEC_EACH (target, *targets)
        for (size_t i = 0; i < COUNT_OF(LACKS); i++)
            if (needs & LACKS[i].feature & ~(*target)->can.features)
                return text_format(arena, "%s has no %s%s", (*target)->name, LACKS[i].what,
                                   advice(arena, *target, needs));
    return NULL;
}

static unsigned resource_needs(const Property *property, unsigned access)
{
    const TexelFormat *format = property->format;
    bool updates = format && access & ACCESS_READS && access & ACCESS_WRITES &&
                   !str_starts_with(str_from(format->name), "r32");
    return property->type->needs | (format ? format->needs : 0) |
           (updates ? FEATURE_UPDATES_IMAGES : 0) |
           (access & ACCESS_ATOMIC ? FEATURE_IMAGE_ATOMICS : 0) |
           (access & ACCESS_LENGTH ? FEATURE_BUFFER_LENGTH : 0);
}

Lack needs_check(Arena *arena, const BoundResources *bound, const Targets *targets, Stage stage,
                 const ModuleUse *use)
{
    const char *lack = STAGES[stage].has_groups ? find_lack(arena, targets, FEATURE_COMPUTE) : NULL;
    if (lack)
        return (Lack){text_format(arena, "cannot be built: %s", lack), NULL};
    VEC_EACH (used, use->resources) {
        const Texture *texture = bound_with_id(bound, used->id)->texture;
        lack = texture ? find_lack(arena, targets, resource_needs(&texture->property, used->access))
                       : NULL;
        if (lack)
            return (Lack){text_format(arena, "uses '%s', and %s", texture->property.name, lack),
                          &texture->property};
    }
    return (Lack){0};
}
