#include "preview/mesh.h"

#include <cglm/struct.h>

/* A flat square, or with a zero normal the sphere. */
typedef struct {
    MeshShape shape;
    int columns, rows;
    vec3s normal, tangent;
    float distance;
} Patch;

static const Patch PATCHES[] = {
    {MESH_SPHERE, 64, 32, {{0}}, {{0}}, 1},
    {MESH_QUAD, 16, 16, {{0, 0, 1}}, {{1, 0, 0}}, 0},
    {MESH_PLANE, 16, 16, {{0, 1, 0}}, {{1, 0, 0}}, 0},
    {MESH_CUBE, 4, 4, {{1, 0, 0}}, {{0, 0, -1}}, 1},
    {MESH_CUBE, 4, 4, {{-1, 0, 0}}, {{0, 0, 1}}, 1},
    {MESH_CUBE, 4, 4, {{0, 1, 0}}, {{1, 0, 0}}, 1},
    {MESH_CUBE, 4, 4, {{0, -1, 0}}, {{1, 0, 0}}, 1},
    {MESH_CUBE, 4, 4, {{0, 0, 1}}, {{1, 0, 0}}, 1},
    {MESH_CUBE, 4, 4, {{0, 0, -1}}, {{-1, 0, 0}}, 1},
};

static Vertex vertex_at(const MeshSpec *spec, const Patch *patch, float u, float v)
{
    vec3s normal = patch->normal, tangent = patch->tangent;
    vec3s position = glms_vec3_scale(normal, patch->distance);
    position = glms_vec3_muladds(tangent, 2 * u - 1, position);
    position = glms_vec3_muladds(glms_vec3_cross(normal, tangent), 2 * v - 1, position);
    if (patch->shape == MESH_SPHERE) {
        float a = 2 * GLM_PIf * (u - 0.5F), b = GLM_PIf * (v - 0.5F);
        position = normal = (vec3s){{sinf(a) * cosf(b), sinf(b), cosf(a) * cosf(b)}};
        tangent = (vec3s){{cosf(a), 0, -sinf(a)}};
    }
    Vertex vertex = {.position = {position.x, position.y, position.z, 1},
                     .normal = {normal.x, normal.y, normal.z, 0},
                     .tangent = {tangent.x, tangent.y, tangent.z, 1},
                     .color = {spec->color[0], spec->color[1], spec->color[2], spec->color[3]},
                     .bone_weights = {1}};
    for (int set = 0; set < MESH_UV_SETS; set++) {
        vertex.uv[set][0] = u * spec->uv_sets[set][0] + spec->uv_sets[set][2];
        vertex.uv[set][1] = v * spec->uv_sets[set][1] + spec->uv_sets[set][3];
        vertex.uv[set][3] = 1;
    }
    return vertex;
}

static void add_patch(Arena *arena, const MeshSpec *spec, const Patch *patch, Mesh *mesh)
{
    const int above = patch->columns + 1, corners[] = {0, 1, above + 1, 0, above + 1, above};
    for (int row = 0; row <= patch->rows; row++) {
        for (int column = 0; column <= patch->columns; column++) {
            for (size_t i = 0; row < patch->rows && column < patch->columns && i < 6; i++)
                VEC_PUSH(arena, mesh->indices, (uint16_t)(mesh->vertices.count + corners[i]));
            VEC_PUSH(arena, mesh->vertices,
                     vertex_at(spec, patch, (float)column / (float)patch->columns,
                               (float)row / (float)patch->rows));
        }
    }
}

Mesh mesh_create(Arena *arena, const MeshSpec *spec)
{
    Mesh mesh = {0};
    for (size_t i = 0; i < COUNT_OF(PATCHES); i++)
        if (PATCHES[i].shape == spec->shape)
            add_patch(arena, spec, &PATCHES[i], &mesh);
    return mesh;
}
