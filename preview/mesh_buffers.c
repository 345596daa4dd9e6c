#include "preview/mesh_buffers.h"

#include "preview/pose.h"

/* One mesh on the GPU, with its vertices as the last object to draw it wanted them. */
typedef struct {
    MeshSpec filled;
    GLuint array, vertices, indices;
} MeshBuffers;

static MeshBuffers *create_buffers(Gpu *gpu, const Mesh *mesh)
{
    MeshBuffers *buffers = NEW(gpu->reader->arena, MeshBuffers);
    glGenVertexArrays(1, &buffers->array);
    glBindVertexArray(buffers->array);
    glGenBuffers(1, &buffers->vertices);
    glBindBuffer(GL_ARRAY_BUFFER, buffers->vertices);
    glGenBuffers(1, &buffers->indices);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffers->indices);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)(mesh->indices.count * sizeof(uint32_t)),
                 mesh->indices.items, GL_STATIC_DRAW);
    JSON_EACH (attribute, json_object_get(gpu->catalog->interface, "attributes")) {
        GLuint location = (GLuint)json_integer_value(json_object_get(attribute, "location"));
        int index = choice_index(MESH_ATTRIBUTES, json_text_at(attribute, "name"));
        if (index < 0)
            continue;
        size_t offset = (size_t)index * sizeof(vec4s);
        // NOLINTNEXTLINE(performance-no-int-to-ptr): GL takes the offset as a pointer
        const void *pointer = (const void *)offset;
        glEnableVertexAttribArray(location);
        if (offset == offsetof(Vertex, bone_indices))
            glVertexAttribIPointer(location, 4, GL_UNSIGNED_INT, sizeof(Vertex), pointer);
        else
            glVertexAttribPointer(location, 4, GL_FLOAT, GL_FALSE, sizeof(Vertex), pointer);
    }
    return buffers;
}

static void fill_vertices(const MeshSpec *spec)
{
    Arena *scratch = arena_create();
    size_t count = spec->source->vertices.count;
    Pose pose = pose_at(scratch, spec->source, spec->animation, spec->seconds);
    Vertex *vertices = pose_vertices(scratch, spec->source, &pose);
    for (Vertex *vertex = vertices; vertex < vertices + count; vertex++) {
        vertex->color = glms_vec4_mul(vertex->color, spec->color);
        for (int set = 0; set < MESH_UV_SETS; set++) {
            vertex->uv[set].x = vertex->uv[set].x * spec->uv_sets[set].x + spec->uv_sets[set].z;
            vertex->uv[set].y = vertex->uv[set].y * spec->uv_sets[set].y + spec->uv_sets[set].w;
        }
    }
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(count * sizeof *vertices), vertices, GL_STATIC_DRAW);
    arena_destroy(scratch);
}

static bool same_vertices(const MeshSpec *a, const MeshSpec *b)
{
    bool same = a->source == b->source && a->animation == b->animation &&
                (!a->animation || a->seconds == b->seconds) && glms_vec4_eqv(a->color, b->color);
    for (int set = 0; set < MESH_UV_SETS; set++)
        same &= glms_vec4_eqv(a->uv_sets[set], b->uv_sets[set]);
    return same;
}

void mesh_bind(Gpu *gpu, const MeshSpec *spec)
{
    const void *key = spec->source;
    MeshBuffers *buffers = map_get(&gpu->meshes, KEY_OF(key));
    if (!buffers) {
        buffers = create_buffers(gpu, spec->source);
        map_put(&gpu->meshes, KEY_OF(key), buffers);
    }
    glBindVertexArray(buffers->array);
    if (same_vertices(&buffers->filled, spec))
        return;
    buffers->filled = *spec;
    glBindBuffer(GL_ARRAY_BUFFER, buffers->vertices);
    fill_vertices(spec);
}
