#include "material.h"

#include "mesh.h"

#include <matgen.h>
#include <stdlib.h>

enum { MAX_BINDINGS = 64, MAX_CONSTANTS = 64 };
#define BIT(binding) ((uint64_t)1 << (binding))

void require(matgen_result result, const char *what)
{
    if (result != MATGEN_OK)
        fail(what, matgen_result_text(result));
}

/* Notes the set of each of the owner's blocks and textures that is among `read`. */
static void sort_into_sets(Material *material, const matgen_material *owner, uint64_t read)
{
    matgen_block block;
    matgen_texture texture;
    for (uint32_t i = 0; matgen_block_at(owner, i, &block); i++)
        material->blocks[block.set] |= read & BIT(block.slot);
    for (uint32_t i = 0; matgen_texture_at(owner, i, &texture); i++)
        material->textures[texture.set] |= read & BIT(texture.binding);
}

static VkDescriptorSetLayout create_set_layout(Gpu *gpu, uint64_t blocks, uint64_t textures)
{
    VkDescriptorSetLayoutBinding bindings[MAX_BINDINGS];
    VkDescriptorSetLayoutCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, .pBindings = bindings};
    for (uint32_t i = 0; i < MAX_BINDINGS; i++)
        if ((blocks | textures) & BIT(i))
            bindings[info.bindingCount++] = (VkDescriptorSetLayoutBinding){
                i,
                blocks & BIT(i) ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER
                                : VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
                1, VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT, NULL};
    VkDescriptorSetLayout layout;
    CHECK(vkCreateDescriptorSetLayout(gpu->device, &info, NULL, &layout));
    gpu_own(gpu, VK_OBJECT_TYPE_DESCRIPTOR_SET_LAYOUT, layout);
    return layout;
}

Material material_load(Gpu *gpu, const matgen_pack *pack, const char *name)
{
    Material material = {0};
    require(matgen_find_material(pack, name, &material.packed), name);
    uint64_t read = 0;
    matgen_module module;
    for (uint32_t i = 0; matgen_module_at(&material.packed, i, &module); i++)
        read |= module.blocks | module.textures;
    matgen_material builtins;
    matgen_interface(pack, &builtins);
    sort_into_sets(&material, &builtins, read);
    sort_into_sets(&material, &material.packed, read);

    for (uint32_t set = 0; set < SET_COUNT; set++)
        material.sets[set] = create_set_layout(gpu, material.blocks[set], material.textures[set]);
    VkPipelineLayoutCreateInfo info = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                       .setLayoutCount = SET_COUNT,
                                       .pSetLayouts = material.sets};
    CHECK(vkCreatePipelineLayout(gpu->device, &info, NULL, &material.layout));
    gpu_own(gpu, VK_OBJECT_TYPE_PIPELINE_LAYOUT, material.layout);
    return material;
}

void material_bind_set(Gpu *gpu, const Material *material, uint32_t set, const Resource *resources,
                       size_t count)
{
    VkDescriptorSetAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                        .descriptorPool = gpu->descriptors,
                                        .descriptorSetCount = 1,
                                        .pSetLayouts = &material->sets[set]};
    VkDescriptorSet handle;
    CHECK(vkAllocateDescriptorSets(gpu->device, &info, &handle));
    uint64_t wanted = material->blocks[set] | material->textures[set];
    for (size_t i = 0; i < count; i++) {
        const Resource *resource = &resources[i];
        if (!(wanted & BIT(resource->binding)))
            continue;
        wanted &= ~BIT(resource->binding);
        VkDescriptorBufferInfo buffer = {.range = VK_WHOLE_SIZE};
        if (resource->block)
            buffer.buffer = gpu_buffer(gpu, resource->block, resource->size).buffer;
        VkWriteDescriptorSet write = {
            .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
            .dstSet = handle,
            .dstBinding = resource->binding,
            .descriptorCount = 1,
            .descriptorType = resource->block ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER
                                              : VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
            .pImageInfo = &resource->texture,
            .pBufferInfo = &buffer};
        vkUpdateDescriptorSets(gpu->device, 1, &write, 0, NULL);
    }
    if (wanted)
        fail(material->packed.name, "it reads a block or texture that this engine lacks");
    vkCmdBindDescriptorSets(gpu->commands, VK_PIPELINE_BIND_POINT_GRAPHICS, material->layout, set,
                            1, &handle, 0, NULL);
}

/* The values of a module's late keywords. */
typedef struct {
    VkSpecializationInfo info;
    VkSpecializationMapEntry entries[MAX_CONSTANTS];
    VkBool32 values[MAX_CONSTANTS];
} Constants;

static const VkSpecializationInfo *set_constants(const matgen_module *module, Constants *constants)
{
    uint32_t count = module->constant_count;
    for (uint32_t id = 0; id < count; id++) {
        constants->entries[id] =
            (VkSpecializationMapEntry){id, id * sizeof(VkBool32), sizeof(VkBool32)};
        constants->values[id] = module->constants >> id & 1;
    }
    constants->info = (VkSpecializationInfo){count, constants->entries, count * sizeof(VkBool32),
                                             constants->values};
    return &constants->info;
}

/* `constants` must last until the pipeline is made. */
static VkPipelineShaderStageCreateInfo create_stage(Gpu *gpu, const matgen_module *module,
                                                    Constants *constants)
{
    uint32_t *code = malloc(module->size);
    ZSTD_DCtx *context = ZSTD_createDCtx();
    if (!code || !context)
        fail("shader", "out of memory");
    require(matgen_decode(module, context, code, module->size), "shader");
    VkShaderModuleCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                     .codeSize = module->size,
                                     .pCode = code};
    VkPipelineShaderStageCreateInfo stage = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
        .stage = module->stage == MATGEN_STAGE_VERTEX ? VK_SHADER_STAGE_VERTEX_BIT
                                                      : VK_SHADER_STAGE_FRAGMENT_BIT,
        .pName = "main",
        .pSpecializationInfo = set_constants(module, constants)};
    CHECK(vkCreateShaderModule(gpu->device, &info, NULL, &stage.module));
    gpu_own(gpu, VK_OBJECT_TYPE_SHADER_MODULE, stage.module);
    ZSTD_freeDCtx(context);
    free(code);
    return stage;
}

/* Fills `used` with the attributes that the module reads, and gives their number. */
static uint32_t list_attributes(const matgen_module *module,
                                VkVertexInputAttributeDescription *used)
{
    static const VkVertexInputAttributeDescription OFFERED[] = {
        {MATGEN_LOCATION_position, 0, VK_FORMAT_R32G32B32_SFLOAT, offsetof(Vertex, position)},
        {MATGEN_LOCATION_normal, 0, VK_FORMAT_R32G32B32_SFLOAT, offsetof(Vertex, normal)},
        {MATGEN_LOCATION_tangent, 0, VK_FORMAT_R32G32B32A32_SFLOAT, offsetof(Vertex, tangent)},
        {MATGEN_LOCATION_color, 0, VK_FORMAT_R32G32B32A32_SFLOAT, offsetof(Vertex, color)},
        {MATGEN_LOCATION_texcoord0, 0, VK_FORMAT_R32G32_SFLOAT, offsetof(Vertex, uv)},
    };
    uint32_t count = 0, missing = module->attributes;
    for (size_t i = 0; i < COUNT_OF(OFFERED); i++) {
        if (missing >> OFFERED[i].location & 1)
            used[count++] = OFFERED[i];
        missing &= ~(1U << OFFERED[i].location);
    }
    if (missing)
        fail("shader", "it reads an attribute that the meshes lack");
    return count;
}

static VkPipelineColorBlendAttachmentState blend_state(const matgen_state *state)
{
    static const VkBlendFactor FACTORS[] = {
        [MATGEN_BLEND_ZERO] = VK_BLEND_FACTOR_ZERO,
        [MATGEN_BLEND_ONE] = VK_BLEND_FACTOR_ONE,
        [MATGEN_BLEND_DST_COLOR] = VK_BLEND_FACTOR_DST_COLOR,
        [MATGEN_BLEND_SRC_COLOR] = VK_BLEND_FACTOR_SRC_COLOR,
        [MATGEN_BLEND_ONE_MINUS_DST_COLOR] = VK_BLEND_FACTOR_ONE_MINUS_DST_COLOR,
        [MATGEN_BLEND_SRC_ALPHA] = VK_BLEND_FACTOR_SRC_ALPHA,
        [MATGEN_BLEND_ONE_MINUS_SRC_COLOR] = VK_BLEND_FACTOR_ONE_MINUS_SRC_COLOR,
        [MATGEN_BLEND_DST_ALPHA] = VK_BLEND_FACTOR_DST_ALPHA,
        [MATGEN_BLEND_ONE_MINUS_DST_ALPHA] = VK_BLEND_FACTOR_ONE_MINUS_DST_ALPHA,
        [MATGEN_BLEND_SRC_ALPHA_SATURATE] = VK_BLEND_FACTOR_SRC_ALPHA_SATURATE,
        [MATGEN_BLEND_ONE_MINUS_SRC_ALPHA] = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
    };
    uint32_t mask = state->color_mask;
    return (VkPipelineColorBlendAttachmentState){
        .blendEnable = state->blend_src != MATGEN_BLEND_ONE ||
                       state->blend_dst != MATGEN_BLEND_ZERO ||
                       state->blend_src_alpha != MATGEN_BLEND_ONE ||
                       state->blend_dst_alpha != MATGEN_BLEND_ZERO,
        .srcColorBlendFactor = FACTORS[state->blend_src],
        .dstColorBlendFactor = FACTORS[state->blend_dst],
        .colorBlendOp = (VkBlendOp)state->blend_op, /* the numbers agree */
        .srcAlphaBlendFactor = FACTORS[state->blend_src_alpha],
        .dstAlphaBlendFactor = FACTORS[state->blend_dst_alpha],
        .alphaBlendOp = (VkBlendOp)state->blend_op_alpha,
        .colorWriteMask = (mask & MATGEN_CHANNEL_R ? VK_COLOR_COMPONENT_R_BIT : 0) |
                          (mask & MATGEN_CHANNEL_G ? VK_COLOR_COMPONENT_G_BIT : 0) |
                          (mask & MATGEN_CHANNEL_B ? VK_COLOR_COMPONENT_B_BIT : 0) |
                          (mask & MATGEN_CHANNEL_A ? VK_COLOR_COMPONENT_A_BIT : 0)};
}

static VkPipelineRasterizationStateCreateInfo raster_state(const matgen_state *state)
{
    return (VkPipelineRasterizationStateCreateInfo){
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
        .cullMode = state->cull, /* the numbers agree */
        .frontFace = VK_FRONT_FACE_COUNTER_CLOCKWISE,
        .depthBiasEnable = VK_TRUE,
        .depthBiasConstantFactor = state->offset_units,
        .depthBiasSlopeFactor = state->offset_factor,
        .lineWidth = 1};
}

/* This engine's targets have no stencil. */
static VkPipelineDepthStencilStateCreateInfo depth_state(const matgen_state *state)
{
    bool tested = state->depth_test != MATGEN_COMPARE_DISABLED;
    return (VkPipelineDepthStencilStateCreateInfo){
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
        .depthTestEnable = tested,
        .depthWriteEnable = state->depth_write,
        .depthCompareOp = (VkCompareOp)(tested ? state->depth_test - MATGEN_COMPARE_NEVER : 0)};
}

static VkPipeline create_pipeline(Gpu *gpu, const Material *material,
                                  const matgen_module modules[2], const matgen_state *state,
                                  const Image *color, const Image *depth)
{
    Constants constants[2];
    VkPipelineShaderStageCreateInfo stages[] = {create_stage(gpu, &modules[0], &constants[0]),
                                                create_stage(gpu, &modules[1], &constants[1])};
    VkVertexInputAttributeDescription attributes[16];
    VkPipelineVertexInputStateCreateInfo input = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
        .vertexBindingDescriptionCount = 1,
        .pVertexBindingDescriptions = &(VkVertexInputBindingDescription){.stride = sizeof(Vertex)},
        .vertexAttributeDescriptionCount = list_attributes(&modules[0], attributes),
        .pVertexAttributeDescriptions = attributes};
    VkPipelineInputAssemblyStateCreateInfo assembly = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
    VkPipelineViewportStateCreateInfo viewport = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
        .viewportCount = 1,
        .pViewports = &(VkViewport){0, 0, (float)depth->width, (float)depth->height, 0, 1},
        .scissorCount = 1,
        .pScissors = &(VkRect2D){.extent = {depth->width, depth->height}}};
    VkPipelineMultisampleStateCreateInfo samples = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
    VkPipelineRasterizationStateCreateInfo raster = raster_state(state);
    VkPipelineDepthStencilStateCreateInfo tests = depth_state(state);
    VkPipelineColorBlendAttachmentState blend = blend_state(state);
    VkPipelineColorBlendStateCreateInfo blends = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
        .attachmentCount = color != NULL,
        .pAttachments = &blend};
    VkPipelineRenderingCreateInfo targets = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
        .colorAttachmentCount = color != NULL,
        .pColorAttachmentFormats = color ? &color->format : NULL,
        .depthAttachmentFormat = depth->format};
    VkGraphicsPipelineCreateInfo info = {.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                         .pNext = &targets,
                                         .stageCount = COUNT_OF(stages),
                                         .pStages = stages,
                                         .pVertexInputState = &input,
                                         .pInputAssemblyState = &assembly,
                                         .pViewportState = &viewport,
                                         .pRasterizationState = &raster,
                                         .pMultisampleState = &samples,
                                         .pDepthStencilState = &tests,
                                         .pColorBlendState = &blends,
                                         .layout = material->layout};
    VkPipeline pipeline;
    CHECK(vkCreateGraphicsPipelines(gpu->device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    gpu_own(gpu, VK_OBJECT_TYPE_PIPELINE, pipeline);
    return pipeline;
}

/* One frame is drawn, so nothing is kept. An engine keeps pipelines by state, and by each module's
 * id and constants. */
void material_bind_pass(Gpu *gpu, const Material *material, const matgen_pass *pass,
                        const matgen_mask *keywords, const Image *color, const Image *depth)
{
    matgen_variant variant;
    matgen_result result = matgen_lookup(pass, keywords, &variant);
    require(result, *variant.reason ? variant.reason : pass->name);
    matgen_module modules[2];
    matgen_variant_module(&material->packed, &variant, MATGEN_STAGE_VERTEX, &modules[0]);
    matgen_variant_module(&material->packed, &variant, MATGEN_STAGE_FRAGMENT, &modules[1]);

    matgen_instance defaults;
    matgen_instance_at(&material->packed, 0, &defaults);
    matgen_state state = matgen_instance_state(&defaults, pass);
    vkCmdBindPipeline(gpu->commands, VK_PIPELINE_BIND_POINT_GRAPHICS,
                      create_pipeline(gpu, material, modules, &state, color, depth));
}
