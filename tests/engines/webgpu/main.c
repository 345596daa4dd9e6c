#include "tests/engines/webgpu/player.h"

enum { MAX_RESOURCES = 4096 };

typedef struct {
    const char *name;
    const json_t *spec;
    WGPUBuffer buffer;
    WGPUTexture texture;
    WGPUTextureView view;
} Resource;

typedef struct {
    Player player;
    WGPUQueue queue;
    WGPUCommandEncoder commands;
    Resource resources[MAX_RESOURCES];
    size_t resource_count;
    Pipeline pipeline;
} Job;

static const char *text_at(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

static uint32_t count_at(const json_t *object, const char *key)
{
    return (uint32_t)json_integer_value(json_object_get(object, key));
}

static double item_at(const json_t *object, const char *key, size_t index)
{
    return json_number_value(json_array_get(json_object_get(object, key), index));
}

static void *read_file(const char *path, size_t *size)
{
    FILE *file = fopen(path, "rb");
    require(file && fseek(file, 0, SEEK_END) == 0, path, "cannot open it");
    void *bytes = malloc(*size = (size_t)ftell(file));
    rewind(file);
    require(bytes && fread(bytes, *size, 1, file) == 1, path, "cannot read it");
    fclose(file);
    return bytes;
}

/* ---- The device. Callbacks run before their calls return, or in wgpuDevicePoll. ---- */

static void on_adapter(WGPURequestAdapterStatus status, WGPUAdapter adapter, WGPUStringView message,
                       void *result, void *unused)
{
    (void)message, (void)unused;
    require(status == WGPURequestAdapterStatus_Success, "WebGPU", "no adapter");
    *(WGPUAdapter *)result = adapter;
}

static void on_device(WGPURequestDeviceStatus status, WGPUDevice device, WGPUStringView message,
                      void *result, void *unused)
{
    (void)message, (void)unused;
    require(status == WGPURequestDeviceStatus_Success, "WebGPU", "no device");
    *(WGPUDevice *)result = device;
}

static void on_mapped(WGPUMapAsyncStatus status, WGPUStringView message, void *first, void *second)
{
    (void)message, (void)first, (void)second;
    require(status == WGPUMapAsyncStatus_Success, "WebGPU", "a buffer does not map");
}

static void on_error(const WGPUDevice *device, WGPUErrorType type, WGPUStringView message,
                     void *first, void *second)
{
    (void)device, (void)type, (void)first, (void)second;
    fprintf(stderr, "%.*s\n", (int)message.length, message.data);
    _Exit(1);
}

static void on_log(WGPULogLevel level, WGPUStringView message, void *unused)
{
    (void)level, (void)unused;
    printf("%.*s\n", (int)message.length, message.data);
}

/* It has WebGPU's default limits and no optional feature. */
static WGPUDevice open_device(void)
{
    WGPUInstanceExtras extras = {{.sType = (WGPUSType)WGPUSType_InstanceExtras},
                                 .backends = WGPUInstanceBackend_Vulkan,
                                 .flags = WGPUInstanceFlag_Validation};
    WGPUAdapter adapter = NULL;
    WGPUDevice device = NULL;
    wgpuSetLogCallback(on_log, NULL);
    wgpuSetLogLevel(WGPULogLevel_Error);
    wgpuInstanceRequestAdapter(
        wgpuCreateInstance(&(WGPUInstanceDescriptor){.nextInChain = &extras.chain}), NULL,
        (WGPURequestAdapterCallbackInfo){.callback = on_adapter, .userdata1 = &adapter});
    wgpuAdapterRequestDevice(
        adapter, &(WGPUDeviceDescriptor){.uncapturedErrorCallbackInfo = {.callback = on_error}},
        (WGPURequestDeviceCallbackInfo){.callback = on_device, .userdata1 = &device});
    return device;
}

/* ---- Resources ---- */

static WGPUExtent3D extent_of(const json_t *spec)
{
    return (WGPUExtent3D){(uint32_t)item_at(spec, "size", 0), (uint32_t)item_at(spec, "size", 1),
                          json_is_true(json_object_get(spec, "cube")) ? 6 : 1};
}

static WGPUTexelCopyBufferLayout rows_of(const json_t *spec)
{
    WGPUExtent3D extent = extent_of(spec);
    uint32_t texel = strcmp(text_at(spec, "format"), "rgba16f") ? 4 : 8;
    return (WGPUTexelCopyBufferLayout){0, texel * extent.width, extent.height};
}

static void create_texture(Job *job, Resource *resource, const void *bytes, size_t size)
{
    WGPUTextureDescriptor info = {.usage = WGPUTextureUsage_TextureBinding |
                                           WGPUTextureUsage_RenderAttachment,
                                  .dimension = WGPUTextureDimension_2D,
                                  .size = extent_of(resource->spec),
                                  .format = format_named(text_at(resource->spec, "format")),
                                  .mipLevelCount = 1,
                                  .sampleCount = 1};
    if (info.format != WGPUTextureFormat_Depth32Float)
        info.usage |=
            WGPUTextureUsage_CopySrc | WGPUTextureUsage_CopyDst | WGPUTextureUsage_StorageBinding;
    resource->texture = wgpuDeviceCreateTexture(job->player.device, &info);
    resource->view = wgpuTextureCreateView(
        resource->texture,
        &(WGPUTextureViewDescriptor){.dimension = info.size.depthOrArrayLayers == 6
                                                      ? WGPUTextureViewDimension_Cube
                                                      : WGPUTextureViewDimension_2D,
                                     .mipLevelCount = 1,
                                     .arrayLayerCount = info.size.depthOrArrayLayers});
    WGPUTexelCopyBufferLayout rows = rows_of(resource->spec);
    if (bytes)
        wgpuQueueWriteTexture(job->queue, &(WGPUTexelCopyTextureInfo){.texture = resource->texture},
                              bytes, size, &rows, &info.size);
}

static void add_resource(Job *job, const char *name, const json_t *spec)
{
    require(job->resource_count < MAX_RESOURCES, name, "one resource too many");
    Resource *resource = &job->resources[job->resource_count++];
    *resource = (Resource){.name = name, .spec = spec};
    size_t size = 0;
    void *bytes = text_at(spec, "file") ? read_file(text_at(spec, "file"), &size) : NULL;
    if (text_at(spec, "format")) {
        create_texture(job, resource, bytes, size);
    } else {
        WGPUBufferDescriptor info = {.usage = WGPUBufferUsage_Uniform | WGPUBufferUsage_Storage |
                                              WGPUBufferUsage_Vertex | WGPUBufferUsage_CopySrc |
                                              WGPUBufferUsage_CopyDst,
                                     .size = count_at(spec, "bytes")};
        resource->buffer = wgpuDeviceCreateBuffer(job->player.device, &info);
        if (bytes)
            wgpuQueueWriteBuffer(job->queue, resource->buffer, 0, bytes, size);
    }
    free(bytes);
}

static const Resource *resource_at(const Job *job, const json_t *object, const char *key)
{
    const char *name = text_at(object, key);
    size_t i = 0;
    while (name && i < job->resource_count && strcmp(job->resources[i].name, name) != 0)
        i++;
    require(name && i < job->resource_count, key, "the job has no such resource");
    return &job->resources[i];
}

static void submit(Job *job)
{
    WGPUCommandBuffer recorded = wgpuCommandEncoderFinish(job->commands, NULL);
    wgpuQueueSubmit(job->queue, 1, &recorded);
    job->commands = wgpuDeviceCreateCommandEncoder(job->player.device, NULL);
}

static void save(Job *job, const Resource *resource, const char *path)
{
    WGPUTexelCopyBufferLayout rows = {0, count_at(resource->spec, "bytes"), 1};
    rows = resource->texture ? rows_of(resource->spec) : rows;
    size_t size = (size_t)rows.bytesPerRow * rows.rowsPerImage;
    WGPUBuffer copy = wgpuDeviceCreateBuffer(
        job->player.device,
        &(WGPUBufferDescriptor){.usage = WGPUBufferUsage_MapRead | WGPUBufferUsage_CopyDst,
                                .size = size});
    WGPUExtent3D extent = extent_of(resource->spec);
    if (resource->texture)
        wgpuCommandEncoderCopyTextureToBuffer(
            job->commands, &(WGPUTexelCopyTextureInfo){.texture = resource->texture},
            &(WGPUTexelCopyBufferInfo){rows, copy}, &extent);
    else
        wgpuCommandEncoderCopyBufferToBuffer(job->commands, resource->buffer, 0, copy, 0, size);
    submit(job);
    wgpuBufferMapAsync(copy, WGPUMapMode_Read, 0, size,
                       (WGPUBufferMapCallbackInfo){.callback = on_mapped});
    wgpuDevicePoll(job->player.device, true, NULL);
    FILE *file = fopen(path, "wb");
    require(file && fwrite(wgpuBufferGetConstMappedRange(copy, 0, size), size, 1, file) == 1, path,
            "cannot write it");
    fclose(file);
}

/* ---- Calls ---- */

/* A sampler that may have any state is linear and repeats. */
static WGPUSampler create_sampler(const Job *job, const char *state)
{
    WGPUAddressMode wrap =
        strstr(state, "clamp") ? WGPUAddressMode_ClampToEdge : WGPUAddressMode_Repeat;
    WGPUFilterMode filter =
        strstr(state, "nearest") ? WGPUFilterMode_Nearest : WGPUFilterMode_Linear;
    return wgpuDeviceCreateSampler(
        job->player.device, &(WGPUSamplerDescriptor){.addressModeU = wrap,
                                                     .addressModeV = wrap,
                                                     .addressModeW = wrap,
                                                     .magFilter = filter,
                                                     .minFilter = filter,
                                                     .compare = strstr(state, "compare")
                                                                    ? WGPUCompareFunction_LessEqual
                                                                    : WGPUCompareFunction_Undefined,
                                                     .maxAnisotropy = 1});
}

static WGPUBindGroup create_group(const Job *job, const json_t *call, const Group *group)
{
    WGPUBindGroupEntry entries[GROUP_ENTRIES];
    for (size_t i = 0; i < group->count; i++) {
        const matgen_binding *b = &group->bindings[i];
        entries[i] = (WGPUBindGroupEntry){.binding = b->binding, .size = WGPU_WHOLE_SIZE};
        if (b->kind == MATGEN_KIND_SAMPLER) {
            entries[i].sampler = create_sampler(job, b->sampler);
            continue;
        }
        const Resource *resource = resource_at(job, json_object_get(call, "bind"), b->name);
        entries[i].buffer = resource->buffer;
        entries[i].textureView = resource->view;
        entries[i].size = b->kind == MATGEN_KIND_BLOCK ? b->size : WGPU_WHOLE_SIZE;
    }
    return wgpuDeviceCreateBindGroup(job->player.device,
                                     &(WGPUBindGroupDescriptor){.layout = group->layout,
                                                                .entryCount = group->count,
                                                                .entries = entries});
}

static void prepare(Job *job, const json_t *call)
{
    const matgen_pack *pack = &job->player.pack;
    matgen_material material;
    matgen_pass pass;
    matgen_mask mask = {{0}};
    matgen_variant variant;
    const char *keywords = text_at(call, "keywords");
    require(!matgen_find_material(pack, text_at(call, "material"), &material) &&
                !matgen_find_pass(&material, text_at(call, "pass"), &pass) &&
                !matgen_keywords(pack, &material, keywords, &mask) &&
                !matgen_lookup(&pass, &mask, &variant),
            keywords, "no such variant");
    create_pipeline(&job->player, &material, &pass, &variant, &job->pipeline);
}

static void render(Job *job, const json_t *step)
{
    bool colored = text_at(step, "color");
    WGPURenderPassColorAttachment color = {
        .view = colored ? resource_at(job, step, "color")->view : NULL,
        .depthSlice = WGPU_DEPTH_SLICE_UNDEFINED,
        .loadOp = WGPULoadOp_Clear,
        .storeOp = WGPUStoreOp_Store,
        .clearValue = {item_at(step, "clear", 0), item_at(step, "clear", 1),
                       item_at(step, "clear", 2), item_at(step, "clear", 3)}};
    WGPURenderPassDepthStencilAttachment depth = {resource_at(job, step, "depth")->view,
                                                  WGPULoadOp_Clear, WGPUStoreOp_Store,
                                                  .depthClearValue = 1};
    WGPURenderPassEncoder target = wgpuCommandEncoderBeginRenderPass(
        job->commands, &(WGPURenderPassDescriptor){.colorAttachmentCount = colored,
                                                   .colorAttachments = &color,
                                                   .depthStencilAttachment = &depth});
    size_t index;
    const json_t *call;
    json_array_foreach (json_object_get(step, "draws"), index, call) {
        prepare(job, call);
        wgpuRenderPassEncoderSetPipeline(target, job->pipeline.render);
        for (uint32_t i = 0; i < GROUP_COUNT; i++)
            wgpuRenderPassEncoderSetBindGroup(
                target, i, create_group(job, call, &job->pipeline.groups[i]), 0, NULL);
        wgpuRenderPassEncoderSetVertexBuffer(target, 0, resource_at(job, call, "vertices")->buffer,
                                             0, WGPU_WHOLE_SIZE);
        wgpuRenderPassEncoderDraw(target, count_at(call, "count"), count_at(call, "instances"), 0,
                                  0);
    }
    wgpuRenderPassEncoderEnd(target);
    wgpuRenderPassEncoderRelease(target);
}

static void dispatch(Job *job, const json_t *call)
{
    prepare(job, call);
    WGPUComputePassEncoder pass = wgpuCommandEncoderBeginComputePass(job->commands, NULL);
    wgpuComputePassEncoderSetPipeline(pass, job->pipeline.compute);
    for (uint32_t i = 0; i < GROUP_COUNT; i++)
        wgpuComputePassEncoderSetBindGroup(
            pass, i, create_group(job, call, &job->pipeline.groups[i]), 0, NULL);
    wgpuComputePassEncoderDispatchWorkgroups(pass, (uint32_t)item_at(call, "groups", 0),
                                             (uint32_t)item_at(call, "groups", 1), 1);
    wgpuComputePassEncoderEnd(pass);
    wgpuComputePassEncoderRelease(pass);
}

static void survey(Job *job, uint32_t step)
{
    uint32_t modules = 0, variants = 0;
    matgen_material material;
    matgen_module shader;
    matgen_pass pass;
    matgen_mask mask;
    matgen_variant variant;
    for (uint32_t m = 0; matgen_material_at(&job->player.pack, m, &material); m++) {
        for (uint32_t i = 0; matgen_module_at(&material, i, &shader); i++, modules++)
            wgpuShaderModuleRelease(create_module(&job->player, &material, i));
        for (uint32_t p = 0; matgen_pass_at(&material, p, &pass); p++)
            for (uint32_t i = 0; matgen_variant_at(&pass, i, &mask, &variant); i++)
                if (variants++ % step == 0)
                    create_pipeline(&job->player, &material, &pass, &variant, &job->pipeline);
    }
    printf("%u modules, %u variants\n", modules, variants);
}

int main(int argc, char **argv)
{
    require(argc == 2, "usage", "webgpu-player PACK <JOB.json");
    size_t size, index;
    void *bytes = read_file(argv[1], &size);
    json_t *document = json_loadf(stdin, 0, NULL), *item;
    Job *job = calloc(1, sizeof *job);
    require(job && document, "the job", "it is not JSON");
    require(!matgen_pack_open(&job->player.pack, bytes, size), argv[1], "it is not a pack");
    job->player.zstd = ZSTD_createDCtx();
    job->player.device = open_device();
    job->queue = wgpuDeviceGetQueue(job->player.device);
    job->commands = wgpuDeviceCreateCommandEncoder(job->player.device, NULL);

    const char *name;
    json_object_foreach (json_object_get(document, "resources"), name, item)
        add_resource(job, name, item);
    json_array_foreach (json_object_get(document, "steps"), index, item) {
        (json_object_get(item, "draws") ? render : dispatch)(job, item);
        submit(job);
    }
    for (size_t i = 0; i < job->resource_count; i++)
        if (text_at(job->resources[i].spec, "save"))
            save(job, &job->resources[i], text_at(job->resources[i].spec, "save"));
    if (count_at(document, "survey"))
        survey(job, count_at(document, "survey"));
    free(job);
    free(bytes);
    return 0;
}
