#include "preview/deform.h"

#include "preview/pose.h"

enum { ROW_VERTICES = 512, MOST_ROWS = 2048 }; /* within the least texture size of OpenGL ES */

static size_t rows_of_target(const Mesh *mesh)
{
    return (mesh->vertices.count + ROW_VERTICES - 1) / ROW_VERTICES;
}

static bool shader_takes(const Catalog *catalog, const BuiltMaterial *material, const char *keyword,
                         const char *array, size_t count)
{
    const Property *property = catalog_find(catalog, material, array);
    bool takes = property && count && count <= property->count;
    VEC_EACH (pass, material->passes)
        takes &= names_find(&pass->keywords, keyword) >= 0;
    return takes;
}

static bool bones_are_at_rest(Arena *arena, const MeshSpec *mesh)
{
    Pose pose = pose_at(arena, mesh->source, mesh->animation, mesh->seconds);
    const mat4s identity = glms_mat4_identity();
    bool rests = true;
    for (size_t i = 0; i < mesh->source->joints.count; i++)
        for (int column = 0; column < 4; column++)
            rests &= glms_vec4_eqv(pose.bones[i].col[column], identity.col[column]);
    return rests;
}

Names deform_keywords(Arena *arena, const Catalog *catalog, const BuiltMaterial *material,
                      const MeshSpec *mesh)
{
    const Mesh *source = mesh->source;
    Names keywords = {0};
    if (shader_takes(catalog, material, "SKINNING_ON", "mg_Bones", source->joints.count))
        VEC_PUSH(arena, keywords, "SKINNING_ON");
    /* Morphing comes first, so the shader cannot do it to what the CPU has skinned. */
    if (shader_takes(catalog, material, "MORPHING_ON", "mg_MorphWeights", source->morphs.count) &&
        source->morphs.count * rows_of_target(source) <= MOST_ROWS &&
        (keywords.count || bones_are_at_rest(arena, mesh)))
        VEC_PUSH(arena, keywords, "MORPHING_ON");
    return keywords;
}

Values *deform_supply(Arena *arena, const Values *parent, const MeshSpec *mesh)
{
    const Mesh *source = mesh->source;
    Values *values = values_create(arena, parent);
    Pose now = pose_at(arena, source, mesh->animation, mesh->seconds),
         before = pose_at(arena, source, mesh->animation, mesh->previous_seconds);
    size_t joints = source->joints.count;
    for (size_t i = 0; i < (joints ? joints : 1); i++) {
        values_add_matrix(values, "mg_Bones", joints ? now.bones[i] : glms_mat4_identity());
        values_add_matrix(values, "mg_PreviousBones",
                          joints ? before.bones[i] : glms_mat4_identity());
    }
    uint32_t active = 0;
    for (size_t i = 0; i < source->morphs.count; i++) {
        if (now.weights[i] == 0 && before.weights[i] == 0)
            continue;
        float row = (float)(i * rows_of_target(source));
        values_add_vector(values, "mg_MorphWeights",
                          vector4(now.weights[i], before.weights[i], row, 0));
        active++;
    }
    values_add_integers(values, "mg_MorphParams", active, ROW_VERTICES);
    return values;
}

Image deform_deltas(Arena *arena, const Mesh *mesh)
{
    size_t rows = rows_of_target(mesh), targets = mesh->morphs.count;
    Image image = image_create(arena, 3 * ROW_VERTICES, targets ? (int)(rows * targets) : 1,
                               glms_vec4_zero());
    for (size_t i = 0; i < targets; i++) {
        const MorphTarget *target = &mesh->morphs.items[i];
        vec4s *texel = image.pixels + 3 * (i * rows * ROW_VERTICES + target->first);
        for (size_t k = 0; k < target->count; k++) {
            *texel++ = glms_vec4(target->deltas[k].position, 0);
            *texel++ = glms_vec4(target->deltas[k].normal, 0);
            *texel++ = glms_vec4(target->deltas[k].tangent, 0);
        }
    }
    return image;
}
