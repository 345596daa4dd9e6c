#include "preview/import.h"

#include "base/fs.h"
#include "preview/assimp_files.h"
#include "preview/gltf_animation.h"

#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <jansson.h>

enum { MAX_VERTICES = 4 << 20, MAX_INDICES = 32 << 20 };

#define NO_TRIANGLES "it has no triangles"
#define BYTE_ORDER_MARK "\xEF\xBB\xBF"
#define STEPS (aiProcess_ValidateDataStructure | aiProcess_Triangulate)

/* assimp's structs are spelt out once, here. */
typedef struct aiMesh AiMesh;
typedef struct aiNode AiNode;
typedef struct aiVector3D AiVector;

typedef struct {
    Arena *arena;
    const struct aiScene *scene;
    Mesh *mesh;
    VEC(const AiNode *) nodes; /* in the order of the mesh's */
    const char *failure;
} Import;

/* One of assimp's meshes, in one node. */
typedef struct {
    const AiMesh *source;
    int node;
    size_t first;        /* of its vertices in the whole mesh */
    VEC(unsigned) picks; /* which of the source's vertices each of them is */
} Part;

static vec3s vector_from(AiVector v)
{
    return (vec3s){{v.x, v.y, v.z}};
}

static mat4s matrix_from(const struct aiMatrix4x4 *rows)
{
    mat4s matrix;
    memcpy(matrix.raw, rows, sizeof matrix.raw);
    return glms_mat4_transpose(matrix);
}

static void add_nodes(Import *import)
{
    const AiNode *root = import->scene->mRootNode;
    VEC_PUSH(import->arena, import->nodes, root);
    VEC_PUSH(import->arena, import->mesh->nodes,
             (MeshNode){matrix_from(&root->mTransformation), -1});
    for (size_t parent = 0; parent < import->nodes.count; parent++) {
        const AiNode *node = import->nodes.items[parent];
        for (unsigned i = 0; i < node->mNumChildren; i++) {
            VEC_PUSH(import->arena, import->nodes, node->mChildren[i]);
            VEC_PUSH(import->arena, import->mesh->nodes,
                     (MeshNode){matrix_from(&node->mChildren[i]->mTransformation), (int)parent});
        }
    }
}

/* assimp links joints to nodes by name alone. A bone is often named as its mesh is, so a node
 * without a mesh comes first. -1 when the scene lacks the node. */
static int find_joint(Import *import, const struct aiString *name)
{
    int found[2] = {-1, -1}, counts[2] = {0};
    for (size_t i = 0; i < import->nodes.count; i++) {
        const AiNode *node = import->nodes.items[i];
        int second_best = node->mNumMeshes > 0;
        if (text_equal(node->mName.data, name->data)) {
            found[second_best] = (int)i;
            counts[second_best]++;
        }
    }
    int rank = counts[0] == 0;
    if (counts[rank] > 1)
        import->failure = text_format(
            import->arena, "a joint needs a name of its own, and two are '%s'", name->data);
    return found[rank];
}

static uint32_t add_joint(Import *import, int node, mat4s inverse_bind)
{
    Mesh *mesh = import->mesh;
    VEC_EACH (joint, mesh->joints)
        if (joint->node == node && glms_vec4_eqv(joint->inverse_bind.col[0], inverse_bind.col[0]) &&
            glms_vec4_eqv(joint->inverse_bind.col[1], inverse_bind.col[1]) &&
            glms_vec4_eqv(joint->inverse_bind.col[2], inverse_bind.col[2]) &&
            glms_vec4_eqv(joint->inverse_bind.col[3], inverse_bind.col[3]))
            return (uint32_t)(joint - mesh->joints.items);
    VEC_PUSH(import->arena, mesh->joints, (Joint){inverse_bind, node});
    return (uint32_t)mesh->joints.count - 1;
}

static Vertex vertex_from(const AiMesh *source, unsigned i)
{
    Vertex vertex = {.position = glms_vec4(vector_from(source->mVertices[i]), 1),
                     .color = glms_vec4_one()};
    if (source->mNormals)
        vertex.normal = glms_vec4(vector_from(source->mNormals[i]), 0);
    if (source->mNormals && source->mTangents) {
        vec3s tangent = vector_from(source->mTangents[i]);
        float side = glms_vec3_dot(glms_vec3_cross(glms_vec3(vertex.normal), tangent),
                                   vector_from(source->mBitangents[i]));
        vertex.tangent = glms_vec4(tangent, side < 0 ? -1 : 1);
    }
    if (source->mColors[0])
        memcpy(vertex.color.raw, &source->mColors[0][i], sizeof vertex.color.raw);
    for (int set = 0; set < MESH_UV_SETS; set++) {
        const AiVector *uv = source->mTextureCoords[source->mTextureCoords[set] ? set : 0];
        vertex.uv[set] = (vec4s){{uv ? uv[i].x : 0, uv ? uv[i].y : 0, 0, 1}};
    }
    return vertex;
}

/* Keeps the largest weights. */
static void add_weight(Vertex *vertex, uint32_t joint, float weight)
{
    int least = 0;
    for (int i = 1; i < MESH_BONES_PER_VERTEX; i++)
        least = vertex->bone_weights.raw[i] < vertex->bone_weights.raw[least] ? i : least;
    if (weight > vertex->bone_weights.raw[least]) {
        vertex->bone_weights.raw[least] = weight;
        vertex->bone_indices[least] = joint;
    }
}

/* The source's vertices. One that no joint holds moves with the part's own node. */
static Vertex *read_vertices(Import *import, Arena *scratch, const Part *part)
{
    const AiMesh *source = part->source;
    Vertex *vertices = NEW_ARRAY(scratch, Vertex, source->mNumVertices);
    for (unsigned i = 0; i < source->mNumVertices; i++)
        vertices[i] = vertex_from(source, i);
    for (unsigned i = 0; i < source->mNumBones; i++) {
        const struct aiBone *bone = source->mBones[i];
        int node = find_joint(import, &bone->mName);
        if (node < 0) {
            import->failure =
                text_format(import->arena, "the joint '%s' is not in its scene", bone->mName.data);
            continue;
        }
        uint32_t joint = add_joint(import, node, matrix_from(&bone->mOffsetMatrix));
        for (unsigned k = 0; k < bone->mNumWeights; k++)
            add_weight(&vertices[bone->mWeights[k].mVertexId], joint, bone->mWeights[k].mWeight);
    }
    int64_t own = -1;
    for (Vertex *vertex = vertices; vertex < vertices + source->mNumVertices; vertex++) {
        if (glms_vec4_max(vertex->bone_weights) <= 0) {
            own = own < 0 ? add_joint(import, part->node, glms_mat4_identity()) : own;
            add_weight(vertex, (uint32_t)own, 1);
        }
        vertex->bone_weights =
            glms_vec4_divs(vertex->bone_weights, glms_vec4_hadd(vertex->bone_weights));
    }
    return vertices;
}

static bool is_mirrored(const Mesh *mesh, int node)
{
    bool mirrored = false;
    for (; node >= 0; node = mesh->nodes.items[node].parent)
        mirrored ^= glms_mat4_det(mesh->nodes.items[node].transform) < 0;
    return mirrored;
}

/* Without normals a part is shaded flat, so each corner gets a vertex of its own. */
static void add_triangles(Import *import, Arena *scratch, Part *part)
{
    const AiMesh *source = part->source;
    bool mirrored = !source->mNumBones && is_mirrored(import->mesh, part->node);
    for (unsigned i = 0; source->mNormals && i < source->mNumVertices; i++)
        VEC_PUSH(scratch, part->picks, i);
    for (const struct aiFace *face = source->mFaces; face < source->mFaces + source->mNumFaces;
         face++) {
        for (unsigned corner = 0; face->mNumIndices == 3 && corner < 3; corner++) {
            size_t place = mirrored ? 2 - corner : corner;
            size_t index =
                source->mNormals ? face->mIndices[place] : part->picks.count - corner + place;
            VEC_PUSH(import->arena, import->mesh->indices, (uint32_t)(part->first + index));
            if (!source->mNormals)
                VEC_PUSH(scratch, part->picks, face->mIndices[corner]);
        }
    }
}

/* assimp gives a target's final values. */
static vec3s difference(const AiVector *target, const AiVector *base, unsigned i)
{
    return target && base ? glms_vec3_sub(vector_from(target[i]), vector_from(base[i]))
                          : glms_vec3_zero();
}

static void add_morph(Import *import, const Part *part, unsigned index)
{
    const AiMesh *base = part->source;
    const struct aiAnimMesh *target = base->mAnimMeshes[index];
    MorphDelta *deltas = NEW_ARRAY(import->arena, MorphDelta, part->picks.count);
    for (size_t i = 0; i < part->picks.count; i++) {
        unsigned pick = part->picks.items[i];
        deltas[i] = (MorphDelta){difference(target->mVertices, base->mVertices, pick),
                                 difference(target->mNormals, base->mNormals, pick),
                                 difference(target->mTangents, base->mTangents, pick)};
    }
    VEC_PUSH(
        import->arena, import->mesh->morphs,
        (MorphTarget){part->first, part->picks.count, deltas, part->node, index, target->mWeight});
}

static void add_part(Import *import, const AiMesh *source, int node)
{
    Mesh *mesh = import->mesh;
    Arena *scratch = arena_create();
    Part part = {.source = source, .node = node, .first = mesh->vertices.count};
    size_t first_index = mesh->indices.count;
    add_triangles(import, scratch, &part);
    if (part.first + part.picks.count > MAX_VERTICES || mesh->indices.count > MAX_INDICES) {
        import->failure = text_format(import->arena, "it has more than %d vertices or %d triangles",
                                      MAX_VERTICES, MAX_INDICES / 3);
    } else if (mesh->indices.count > first_index) {
        const Vertex *vertices = read_vertices(import, scratch, &part);
        VEC_EACH (pick, part.picks)
            VEC_PUSH(import->arena, mesh->vertices, vertices[*pick]);
        if (!source->mNormals)
            mesh_add_flat_normals(mesh, part.first);
        if (!source->mNormals || !source->mTangents)
            mesh_add_tangents(mesh, part.first, first_index);
        for (unsigned i = 0; i < source->mNumAnimMeshes; i++)
            add_morph(import, &part, i);
    }
    arena_destroy(scratch);
}

/* From memory, as assimp loses the first line after a byte-order mark. The file's corners come
 * apart, and smooth tangents need them joined. */
static void open_obj(Import *import, Str text)
{
    if (str_starts_with(text, BYTE_ORDER_MARK))
        text = (Str){text.ptr + 3, text.len - 3};
    if (memchr(text.ptr, 0, text.len))
        import->failure = "it is not UTF-8 text";
    else
        import->scene = aiImportFileFromMemory(text.ptr, (unsigned)text.len,
                                               STEPS | aiProcess_JoinIdenticalVertices, "obj");
}

/* Of these faults assimp says only that it has no reader for the file. */
static const char *container_fault(Arena *arena, Str content, bool binary)
{
    if (binary && (content.len < 12 || !str_starts_with(content, "glTF")))
        return "it does not start as binary glTF does";
    if (binary) {
        const unsigned char *size = (const unsigned char *)content.ptr + 8;
        uint32_t whole = size[0] | size[1] << 8 | size[2] << 16 | (uint32_t)size[3] << 24;
        return content.len < whole ? "it is cut short" : NULL;
    }
    if (str_starts_with(content, BYTE_ORDER_MARK))
        return "it starts with a byte-order mark, which glTF forbids";
    json_error_t error;
    json_t *json = json_loadb(content.ptr, content.len, 0, &error);
    const char *fault =
        json ? NULL : text_format(arena, "its JSON is bad at line %d: %s", error.line, error.text);
    json_decref(json);
    return fault;
}

/* assimp drops such triangles, and tells only its log. */
static void watch_log(const char *message, char *import)
{
    if (strstr(message, "out-of-range indices"))
        ((Import *)import)->failure = "a triangle's index is out of range";
}

/* Gives the file's content. */
static Str open_scene(Import *import, Arena *scratch, const char *path)
{
    const char *ending = strrchr(path, '.');
    Str content = {0};
    import->failure = fs_read(scratch, path, GLTF_MAX_FILE_SIZE, &content);
    if (!import->failure && !content.len)
        import->failure = "it is empty";
    if (!import->failure && text_equal_fold(ending, ".obj")) {
        open_obj(import, content);
    } else if (!import->failure) {
        struct aiLogStream log = {watch_log, (char *)import};
        struct aiFileIO files = assimp_files(scratch);
        aiAttachLogStream(&log);
        import->scene = aiImportFileEx(path, STEPS, &files);
        aiDetachAllLogStreams();
        if (!import->scene && !import->failure)
            import->failure =
                container_fault(import->arena, content, text_equal_fold(ending, ".glb"));
    }
    if (!import->scene && !import->failure)
        import->failure = strstr(aiGetErrorString(), "mNumMeshes is 0")
                              ? NO_TRIANGLES
                              : str_dup(import->arena, str_from(aiGetErrorString()));
    return content;
}

static void add_scene(Import *import)
{
    if (import->scene->mRootNode)
        add_nodes(import);
    for (size_t node = 0; node < import->nodes.count; node++) {
        const AiNode *source = import->nodes.items[node];
        for (unsigned i = 0; i < source->mNumMeshes && !import->failure; i++)
            add_part(import, import->scene->mMeshes[source->mMeshes[i]], (int)node);
    }
}

const char *import_mesh(Arena *arena, const char *path, Mesh *mesh)
{
    Import import = {.arena = arena, .mesh = mesh};
    Arena *scratch = arena_create();
    Str content = open_scene(&import, scratch, path);
    if (import.scene)
        add_scene(&import);
    if (import.scene && import.scene->mNumAnimations && !import.failure) {
        GltfFile file = gltf_open(scratch, path, content);
        import.failure = file.json ? gltf_add_animations(arena, &file, mesh) : "its JSON is bad";
        json_decref(file.json);
    }
    aiReleaseImport(import.scene);
    arena_destroy(scratch);
    return import.failure || mesh->indices.count ? import.failure : NO_TRIANGLES;
}
