#include "preview/draw.h"

#include "preview/deform.h"
#include "preview/mesh_buffers.h"
#include "preview/state.h"
#include "preview/texture.h"

typedef struct {
    Gpu *gpu;
    Arena *arena;
    const Draw *draw;
    GLuint program;
    const json_t *modules[STAGE_COUNT]; /* NULL for a stage that the pass lacks */
    const Placement *placements;        /* those of this call */
    size_t count;
    const Values *engine;
} Call;

/* The number that OpenGL has for a resource in this variant, or -1 when no stage uses it. */
static int slot_of(const Call *call, const char *kind, const char *name)
{
    const json_t *bindings = json_object_get(call->draw->object->material->json, "bindings");
    for (Stage stage = 0; stage < STAGE_COUNT; stage++) {
        JSON_EACH (index, json_object_get(call->modules[stage], "bindings")) {
            const json_t *binding = json_array_get(bindings, json_integer_value(index));
            const json_t *place =
                json_object_get(json_object_get(binding, "targets"), call->gpu->catalog->target);
            if (text_equal(json_text_at(binding, "name"), name) &&
                text_equal(json_text_at(binding, "kind"), kind))
                return (int)json_integer_value(place ? json_object_get(place, "binding")
                                                     : json_object_get(binding, "slot"));
        }
    }
    return -1;
}

static const Setting *find_setting(const Call *call, size_t placement, const char *name)
{
    const Setting *setting = values_get(call->placements[placement].values, name);
    return setting ? setting : values_get(call->engine, name);
}

/* Writes numbers from element `first` of the member on, and gives how many it has room for. */
static size_t store(char *block, const Uniform *member, size_t first, const double *numbers,
                    size_t count)
{
    const ValueType *type = member->property.type;
    size_t each = (size_t)type->rows * type->columns;
    size_t elements = member->property.count ? member->property.count : 1;
    size_t column_stride = (member->stride ? member->stride : member->size) / type->columns;
    for (size_t i = 0; i < count && first + i / each < elements; i++) {
        union {
            float real;
            uint32_t bits;
        } word = {.real = (float)numbers[i]};
        if (type->scalar != SCALAR_FLOAT)
            word.bits = (uint32_t)(int64_t)numbers[i];
        memcpy(block + member->offset + (first + i / each) * member->stride +
                   i % each / type->rows * column_stride + i % type->rows * sizeof word,
               &word, sizeof word);
    }
    return each * elements;
}

static GLuint upload(const Call *call, GLenum point, const char *name, const char *bytes,
                     size_t size)
{
    GLuint buffer = handle_get(&call->gpu->buffers, str_from(name));
    if (!buffer) {
        glGenBuffers(1, &buffer);
        handle_put(&call->gpu->buffers, str_from(name), buffer);
    }
    glBindBuffer(point, buffer);
    glBufferData(point, (GLsizeiptr)size, bytes, GL_STREAM_DRAW);
    return buffer;
}

static void bind_block(const Call *call, const UniformBlock *block, int slot)
{
    char *bytes = arena_alloc(call->arena, block->size);
    VEC_EACH (member, block->members) {
        for (size_t i = 0; i < (block->per_instance ? call->count : 1); i++) {
            const Setting *setting = find_setting(call, i, member->property.name);
            const Value *value = setting ? &setting->value : &member->property.value;
            store(bytes, member, i, value->numbers.items, value->numbers.count);
        }
    }
    GLuint index = glGetUniformBlockIndex(call->program, block->name);
    if (index != GL_INVALID_INDEX)
        glUniformBlockBinding(call->program, index, slot);
    glBindBufferBase(GL_UNIFORM_BUFFER, slot,
                     upload(call, GL_UNIFORM_BUFFER, block->name, bytes, block->size));
}

/* The numbers fill the members of one element after another. It has at least one. */
static void bind_buffer(const Call *call, const UniformBlock *buffer, int slot)
{
    const Setting *setting = find_setting(call, 0, buffer->name);
    size_t count = setting ? setting->value.numbers.count : 0, used = 0, before;
    Buf bytes = {.arena = call->arena};
    do {
        char *element = memset(buf_extend(&bytes, buffer->size), 0, buffer->size);
        before = used;
        VEC_EACH (member, buffer->members)
            if (member->property.type && buffer->size && used < count)
                used +=
                    store(element, member, 0, setting->value.numbers.items + used, count - used);
    } while (before < used && used < count);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, slot,
                     upload(call, GL_SHADER_STORAGE_BUFFER, buffer->name, bytes.ptr, bytes.len));
}

/* One that the mesh lacks has a value for each instance, or a list with one for each vertex. */
static void feed_from_values(const Call *call, const Property *attribute, GLuint location)
{
    const Setting *shared = find_setting(call, 0, attribute->name);
    bool by_vertex = shared && shared->value.numbers.count > attribute->type->rows;
    Uniform list = {*attribute, .stride = sizeof(vec4s)};
    list.property.count =
        (uint32_t)(by_vertex ? call->draw->object->mesh.source->vertices.count : call->count);
    size_t size = (size_t)list.property.count * list.stride;
    char *bytes = arena_alloc(call->arena, size);
    for (size_t i = 0; i < (by_vertex ? 1 : call->count); i++) {
        const Setting *setting = find_setting(call, i, attribute->name);
        if (setting)
            store(bytes, &list, i, setting->value.numbers.items, setting->value.numbers.count);
    }
    upload(call, GL_ARRAY_BUFFER, attribute->name, bytes, size);
    mesh_feed(location, attribute->type, list.stride, 0, !by_vertex);
}

static void bind_attributes(const Call *call, const MeshSpec *mesh)
{
    enum { LOCATIONS = 16 };
    const Catalog *catalog = call->gpu->catalog;
    mesh_bind(call->gpu, mesh);
    for (GLuint location = 0; location < LOCATIONS; location++)
        glDisableVertexAttribArray(location);
    JSON_EACH (attribute, json_object_get(catalog->interface, "attributes")) {
        const char *name = json_text_at(attribute, "name");
        int location = slot_of(call, "attribute", name),
            index = choice_index(MESH_ATTRIBUTES, name);
        if (location >= 0 && index >= 0)
            mesh_feed(location, type_named(json_text_at(attribute, "type")), sizeof(Vertex),
                      index * sizeof(vec4s), false);
    }
    VEC_EACH (list, catalog->bindings.lists) {
        int location = slot_of(call, "attribute", list->name);
        if (location >= 0)
            feed_from_values(call, list, location);
    }
}

static void bind_all(const Call *call, const Bindings *bindings)
{
    VEC_EACH (block, bindings->blocks) {
        int slot = slot_of(call, "block", block->name);
        if (slot >= 0)
            bind_block(call, block, slot);
    }
    VEC_EACH (buffer, bindings->buffers) {
        int slot = slot_of(call, "buffer", buffer->name);
        if (slot >= 0)
            bind_buffer(call, buffer, slot);
    }
    VEC_EACH (texture, bindings->textures) {
        Uniform placed = *texture;
        placed.slot = slot_of(call, "texture", texture->property.name);
        if (placed.slot < 0)
            continue;
        glUniform1i(glGetUniformLocation(call->program, texture->shader_name), placed.slot);
        texture_bind(call->gpu, &placed, find_setting(call, 0, texture->property.name));
    }
}

/* A target that the shader does not write keeps what it has. */
static void select_targets(const json_t *fragment, int targets)
{
    GLenum buffers[GBUFFER_TARGETS] = {GL_NONE};
    JSON_EACH (target, json_object_get(fragment, "render_targets")) {
        json_int_t index = json_integer_value(target);
        if (index < targets)
            buffers[index] = GL_COLOR_ATTACHMENT0 + (GLenum)index;
    }
    glDrawBuffers(GBUFFER_TARGETS, buffers);
}

static bool is_mirrored(const Placement *placement)
{
    return glms_mat4_det(placement->to_world) < 0;
}

/* How many of the placements from `first` on can share a call. */
static size_t batch_size(const Call *call, size_t first)
{
    const Object *object = call->draw->object;
    size_t most = names_find(&call->draw->keywords, "INSTANCING_ON") < 0
                      ? 1
                      : call->gpu->catalog->max_instances;
    VEC_EACH (block, object->material->bindings.blocks)
        VEC_EACH (member, block->members)
            if (block->per_instance && member->property.count < most)
                most = member->property.count;
    const Placement *placements = object->placements.items + first;
    size_t count = 1;
    while (count < most && first + count < object->placements.count &&
           is_mirrored(&placements[count]) == is_mirrored(placements))
        count++;
    return count;
}

static const Values *with_transforms(const Call *call, const Values *engine)
{
    Values *values = values_create(call->arena, engine);
    for (size_t i = 0; i < call->count; i++) {
        mat4s to_world = call->placements[i].to_world, to_object = glms_mat4_inv(to_world);
        values_add_matrix(values, "mg_ObjectToWorld", to_world);
        values_add_matrix(values, "mg_WorldToObject", to_object);
        values_add_matrix(values, "mg_InstanceToWorld", to_world);
        values_add_matrix(values, "mg_WorldToInstance", to_object);
        values_add_matrix(values, "mg_PreviousObjectToWorld", call->placements[i].previous);
        values_add_matrix(values, "mg_PreviousInstanceToWorld", call->placements[i].previous);
    }
    return values;
}

static const Values *with_deformation(const Call *call, const MeshSpec *mesh, const Values *engine)
{
    if (!mesh->shader_skins && !mesh->shader_morphs)
        return engine;
    Values *values = deform_supply(call->arena, engine, mesh);
    if (mesh->shader_morphs)
        values_put(values, "mg_MorphDeltas",
                   (Setting){.handle = mesh_morph_texture(call->gpu, mesh->source)});
    return values;
}

void draw_object(Gpu *gpu, const Draw *draw, const Values *engine, int targets)
{
    const Object *object = draw->object;
    const json_t *variant = pass_find_variant(draw->pass, &draw->keywords);
    const json_t *modules = json_object_get(object->material->json, "modules");
    Call call = {.gpu = gpu, .draw = draw};
    for (Stage stage = 0; stage < STAGE_COUNT; stage++) {
        const json_t *index = json_object_get(variant, stage_name(stage));
        call.modules[stage] = index ? json_array_get(modules, json_integer_value(index)) : NULL;
    }
    call.program = gpu_material_program(gpu, object->material, call.modules, &draw->keywords);
    if (!call.program)
        return;
    state_use(gpu->catalog, object, draw->pass);
    select_targets(call.modules[STAGE_FRAGMENT], targets);
    MeshSpec mesh = object->mesh;
    mesh.shader_skins = names_find(&draw->keywords, "SKINNING_ON") >= 0;
    mesh.shader_morphs = names_find(&draw->keywords, "MORPHING_ON") >= 0;
    GLsizei indices = (GLsizei)object->mesh.source->indices.count;
    call.arena = arena_create();
    for (size_t first = 0; first < object->placements.count; first += call.count) {
        arena_reset(call.arena);
        call.placements = object->placements.items + first;
        call.count = batch_size(&call, first);
        call.engine = with_transforms(&call, with_deformation(&call, &mesh, engine));
        bind_attributes(&call, &mesh);
        bind_all(&call, &gpu->catalog->bindings);
        bind_all(&call, &object->material->bindings);
        glFrontFace(is_mirrored(call.placements) ? GL_CW : GL_CCW);
        glDrawElementsInstanced(GL_TRIANGLES, indices, GL_UNSIGNED_INT, NULL, (GLsizei)call.count);
    }
    arena_destroy(call.arena);
}

static void set_uniform(GLint location, GLenum type, GLint count, const Setting *setting)
{
    float numbers[MAX_CASCADES * 16] = {0};
    for (size_t i = 0; setting && i < setting->value.numbers.count && i < COUNT_OF(numbers); i++)
        numbers[i] = (float)setting->value.numbers.items[i];
    if (type == GL_FLOAT_MAT4)
        glUniformMatrix4fv(location, count, GL_FALSE, numbers);
    else
        glUniform4fv(location, count, numbers);
}

/* These shaders have only vec4, mat4 and sampler uniforms. */
void draw_screen(Gpu *gpu, const char *fragment, const Names *defines, const Values *values)
{
    GLuint program = gpu_own_program(gpu, "screen.vert", fragment, defines);
    GLint uniforms = 0, slot = 0;
    if (!program)
        return;
    glGetProgramiv(program, GL_ACTIVE_UNIFORMS, &uniforms);
    for (GLint index = 0; index < uniforms; index++) {
        char name[64];
        GLint count;
        GLenum type;
        glGetActiveUniform(program, index, sizeof name, NULL, &count, &type, name);
        name[strcspn(name, "[")] = '\0';
        GLint location = glGetUniformLocation(program, name);
        if (type == GL_FLOAT_MAT4 || type == GL_FLOAT_VEC4) {
            set_uniform(location, type, count, values_get(values, name));
            continue;
        }
        const Uniform *known = uniforms_find(&gpu->catalog->bindings.textures, name);
        Uniform texture = known ? *known : (Uniform){.property.type = type_named("texture2d")};
        texture.slot = slot++;
        glUniform1i(location, texture.slot);
        texture_bind(gpu, &texture, values_get(values, name));
    }
    const GLenum first = GL_COLOR_ATTACHMENT0;
    glDrawBuffers(1, &first);
    /* The shader reads no attribute, but GL wants some vertex array. */
    GLuint array;
    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glDeleteVertexArrays(1, &array);
}
