#include "preview/pose.h"

/* Along the shorter arc, which the quaternions' signs do not decide. */
static vec4s turn_between(vec4s from, vec4s to, float share)
{
    to = glms_vec4_dot(from, to) < 0 ? glms_vec4_negate(to) : to;
    float angle = acosf(fminf(glms_vec4_dot(from, to), 1));
    if (angle < 1e-3F)
        return glms_vec4_lerp(from, to, share);
    return glms_vec4_muladds(to, sinf(share * angle) / sinf(angle),
                             glms_vec4_scale(from, sinf((1 - share) * angle) / sinf(angle)));
}

static vec4s spline_between(const Keyframe *from, const Keyframe *to, float t)
{
    float span = to->seconds - from->seconds, rest = 1 - t;
    vec4s value = glms_vec4_lerp(from->value, to->value, t * t * (3 - 2 * t));
    value = glms_vec4_muladds(from->leaving, span * t * rest * rest, value);
    return glms_vec4_muladds(to->arriving, -span * t * t * rest, value);
}

static vec4s track_at(const Track *track, float seconds, bool is_rotation)
{
    const Keyframe *next = track->items, *last = track->items + track->count - 1;
    while (next < last && next->seconds <= seconds)
        next++;
    if (next == track->items || next->seconds <= seconds)
        return next->value;
    const Keyframe *before = next - 1;
    float share = (seconds - before->seconds) / (next->seconds - before->seconds);
    if (before->interpolation == INTERPOLATE_STEP)
        return before->value;
    if (before->interpolation == INTERPOLATE_CUBIC)
        return spline_between(before, next, share);
    return is_rotation ? turn_between(before->value, next->value, share)
                       : glms_vec4_lerp(before->value, next->value, share);
}

static mat4s motion_at(const Motion *motion, float seconds)
{
    vec4s turn = glms_vec4_normalize(track_at(&motion->rotation, seconds, true));
    mat4s matrix = glms_translate_make(glms_vec3(track_at(&motion->position, seconds, false)));
    matrix = glms_quat_rotate(matrix, (versors){{turn.x, turn.y, turn.z, turn.w}});
    return glms_scale(matrix, glms_vec3(track_at(&motion->scale, seconds, false)));
}

Pose pose_at(Arena *arena, const Mesh *mesh, const Animation *animation, float seconds)
{
    mat4s *nodes = NEW_ARRAY(arena, mat4s, mesh->nodes.count);
    for (size_t i = 0; i < mesh->nodes.count; i++) {
        const MeshNode *node = &mesh->nodes.items[i];
        bool moves = animation && animation->motions[i].position.count;
        nodes[i] = moves ? motion_at(&animation->motions[i], seconds) : node->transform;
        if (node->parent >= 0)
            nodes[i] = glms_mat4_mul(nodes[node->parent], nodes[i]);
    }
    Pose pose = {NEW_ARRAY(arena, mat4s, mesh->joints.count),
                 NEW_ARRAY(arena, float, mesh->morphs.count)};
    for (size_t i = 0; i < mesh->joints.count; i++) {
        const Joint *joint = &mesh->joints.items[i];
        pose.bones[i] = glms_mat4_mul(nodes[joint->node], joint->inverse_bind);
    }
    for (size_t i = 0; i < mesh->morphs.count; i++)
        pose.weights[i] = animation && animation->weights[i].count
                              ? track_at(&animation->weights[i], seconds, false).x
                              : mesh->morphs.items[i].weight;
    return pose;
}

static void morph(Vertex *vertex, const MorphDelta *delta, float weight)
{
    vertex->position = glms_vec4_muladds(glms_vec4(delta->position, 0), weight, vertex->position);
    vertex->normal = glms_vec4_muladds(glms_vec4(delta->normal, 0), weight, vertex->normal);
    vertex->tangent = glms_vec4_muladds(glms_vec4(delta->tangent, 0), weight, vertex->tangent);
}

static void skin(Vertex *vertex, const mat4s *bones)
{
    mat4s blend = glms_mat4_zero();
    for (int i = 0; i < MESH_BONES_PER_VERTEX; i++)
        for (int column = 0; column < 4; column++)
            blend.col[column] = glms_vec4_muladds(bones[vertex->bone_indices[i]].col[column],
                                                  vertex->bone_weights.raw[i], blend.col[column]);
    /* The cofactors turn a normal as the inverse transpose does, and exist at a scale of zero. */
    mat3s axes = glms_mat4_pick3(blend), cofactors;
    for (int i = 0; i < 3; i++)
        cofactors.col[i] = glms_vec3_cross(axes.col[(i + 1) % 3], axes.col[(i + 2) % 3]);
    float mirror = glms_mat3_det(axes) < 0 ? -1 : 1;
    vec3s normal = glms_mat3_mulv(cofactors, glms_vec3(vertex->normal));
    vec3s tangent = glms_mat3_mulv(axes, glms_vec3(vertex->tangent));
    vertex->position = glms_vec4(glms_mat4_mulv3(blend, glms_vec3(vertex->position), 1), 1);
    vertex->normal = glms_vec4(mesh_unit(glms_vec3_scale(normal, mirror)), 0);
    vertex->tangent = glms_vec4(mesh_unit(tangent), vertex->tangent.w * mirror);
}

Vertex *pose_vertices(Arena *arena, const Mesh *mesh, const Pose *pose)
{
    Vertex *vertices =
        arena_copy(arena, mesh->vertices.items, mesh->vertices.count * sizeof(Vertex));
    for (size_t i = 0; pose->weights && i < mesh->morphs.count; i++) {
        const MorphTarget *target = &mesh->morphs.items[i];
        for (size_t k = 0; k < target->count; k++)
            morph(&vertices[target->first + k], &target->deltas[k], pose->weights[i]);
    }
    for (size_t i = 0; pose->bones && mesh->joints.count && i < mesh->vertices.count; i++)
        skin(&vertices[i], pose->bones);
    return vertices;
}
