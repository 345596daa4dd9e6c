#include "preview/mesh.h"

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

static Vertex vertex_at(const Patch *patch, float u, float v)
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
    Vertex vertex = {.position = glms_vec4(position, 1),
                     .normal = glms_vec4(normal, 0),
                     .tangent = glms_vec4(tangent, 1),
                     .color = glms_vec4_one(),
                     .bone_weights = {{1}}};
    for (int set = 0; set < MESH_UV_SETS; set++)
        vertex.uv[set] = (vec4s){{u, v, 0, 1}};
    return vertex;
}

static void add_patch(Arena *arena, const Patch *patch, Mesh *mesh)
{
    const int above = patch->columns + 1, corners[] = {0, 1, above + 1, 0, above + 1, above};
    for (int row = 0; row <= patch->rows; row++) {
        for (int column = 0; column <= patch->columns; column++) {
            for (size_t i = 0; row < patch->rows && column < patch->columns && i < 6; i++)
                VEC_PUSH(arena, mesh->indices, (uint32_t)(mesh->vertices.count + corners[i]));
            VEC_PUSH(arena, mesh->vertices,
                     vertex_at(patch, (float)column / (float)patch->columns,
                               (float)row / (float)patch->rows));
        }
    }
}

Mesh mesh_create(Arena *arena, MeshShape shape)
{
    Mesh mesh = {0};
    for (size_t i = 0; i < COUNT_OF(PATCHES); i++)
        if (PATCHES[i].shape == shape)
            add_patch(arena, &PATCHES[i], &mesh);
    return mesh;
}

static vec3s edge(const Vertex *from, const Vertex *to)
{
    return glms_vec3(glms_vec4_sub(to->position, from->position));
}

void mesh_add_flat_normals(Mesh *mesh, size_t first)
{
    for (size_t i = first; i < mesh->vertices.count; i++) {
        const Vertex *corners = &mesh->vertices.items[i - (i - first) % 3];
        vec3s normal = glms_vec3_cross(edge(corners, corners + 1), edge(corners, corners + 2));
        mesh->vertices.items[i].normal = glms_vec4(mesh_unit(normal), 0);
    }
}

/* Adds the direction in which u grows to each corner, and in w a vote on the side to which v does.
 */
static void gather_tangent(Vertex *corners[3])
{
    vec3s b = edge(corners[0], corners[1]), c = edge(corners[0], corners[2]);
    vec4s uv_b = glms_vec4_sub(corners[1]->uv[0], corners[0]->uv[0]),
          uv_c = glms_vec4_sub(corners[2]->uv[0], corners[0]->uv[0]);
    float turn = glm_signf(uv_b.x * uv_c.y - uv_c.x * uv_b.y);
    vec3s along =
        mesh_unit(glms_vec3_muladds(b, uv_c.y * turn, glms_vec3_scale(c, -uv_b.y * turn)));
    for (int i = 0; i < 3; i++) {
        float facing =
            glm_signf(glms_vec3_dot(glms_vec3_cross(b, c), glms_vec3(corners[i]->normal)));
        corners[i]->tangent = glms_vec4_add(corners[i]->tangent, glms_vec4(along, turn * facing));
    }
}

void mesh_add_tangents(Mesh *mesh, size_t first, size_t first_index)
{
    Vertex *vertices = mesh->vertices.items;
    for (size_t i = first_index; i < mesh->indices.count; i += 3) {
        const uint32_t *at = &mesh->indices.items[i];
        gather_tangent((Vertex *[]){&vertices[at[0]], &vertices[at[1]], &vertices[at[2]]});
    }
    for (Vertex *vertex = vertices + first; vertex < vertices + mesh->vertices.count; vertex++) {
        vec3s normal = mesh_unit(glms_vec3(vertex->normal));
        vec3s across = glms_vec3_cross(normal, glms_vec3(vertex->tangent));
        if (glms_vec3_norm(across) < 1e-4F) /* the uv give no direction, so any will do */
            across = glms_vec3_cross(normal, fabsf(normal.x) < 0.9F ? GLMS_XUP : GLMS_ZUP);
        vertex->tangent =
            glms_vec4(mesh_unit(glms_vec3_cross(across, normal)), vertex->tangent.w < 0 ? -1 : 1);
    }
}
