#include "preview/mesh_buffers.h"

#include "preview/deform.h"
#include "preview/pose.h"
#include "preview/texture.h"

/* One mesh on the GPU, with its vertices as the last object to draw it wanted them. */
typedef struct {
    MeshSpec filled;
    GLuint array, vertices, indices, deltas;
} MeshBuffers;

static MeshBuffers *create_buffers(Gpu *gpu, const Mesh *mesh)
{
    MeshBuffers *buffers = NEW(gpu->reader->arena, MeshBuffers);
    glGenVertexArrays(1, &buffers->array);
    glBindVertexArray(buffers->array);
    glGenBuffers(1, &buffers->vertices);
    glGenBuffers(1, &buffers->indices);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffers->indices);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)(mesh->indices.count * sizeof(uint32_t)),
                 mesh->indices.items, GL_STATIC_DRAW);
    return buffers;
}

static void fill_vertices(const MeshSpec *spec)
{
    Arena *scratch = arena_create();
    size_t count = spec->source->vertices.count;
    Pose pose = pose_at(scratch, spec->source, spec->animation, spec->seconds);
    pose.bones = spec->shader_skins ? NULL : pose.bones;
    pose.weights = spec->shader_morphs ? NULL : pose.weights;
    Vertex *vertices = pose_vertices(scratch, spec->source, &pose);
    for (Vertex *vertex = vertices; vertex < vertices + count; vertex++) {
        if (spec->shader_skins && !spec->source->joints.count)
            vertex->bone_weights = vector4(1, 0, 0, 0);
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
                a->shader_skins == b->shader_skins && a->shader_morphs == b->shader_morphs &&
                (!a->animation || a->seconds == b->seconds) && glms_vec4_eqv(a->color, b->color);
    for (int set = 0; set < MESH_UV_SETS; set++)
        same &= glms_vec4_eqv(a->uv_sets[set], b->uv_sets[set]);
    return same;
}

static MeshBuffers *buffers_of(Gpu *gpu, const Mesh *mesh)
{
    const void *key = mesh;
    MeshBuffers *buffers = map_get(&gpu->meshes, KEY_OF(key));
    if (!buffers) {
        buffers = create_buffers(gpu, mesh);
        map_put(&gpu->meshes, KEY_OF(key), buffers);
    }
    return buffers;
}

void mesh_bind(Gpu *gpu, const MeshSpec *spec)
{
    MeshBuffers *buffers = buffers_of(gpu, spec->source);
    glBindVertexArray(buffers->array);
    glBindBuffer(GL_ARRAY_BUFFER, buffers->vertices);
    if (same_vertices(&buffers->filled, spec))
        return;
    buffers->filled = *spec;
    fill_vertices(spec);
}

void mesh_feed(GLuint location, const ValueType *type, size_t stride, size_t offset,
               bool by_instance)
{
    // NOLINTNEXTLINE(performance-no-int-to-ptr): GL takes the offset as a pointer
    const void *pointer = (const void *)offset;
    glEnableVertexAttribArray(location);
    glVertexAttribDivisor(location, by_instance);
    if (type->scalar == SCALAR_FLOAT)
        glVertexAttribPointer(location, type->rows, GL_FLOAT, GL_FALSE, (GLsizei)stride, pointer);
    else
        glVertexAttribIPointer(location, type->rows,
                               type->scalar == SCALAR_INT ? GL_INT : GL_UNSIGNED_INT,
                               (GLsizei)stride, pointer);
}

GLuint mesh_morph_texture(Gpu *gpu, const Mesh *mesh)
{
    MeshBuffers *buffers = buffers_of(gpu, mesh);
    if (!buffers->deltas) {
        Arena *scratch = arena_create();
        Image image = deform_deltas(scratch, mesh);
        buffers->deltas = texture_of_data(&image);
        arena_destroy(scratch);
    }
    return buffers->deltas;
}
