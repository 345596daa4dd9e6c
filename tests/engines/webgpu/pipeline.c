#include "tests/engines/webgpu/player.h"

WGPUTextureFormat format_named(const char *name)
{
    static const struct {
        const char *name;
        WGPUTextureFormat format;
    } FORMATS[] = {{"rgba8", WGPUTextureFormat_RGBA8Unorm},
                   {"rgba16f", WGPUTextureFormat_RGBA16Float},
                   {"rgba32f", WGPUTextureFormat_RGBA32Float},
                   {"r32f", WGPUTextureFormat_R32Float},
                   {"depth", WGPUTextureFormat_Depth32Float}};
    for (size_t i = 0; i < sizeof FORMATS / sizeof *FORMATS; i++)
        if (!strcmp(name, FORMATS[i].name))
            return FORMATS[i].format;
    require(false, name, "no such format");
    return WGPUTextureFormat_Undefined;
}

static WGPUStringView view_of(const char *text)
{
    return (WGPUStringView){text, WGPU_STRLEN};
}

WGPUShaderModule create_module(const Player *player, const matgen_material *material,
                               uint32_t index)
{
    matgen_module shader;
    require(matgen_module_at(material, index, &shader), material->name, "no such module");
    uint32_t *code = malloc(shader.size);
    require(code && !matgen_decode(&shader, player->zstd, code, shader.size), material->name,
            "a module does not decode");
    WGPUShaderSourceSPIRV source = {{.sType = WGPUSType_ShaderSourceSPIRV}, shader.size / 4, code};
    WGPUShaderModule made = wgpuDeviceCreateShaderModule(
        player->device, &(WGPUShaderModuleDescriptor){&source.chain, view_of(material->name)});
    free(code);
    return made;
}

static WGPUTextureViewDimension dimension_of(const char *type)
{
    bool array = strstr(type, "array");
    if (strstr(type, "cube"))
        return array ? WGPUTextureViewDimension_CubeArray : WGPUTextureViewDimension_Cube;
    if (strstr(type, "3d"))
        return WGPUTextureViewDimension_3D;
    return array ? WGPUTextureViewDimension_2DArray : WGPUTextureViewDimension_2D;
}

static WGPUTextureSampleType sample_type_of(const char *type)
{
    return strstr(type, "shadow") ? WGPUTextureSampleType_Depth
           : *type == 'i'         ? WGPUTextureSampleType_Sint
           : *type == 'u'         ? WGPUTextureSampleType_Uint
           : strstr(type, "_ms")  ? WGPUTextureSampleType_UnfilterableFloat
                                  : WGPUTextureSampleType_Float;
}

static WGPUBindGroupLayoutEntry describe(const matgen_material *material, const matgen_binding *b)
{
    WGPUBindGroupLayoutEntry entry = {.binding = b->binding};
    bool compares = strstr(b->sampler, "compare");
    if (b->kind == MATGEN_KIND_BLOCK) {
        entry.buffer.type = WGPUBufferBindingType_Uniform;
        entry.buffer.minBindingSize = b->size;
    } else if (b->kind == MATGEN_KIND_SAMPLER) {
        entry.sampler.type =
            compares ? WGPUSamplerBindingType_Comparison : WGPUSamplerBindingType_Filtering;
    } else if (b->kind == MATGEN_KIND_TEXTURE) {
        entry.texture.sampleType = sample_type_of(b->type);
        entry.texture.multisampled = strstr(b->type, "_ms") != NULL;
        entry.texture.viewDimension = dimension_of(b->type);
    } else if (b->kind == MATGEN_KIND_BUFFER || b->kind == MATGEN_KIND_WRITABLE_BUFFER) {
        entry.buffer.type = b->kind == MATGEN_KIND_BUFFER ? WGPUBufferBindingType_ReadOnlyStorage
                                                          : WGPUBufferBindingType_Storage;
    } else {
        matgen_material owner = *material;
        matgen_storage image;
        if (!b->in_material)
            matgen_interface(material->pack, &owner);
        matgen_storage_at(&owner, b->index, &image);
        entry.storageTexture = (WGPUStorageTextureBindingLayout){
            .access = b->kind == MATGEN_KIND_IMAGE ? WGPUStorageTextureAccess_ReadOnly
                      : b->write_only              ? WGPUStorageTextureAccess_WriteOnly
                                                   : WGPUStorageTextureAccess_ReadWrite,
            .format = format_named(image.format),
            .viewDimension = dimension_of(b->type)};
    }
    return entry;
}

/* What both stages use is one entry, and a block is as long as either needs. */
static void add_bindings(const matgen_material *material, uint32_t index, Group *groups)
{
    static const WGPUShaderStage STAGES[] = {1, 2, 4};
    matgen_module shader;
    matgen_binding b;
    matgen_module_at(material, index, &shader);
    for (uint32_t i = 0; matgen_binding_at(&shader, i, &b); i++) {
        if (b.kind == MATGEN_KIND_ATTRIBUTE || b.kind == MATGEN_KIND_PAIR)
            continue;
        require(b.set < GROUP_COUNT && groups[b.set].count < GROUP_ENTRIES, b.name, "no room");
        Group *group = &groups[b.set];
        size_t at = 0;
        while (at < group->count && group->entries[at].binding != b.binding)
            at++;
        WGPUShaderStage seen_by = group->entries[at].visibility;
        if (at == group->count || b.size > group->bindings[at].size) {
            group->bindings[at] = b;
            group->entries[at] = describe(material, &b);
        }
        group->entries[at].visibility = seen_by | STAGES[shader.stage];
        group->count += at == group->count;
    }
}

static WGPUPipelineLayout create_layout(const Player *player, const matgen_material *material,
                                        const matgen_variant *variant, Group *groups)
{
    WGPUBindGroupLayout layouts[GROUP_COUNT];
    add_bindings(material, variant->vertex, groups);
    add_bindings(material, variant->fragment, groups);
    add_bindings(material, variant->compute, groups);
    for (int i = 0; i < GROUP_COUNT; i++)
        layouts[i] = groups[i].layout = wgpuDeviceCreateBindGroupLayout(
            player->device, &(WGPUBindGroupLayoutDescriptor){.entryCount = groups[i].count,
                                                             .entries = groups[i].entries});
    return wgpuDeviceCreatePipelineLayout(
        player->device, &(WGPUPipelineLayoutDescriptor){.bindGroupLayoutCount = GROUP_COUNT,
                                                        .bindGroupLayouts = layouts});
}

static WGPUVertexBufferLayout describe_vertices(const matgen_material *material, uint32_t index,
                                                WGPUVertexAttribute *attributes)
{
    WGPUVertexBufferLayout layout = {WGPUVertexStepMode_Vertex, 16 * LOCATION_COUNT, 0, attributes};
    matgen_module shader;
    matgen_binding b;
    matgen_module_at(material, index, &shader);
    for (uint32_t i = 0; matgen_binding_at(&shader, i, &b); i++)
        if (b.kind == MATGEN_KIND_ATTRIBUTE)
            attributes[layout.attributeCount++] = (WGPUVertexAttribute){
                *b.type == 'u' ? WGPUVertexFormat_Uint32x4 : WGPUVertexFormat_Float32x4,
                16 * b.slot, b.slot};
    return layout;
}

static WGPUBlendComponent blend_of(uint32_t op, uint32_t source, uint32_t destination)
{
    static const WGPUBlendFactor FACTORS[] = {
        [MATGEN_BLEND_ZERO] = WGPUBlendFactor_Zero,
        [MATGEN_BLEND_ONE] = WGPUBlendFactor_One,
        [MATGEN_BLEND_DST_COLOR] = WGPUBlendFactor_Dst,
        [MATGEN_BLEND_SRC_COLOR] = WGPUBlendFactor_Src,
        [MATGEN_BLEND_ONE_MINUS_DST_COLOR] = WGPUBlendFactor_OneMinusDst,
        [MATGEN_BLEND_SRC_ALPHA] = WGPUBlendFactor_SrcAlpha,
        [MATGEN_BLEND_ONE_MINUS_SRC_COLOR] = WGPUBlendFactor_OneMinusSrc,
        [MATGEN_BLEND_DST_ALPHA] = WGPUBlendFactor_DstAlpha,
        [MATGEN_BLEND_ONE_MINUS_DST_ALPHA] = WGPUBlendFactor_OneMinusDstAlpha,
        [MATGEN_BLEND_SRC_ALPHA_SATURATE] = WGPUBlendFactor_SrcAlphaSaturated,
        [MATGEN_BLEND_ONE_MINUS_SRC_ALPHA] = WGPUBlendFactor_OneMinusSrcAlpha};
    return (WGPUBlendComponent){WGPUBlendOperation_Add + op, FACTORS[source], FACTORS[destination]};
}

/* The first colour target is rgba16f, and there is a depth target without stencil. */
static WGPURenderPipeline create_render(const Player *player, const matgen_material *material,
                                        const matgen_pass *pass, const matgen_variant *variant,
                                        WGPUPipelineLayout layout)
{
    matgen_instance defaults;
    matgen_module fragment;
    matgen_instance_at(material, 0, &defaults);
    matgen_module_at(material, variant->fragment, &fragment);
    matgen_state state = matgen_instance_state(&defaults, pass);
    WGPUBlendState blend = {
        blend_of(state.blend_op, state.blend_src, state.blend_dst),
        blend_of(state.blend_op_alpha, state.blend_src_alpha, state.blend_dst_alpha)};
    WGPUColorTargetState targets[8];
    size_t count = 0;
    for (; fragment.render_targets >> count; count++)
        targets[count] = (WGPUColorTargetState){.format = count ? WGPUTextureFormat_R8Unorm
                                                                : WGPUTextureFormat_RGBA16Float,
                                                .blend = &blend,
                                                .writeMask = WGPUColorWriteMask_All};
    WGPUVertexAttribute attributes[LOCATION_COUNT];
    WGPUVertexBufferLayout vertices = describe_vertices(material, variant->vertex, attributes);
    WGPUStringView entry = view_of(player->pack.entry_point);
    return wgpuDeviceCreateRenderPipeline(
        player->device,
        &(WGPURenderPipelineDescriptor){
            .label = view_of(pass->name),
            .layout = layout,
            .vertex = {.module = create_module(player, material, variant->vertex),
                       .entryPoint = entry,
                       .bufferCount = 1,
                       .buffers = &vertices},
            .primitive = {.topology = WGPUPrimitiveTopology_TriangleList,
                          .cullMode = WGPUCullMode_None + state.cull},
            .depthStencil =
                &(WGPUDepthStencilState){.format = WGPUTextureFormat_Depth32Float,
                                         .depthWriteEnabled = state.depth_write,
                                         .depthCompare = state.depth_test
                                                             ? state.depth_test
                                                             : WGPUCompareFunction_Always,
                                         .depthBias = (int32_t)state.offset_units,
                                         .depthBiasSlopeScale = state.offset_factor},
            .multisample = {.count = 1, .mask = ~0U},
            .fragment =
                &(WGPUFragmentState){.module = create_module(player, material, variant->fragment),
                                     .entryPoint = entry,
                                     .targetCount = count,
                                     .targets = targets}});
}

void create_pipeline(const Player *player, const matgen_material *material, const matgen_pass *pass,
                     const matgen_variant *variant, Pipeline *pipeline)
{
    memset(pipeline, 0, sizeof *pipeline);
    WGPUPipelineLayout layout = create_layout(player, material, variant, pipeline->groups);
    if (variant->compute == UINT32_MAX)
        pipeline->render = create_render(player, material, pass, variant, layout);
    else
        pipeline->compute = wgpuDeviceCreateComputePipeline(
            player->device,
            &(WGPUComputePipelineDescriptor){
                .layout = layout,
                .compute = {.module = create_module(player, material, variant->compute),
                            .entryPoint = view_of(player->pack.entry_point)}});
}
