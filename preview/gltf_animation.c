#include "preview/gltf_animation.h"

#include "preview/json_each.h"

#include <math.h>

typedef VEC(const json_t *) JsonNodes;

typedef struct {
    Floats times, values;
    Interpolation interpolation;
    size_t width; /* of one value; 0 when the sampler is damaged */
} Sampler;

static JsonNodes nodes_in_order(const GltfFile *file, size_t most)
{
    JsonNodes nodes = {0};
    const json_t *scene =
        json_array_get(json_object_get(file->json, "scenes"),
                       (size_t)json_integer_value(json_object_get(file->json, "scene")));
    const json_t *roots = json_object_get(scene, "nodes");
    if (json_array_size(roots) != 1)
        VEC_PUSH(file->arena, nodes, NULL);
    JSON_EACH (root, roots)
        VEC_PUSH(file->arena, nodes, gltf_item(file, "nodes", root));
    for (size_t i = 0; i < nodes.count && nodes.count < most; i++)
        JSON_EACH (child, json_object_get(nodes.items[i], "children"))
            VEC_PUSH(file->arena, nodes, gltf_item(file, "nodes", child));
    nodes.count = nodes.count < most ? nodes.count : most;
    return nodes;
}

static Sampler read_sampler(GltfFile *file, const json_t *json)
{
    const char *word = json_string_value(json_object_get(json, "interpolation"));
    int interpolation = word ? choice_index(INTERPOLATIONS, word) : INTERPOLATE_LINEAR;
    Sampler sampler = {
        .times = gltf_numbers(file, gltf_item(file, "accessors", json_object_get(json, "input"))),
        .values =
            gltf_numbers(file, gltf_item(file, "accessors", json_object_get(json, "output")))};
    size_t values = sampler.times.count * (interpolation == INTERPOLATE_CUBIC ? 3 : 1);
    if (interpolation < 0 || !values || sampler.values.count % values)
        return sampler;
    VEC_EACH (time, sampler.times)
        if (!isfinite(*time) || (time > sampler.times.items && *time < time[-1]))
            return sampler;
    sampler.interpolation = (Interpolation)interpolation;
    sampler.width = sampler.values.count / values;
    return sampler;
}

/* Of `count` numbers of each value, from `first` on. */
static Track track_from(Arena *arena, const Sampler *sampler, size_t first, size_t count)
{
    bool cubic = sampler->interpolation == INTERPOLATE_CUBIC;
    size_t width = sampler->width;
    Track track = {0};
    for (size_t i = 0; i < sampler->times.count; i++) {
        const float *value = sampler->values.items + (cubic ? 3 * i + 1 : i) * width + first;
        Keyframe key = {.seconds = sampler->times.items[i],
                        .interpolation = sampler->interpolation};
        memcpy(key.value.raw, value, count * sizeof *value);
        if (cubic) {
            memcpy(key.arriving.raw, value - width, count * sizeof *value);
            memcpy(key.leaving.raw, value + width, count * sizeof *value);
        }
        VEC_PUSH(arena, track, key);
    }
    return track;
}

static Track resting(Arena *arena, const json_t *node, const char *key, vec4s value)
{
    const json_t *given = json_object_get(node, key);
    for (size_t i = 0; i < json_array_size(given) && i < 4; i++)
        value.raw[i] = (float)json_number_value(json_array_get(given, i));
    Track track = {0};
    VEC_PUSH(arena, track, (Keyframe){.value = value});
    return track;
}

static bool set_motion(Arena *arena, Motion *motion, const json_t *node, const char *path,
                       const Sampler *sampler)
{
    if (!motion->position.count)
        *motion = (Motion){resting(arena, node, "translation", glms_vec4_zero()),
                           resting(arena, node, "rotation", (vec4s){{0, 0, 0, 1}}),
                           resting(arena, node, "scale", glms_vec4_one())};
    Track *track = text_equal(path, "translation") ? &motion->position
                   : text_equal(path, "rotation")  ? &motion->rotation
                                                   : &motion->scale;
    if (sampler->width != (track == &motion->rotation ? 4 : 3))
        return false;
    *track = track_from(arena, sampler, 0, sampler->width);
    return true;
}

/* False when it is damaged. One whose target is out of the scene, or an extension's, is left out.
 */
static bool add_channel(Arena *arena, GltfFile *file, const JsonNodes *nodes, const Mesh *mesh,
                        const json_t *samplers, const json_t *channel)
{
    const Animation *animation = &mesh->animations.items[mesh->animations.count - 1];
    const json_t *target = json_object_get(channel, "target"),
                 *node = gltf_item(file, "nodes", json_object_get(target, "node"));
    const char *path = json_string_value(json_object_get(target, "path"));
    size_t place = 0;
    while (place < nodes->count && nodes->items[place] != node)
        place++;
    if (!node || place == nodes->count || !path ||
        !str_in(str_from(path), "translation rotation scale weights"))
        return true;
    size_t index = (size_t)json_integer_value(json_object_get(channel, "sampler"));
    Sampler sampler = read_sampler(file, json_array_get(samplers, index));
    if (!text_equal(path, "weights"))
        return set_motion(arena, &animation->motions[place], node, path, &sampler);
    VEC_EACH (morph, mesh->morphs)
        if (morph->node == (int)place && morph->index < sampler.width)
            animation->weights[morph - mesh->morphs.items] =
                track_from(arena, &sampler, morph->index, 1);
    return sampler.width != 0;
}

const char *gltf_add_animations(Arena *arena, GltfFile *file, Mesh *mesh)
{
    JsonNodes nodes = nodes_in_order(file, mesh->nodes.count);
    JSON_EACH (json, json_object_get(file->json, "animations")) {
        const char *name = json_string_value(json_object_get(json, "name"));
        VEC_PUSH(arena, mesh->animations,
                 (Animation){str_dup(arena, str_from(name ? name : "")),
                             NEW_ARRAY(arena, Motion, mesh->nodes.count),
                             NEW_ARRAY(arena, Track, mesh->morphs.count)});
        JSON_EACH (channel, json_object_get(json, "channels"))
            if (!add_channel(arena, file, &nodes, mesh, json_object_get(json, "samplers"), channel))
                return text_format(arena, "the keys of channel %zu of animation %zu are damaged",
                                   channel_at, json_at);
    }
    return NULL;
}
