#include "preview/mesh_keys.h"

#include "base/fs.h"
#include "preview/import.h"
#include "preview/pose.h"

typedef struct {
    Mesh mesh;
    mat4s fit;
    const char *failure;
} Loaded;

MeshShape read_mesh_shape(Reader *reader, const Node *node)
{
    if (node && node->kind == NODE_SCALAR && strpbrk(node->text, "./"))
        return MESH_FILE;
    return read_choice(reader, node, "mesh", MESH_SHAPES, MESH_SPHERE);
}

/* By the first animation's start, so that the fit does not change with time. */
static void measure(Loaded *loaded)
{
    const float most_height = 2, most_radius = 1.3F;
    const Mesh *mesh = &loaded->mesh;
    Arena *scratch = arena_create();
    Pose pose = pose_at(scratch, mesh, mesh->animations.items, 0);
    const Vertex *vertices = pose_vertices(scratch, mesh, &pose);
    vec3s low = glms_vec3_broadcast(INFINITY), high = glms_vec3_negate(low);
    VEC_EACH (index, mesh->indices) {
        vec3s position = glms_vec3(vertices[*index].position);
        if (!isfinite(glms_vec3_hadd(position)))
            loaded->failure = "a vertex's position is not a finite number";
        low = glms_vec3_minv(low, position);
        high = glms_vec3_maxv(high, position);
    }
    arena_destroy(scratch);
    vec3s size = glms_vec3_sub(high, low), middle = glms_vec3_center(low, high);
    float scale = fminf(most_height / size.y, most_radius * 2 / hypotf(size.x, size.z));
    loaded->fit =
        glms_scale_uni(glms_translate_make((vec3s){{0, -1, 0}}), isfinite(scale) ? scale : 1);
    loaded->fit = glms_translate(loaded->fit, (vec3s){{-middle.x, -low.y, -middle.z}});
}

static void load_file(Arena *arena, const char *path, Loaded *loaded)
{
    const char *dot = strrchr(path, '.');
    if (!dot || choice_index(IMPORT_ENDINGS, dot + 1) < 0)
        loaded->failure = "its name must end in .gltf, .glb or .obj";
    else if (fs_info(path).kind != FS_FILE)
        loaded->failure = "there is no such file";
    else
        loaded->failure = import_mesh(arena, path, &loaded->mesh);
    if (!loaded->failure)
        measure(loaded);
}

static const Loaded *load(Reader *reader, Map *meshes, const Node *node, MeshShape shape)
{
    const char *path = shape == MESH_FILE ? read_path(reader, node, "") : NULL;
    Str key = path ? str_from(path) : KEY_OF(shape);
    Loaded *loaded = map_get(meshes, key);
    if (!loaded) {
        loaded = NEW(meshes->arena, Loaded);
        map_put(meshes, key, loaded);
        loaded->fit = glms_mat4_identity();
        if (path)
            load_file(meshes->arena, path, loaded);
        else
            loaded->mesh = mesh_create(meshes->arena, shape);
    }
    if (loaded->failure)
        diag_error(reader->diags, node->pos, ID_BAD_MESH, "cannot read the mesh '%s': %s", path,
                   loaded->failure);
    return loaded->failure ? NULL : loaded;
}

/* By name or by number. A mesh without any stands still, whatever is asked for. */
static const Animation *read_animation(Reader *reader, const Mesh *mesh, const Node *node)
{
    const char *name = read_text(reader, node, NULL);
    Names known = {0};
    VEC_EACH (animation, mesh->animations) {
        const char *number = text_format(reader->arena, "%zu", known.count);
        if (!name || text_equal(name, animation->name) || text_equal(name, number))
            return animation;
        VEC_PUSH(reader->arena, known, *animation->name ? animation->name : number);
    }
    if (known.count)
        reader_error(reader, node, ID_UNKNOWN_VALUE, "the mesh has no animation '%s', but %s", name,
                     names_join(reader->arena, &known, ", "));
    return NULL;
}

MeshSpec read_mesh(Reader *reader, Map *meshes, const Node *object, mat4s *fit)
{
    const Node *name = node_get(object, "mesh");
    MeshSpec spec = {.shape = read_mesh_shape(reader, name)};
    const Loaded *loaded = load(reader, meshes, name, spec.shape);
    bool fits = read_bool(reader, node_get(object, "fit"), false);
    *fit = loaded && fits ? loaded->fit : glms_mat4_identity();
    if (loaded) {
        spec.source = &loaded->mesh;
        spec.animation = read_animation(reader, spec.source, node_get(object, "animation"));
    }
    spec.color = read_color(reader, node_get(object, "vertex_color"), glms_vec4_one());
    const Property sets = {.name = "uv_sets", .type = type_named("vec4"), .count = MESH_UV_SETS};
    Value given = property_read_value(reader, &sets, node_get(object, "uv_sets"));
    for (size_t i = 0; i < (size_t)MESH_UV_SETS * 4; i++)
        spec.uv_sets[i / 4].raw[i % 4] =
            i < given.numbers.count ? (float)given.numbers.items[i] : (float)(i % 4 < 2);
    return spec;
}
