#include "passes.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct {
    matgen_material material;
    matgen_pass pass;
    matgen_variant variant;
} Found;

void require(bool ok, const char *what, const char *reason)
{
    if (ok)
        return;
    fprintf(stderr, "%s: %s\n", what, reason ? reason : SDL_GetError());
    exit(1);
}

static void check(matgen_result result, const char *what)
{
    require(result == MATGEN_OK, what, matgen_result_text(result));
}

static Found find_variant(const Engine *engine, Call call)
{
    Found found;
    matgen_mask keywords = {{0}};
    check(matgen_find_material(&engine->pack, call.material, &found.material), call.material);
    check(matgen_find_pass(&found.material, call.pass, &found.pass), call.pass);
    check(matgen_keywords(&engine->pack, &found.material, call.keywords, &keywords), call.keywords);
    check(matgen_lookup(&found.pass, &keywords, &found.variant), call.keywords);
    return found;
}

static const Resource *find_resource(Call call, const char *name)
{
    const Resource *resource = call.resources;
    while (resource->name && strcmp(resource->name, name) != 0)
        resource++;
    require(resource->name, name, "a module needs it, and the engine has none");
    return resource;
}

static Uint8 *decode(const Engine *engine, const matgen_module *shader)
{
    Uint8 *code = SDL_malloc(shader->size);
    check(matgen_decode(shader, engine->zstd, code, code ? shader->size : 0), "a module");
    return code;
}

static SDL_GPUShader *create_shader(const Engine *engine, const matgen_module *shader)
{
    Uint8 *code = decode(engine, shader);
    SDL_GPUShaderCreateInfo info = {
        .code = code,
        .code_size = shader->size,
        .entrypoint = engine->pack.entry_point,
        .format = SDL_GPU_SHADERFORMAT_SPIRV,
        .stage = shader->stage == MATGEN_STAGE_VERTEX ? SDL_GPU_SHADERSTAGE_VERTEX
                                                      : SDL_GPU_SHADERSTAGE_FRAGMENT,
        .num_samplers = matgen_binding_count(shader, MATGEN_KIND_TEXTURE),
        .num_storage_textures = matgen_binding_count(shader, MATGEN_KIND_IMAGE),
        .num_storage_buffers = matgen_binding_count(shader, MATGEN_KIND_BUFFER),
        .num_uniform_buffers = matgen_binding_count(shader, MATGEN_KIND_BLOCK)};
    SDL_GPUShader *created = SDL_CreateGPUShader(engine->device, &info);
    require(created, "SDL_CreateGPUShader", NULL);
    SDL_free(code);
    return created;
}

static Uint32 describe_vertices(const matgen_module *shader, SDL_GPUVertexAttribute *attributes)
{
    Uint32 count = 0;
    matgen_binding b;
    for (Uint32 i = 0; matgen_binding_at(shader, i, &b); i++) {
        if (b.kind != MATGEN_KIND_ATTRIBUTE)
            continue;
        size_t offset = !strcmp(b.name, "position")    ? offsetof(Vertex, position)
                        : !strcmp(b.name, "normal")    ? offsetof(Vertex, normal)
                        : !strcmp(b.name, "texcoord0") ? offsetof(Vertex, uv)
                                                       : sizeof(Vertex);
        require(offset < sizeof(Vertex), b.name, "the meshes have no such attribute");
        attributes[count++] =
            (SDL_GPUVertexAttribute){b.slot, 0, SDL_GPU_VERTEXELEMENTFORMAT_FLOAT4, (Uint32)offset};
    }
    return count;
}

/* The state of opaque materials. SDL numbers cull modes and comparisons as the pack does. */
static SDL_GPUGraphicsPipeline *create_pipeline(const Engine *engine, const Found *found,
                                                const matgen_module stages[2])
{
    matgen_instance defaults;
    matgen_instance_at(&found->material, 0, &defaults);
    matgen_state state = matgen_instance_state(&defaults, &found->pass);
    SDL_GPUVertexAttribute attributes[16];
    SDL_GPUGraphicsPipelineCreateInfo info = {
        .vertex_shader = create_shader(engine, &stages[0]),
        .fragment_shader = create_shader(engine, &stages[1]),
        .vertex_input_state = {&(SDL_GPUVertexBufferDescription){.pitch = sizeof(Vertex)}, 1,
                               attributes, describe_vertices(&stages[0], attributes)},
        .rasterizer_state = {.cull_mode = (SDL_GPUCullMode)state.cull, .enable_depth_clip = true},
        .depth_stencil_state = {.compare_op = (SDL_GPUCompareOp)state.depth_test,
                                .enable_depth_test = state.depth_test != MATGEN_COMPARE_DISABLED,
                                .enable_depth_write = state.depth_write},
        .target_info = {&(SDL_GPUColorTargetDescription){.format = COLOR_FORMAT},
                        stages[1].render_targets & 1, DEPTH_FORMAT,
                        .has_depth_stencil_target = true}};
    SDL_GPUGraphicsPipeline *pipeline = SDL_CreateGPUGraphicsPipeline(engine->device, &info);
    require(pipeline, "SDL_CreateGPUGraphicsPipeline", NULL);
    SDL_ReleaseGPUShader(engine->device, info.vertex_shader);
    SDL_ReleaseGPUShader(engine->device, info.fragment_shader);
    return pipeline;
}

static void bind(const Engine *engine, SDL_GPURenderPass *target, Call call,
                 const matgen_module *shader)
{
    bool vertex = shader->stage == MATGEN_STAGE_VERTEX;
    matgen_binding b;
    for (Uint32 i = 0; matgen_binding_at(shader, i, &b); i++) {
        if (b.kind == MATGEN_KIND_BLOCK)
            (vertex ? SDL_PushGPUVertexUniformData : SDL_PushGPUFragmentUniformData)(
                engine->commands, b.slot, find_resource(call, b.name)->block, b.size);
        else if (b.kind == MATGEN_KIND_TEXTURE)
            (vertex ? SDL_BindGPUVertexSamplers : SDL_BindGPUFragmentSamplers)(
                target, b.slot, &find_resource(call, b.name)->texture, 1);
        else if (b.kind == MATGEN_KIND_BUFFER)
            (vertex ? SDL_BindGPUVertexStorageBuffers : SDL_BindGPUFragmentStorageBuffers)(
                target, b.slot, &find_resource(call, b.name)->buffer, 1);
    }
}

void draw(Engine *engine, SDL_GPURenderPass *target, Call call, Mesh mesh, Uint32 instances)
{
    Found found = find_variant(engine, call);
    matgen_module stages[2];
    matgen_module_at(&found.material, found.variant.vertex, &stages[0]);
    matgen_module_at(&found.material, found.variant.fragment, &stages[1]);
    SDL_GPUGraphicsPipeline *pipeline = create_pipeline(engine, &found, stages);
    SDL_BindGPUGraphicsPipeline(target, pipeline);
    bind(engine, target, call, &stages[0]);
    bind(engine, target, call, &stages[1]);
    SDL_BindGPUVertexBuffers(target, 0, &(SDL_GPUBufferBinding){mesh.vertices, 0}, 1);
    SDL_DrawGPUPrimitives(target, mesh.count, instances, 0, 0);
    SDL_ReleaseGPUGraphicsPipeline(engine->device, pipeline);
}

static SDL_GPUComputePipeline *create_kernel(const Engine *engine, const matgen_module *shader)
{
    Uint8 *code = decode(engine, shader);
    SDL_GPUComputePipelineCreateInfo info = {
        .code = code,
        .code_size = shader->size,
        .entrypoint = engine->pack.entry_point,
        .format = SDL_GPU_SHADERFORMAT_SPIRV,
        .num_samplers = matgen_binding_count(shader, MATGEN_KIND_TEXTURE),
        .num_readonly_storage_textures = matgen_binding_count(shader, MATGEN_KIND_IMAGE),
        .num_readonly_storage_buffers = matgen_binding_count(shader, MATGEN_KIND_BUFFER),
        .num_readwrite_storage_textures = matgen_binding_count(shader, MATGEN_KIND_WRITABLE_IMAGE),
        .num_readwrite_storage_buffers = matgen_binding_count(shader, MATGEN_KIND_WRITABLE_BUFFER),
        .num_uniform_buffers = matgen_binding_count(shader, MATGEN_KIND_BLOCK),
        .threadcount_x = shader->group_size[0],
        .threadcount_y = shader->group_size[1],
        .threadcount_z = shader->group_size[2]};
    SDL_GPUComputePipeline *pipeline = SDL_CreateGPUComputePipeline(engine->device, &info);
    require(pipeline, "SDL_CreateGPUComputePipeline", NULL);
    SDL_free(code);
    return pipeline;
}

void dispatch(Engine *engine, Call call, Uint32 width, Uint32 height)
{
    Found found = find_variant(engine, call);
    matgen_module shader;
    matgen_module_at(&found.material, found.variant.compute, &shader);
    SDL_GPUStorageTextureReadWriteBinding images[8] = {0};
    SDL_GPUStorageBufferReadWriteBinding buffers[8] = {0};
    matgen_binding b;
    for (Uint32 i = 0; matgen_binding_at(&shader, i, &b); i++) {
        const Resource *resource = find_resource(call, b.name);
        if (b.kind == MATGEN_KIND_BLOCK)
            SDL_PushGPUComputeUniformData(engine->commands, b.slot, resource->block, b.size);
        else if (b.kind == MATGEN_KIND_WRITABLE_IMAGE)
            images[b.slot].texture = resource->texture.texture;
        else if (b.kind == MATGEN_KIND_WRITABLE_BUFFER)
            buffers[b.slot].buffer = resource->buffer;
    }
    SDL_GPUComputePipeline *pipeline = create_kernel(engine, &shader);
    SDL_GPUComputePass *pass = SDL_BeginGPUComputePass(
        engine->commands, images, matgen_binding_count(&shader, MATGEN_KIND_WRITABLE_IMAGE),
        buffers, matgen_binding_count(&shader, MATGEN_KIND_WRITABLE_BUFFER));
    SDL_BindGPUComputePipeline(pass, pipeline);
    SDL_DispatchGPUCompute(pass, (width - 1) / shader.group_size[0] + 1,
                           (height - 1) / shader.group_size[1] + 1, 1);
    SDL_EndGPUComputePass(pass);
    SDL_ReleaseGPUComputePipeline(engine->device, pipeline);
}
