#include "gpu.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void fail(const char *what, const char *why)
{
    fprintf(stderr, "%s: %s\n", what, why);
    exit(1);
}

void gpu_check(VkResult result, const char *call)
{
    if (result < 0) {
        fprintf(stderr, "%s: VkResult %d\n", call, result);
        exit(1);
    }
}

void gpu_own(Gpu *gpu, VkObjectType type, void *handle)
{
    if (gpu->owned_count == GPU_MAX_OBJECTS)
        fail("gpu_own", "too many objects");
    gpu->owned[gpu->owned_count].type = type;
    gpu->owned[gpu->owned_count++].handle = handle;
}

static uint32_t graphics_family(const Gpu *gpu)
{
    VkQueueFamilyProperties families[16];
    uint32_t count = COUNT_OF(families);
    vkGetPhysicalDeviceQueueFamilyProperties(gpu->physical, &count, families);
    for (uint32_t i = 0; i < count; i++)
        if (families[i].queueFlags & VK_QUEUE_GRAPHICS_BIT)
            return i;
    fail("Vulkan", "the device cannot draw");
}

static void open_device(Gpu *gpu)
{
    VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                     .apiVersion = VK_API_VERSION_1_3};
    VkInstanceCreateInfo instance = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                     .pApplicationInfo = &application};
    CHECK(vkCreateInstance(&instance, NULL, &gpu->instance));
    uint32_t count = 1;
    CHECK(vkEnumeratePhysicalDevices(gpu->instance, &count, &gpu->physical));
    if (!count)
        fail("Vulkan", "there is no device");

    VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                     .queueFamilyIndex = graphics_family(gpu),
                                     .queueCount = 1,
                                     .pQueuePriorities = &(float){1}};
    VkPhysicalDeviceVulkan13Features features = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
        .dynamicRendering = VK_TRUE};
    VkDeviceCreateInfo device = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                 .pNext = &features,
                                 .queueCreateInfoCount = 1,
                                 .pQueueCreateInfos = &queue};
    CHECK(vkCreateDevice(gpu->physical, &device, NULL, &gpu->device));
}

void gpu_open(Gpu *gpu)
{
    open_device(gpu);
    VkDescriptorPoolSize sizes[] = {{VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, GPU_MAX_OBJECTS},
                                    {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, GPU_MAX_OBJECTS}};
    VkDescriptorPoolCreateInfo descriptors = {.sType =
                                                  VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                              .maxSets = GPU_MAX_OBJECTS,
                                              .poolSizeCount = COUNT_OF(sizes),
                                              .pPoolSizes = sizes};
    CHECK(vkCreateDescriptorPool(gpu->device, &descriptors, NULL, &gpu->descriptors));
    gpu_own(gpu, VK_OBJECT_TYPE_DESCRIPTOR_POOL, gpu->descriptors);

    VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                    .queueFamilyIndex = graphics_family(gpu)};
    VkCommandBufferAllocateInfo commands = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                            .commandBufferCount = 1};
    CHECK(vkCreateCommandPool(gpu->device, &pool, NULL, &commands.commandPool));
    gpu_own(gpu, VK_OBJECT_TYPE_COMMAND_POOL, commands.commandPool);
    CHECK(vkAllocateCommandBuffers(gpu->device, &commands, &gpu->commands));
    VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    CHECK(vkBeginCommandBuffer(gpu->commands, &begin));
}

void gpu_finish(Gpu *gpu)
{
    VkQueue queue;
    vkGetDeviceQueue(gpu->device, graphics_family(gpu), 0, &queue);
    VkSubmitInfo submit = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                           .commandBufferCount = 1,
                           .pCommandBuffers = &gpu->commands};
    CHECK(vkEndCommandBuffer(gpu->commands));
    CHECK(vkQueueSubmit(queue, 1, &submit, VK_NULL_HANDLE));
    CHECK(vkQueueWaitIdle(queue));
}

void gpu_close(Gpu *gpu)
{
#define DESTROY(type, function)                                                                    \
    case VK_OBJECT_TYPE_##type:                                                                    \
        function(gpu->device, gpu->owned[i].handle, NULL);                                         \
        break
    for (size_t i = gpu->owned_count; i--;) {
        switch (gpu->owned[i].type) {
            DESTROY(BUFFER, vkDestroyBuffer);
            DESTROY(COMMAND_POOL, vkDestroyCommandPool);
            DESTROY(DESCRIPTOR_POOL, vkDestroyDescriptorPool);
            DESTROY(DESCRIPTOR_SET_LAYOUT, vkDestroyDescriptorSetLayout);
            DESTROY(DEVICE_MEMORY, vkFreeMemory);
            DESTROY(IMAGE, vkDestroyImage);
            DESTROY(IMAGE_VIEW, vkDestroyImageView);
            DESTROY(PIPELINE, vkDestroyPipeline);
            DESTROY(PIPELINE_LAYOUT, vkDestroyPipelineLayout);
            DESTROY(SAMPLER, vkDestroySampler);
            DESTROY(SHADER_MODULE, vkDestroyShaderModule);
        default:
            fail("gpu_close", "an unknown kind of object");
        }
    }
    vkDestroyDevice(gpu->device, NULL);
    vkDestroyInstance(gpu->instance, NULL);
}

static VkDeviceMemory allocate(Gpu *gpu, VkMemoryRequirements needs, VkMemoryPropertyFlags flags)
{
    VkPhysicalDeviceMemoryProperties kinds;
    vkGetPhysicalDeviceMemoryProperties(gpu->physical, &kinds);
    for (uint32_t i = 0; i < kinds.memoryTypeCount; i++) {
        if (!(needs.memoryTypeBits >> i & 1) ||
            (kinds.memoryTypes[i].propertyFlags & flags) != flags)
            continue;
        VkMemoryAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                     .allocationSize = needs.size,
                                     .memoryTypeIndex = i};
        VkDeviceMemory memory;
        CHECK(vkAllocateMemory(gpu->device, &info, NULL, &memory));
        gpu_own(gpu, VK_OBJECT_TYPE_DEVICE_MEMORY, memory);
        return memory;
    }
    fail("Vulkan", "no kind of memory fits");
}

Buffer gpu_buffer(Gpu *gpu, const void *data, size_t size)
{
    VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = size,
        .usage = VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
                 VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    Buffer buffer;
    VkMemoryRequirements needs;
    CHECK(vkCreateBuffer(gpu->device, &info, NULL, &buffer.buffer));
    vkGetBufferMemoryRequirements(gpu->device, buffer.buffer, &needs);
    VkDeviceMemory memory = allocate(
        gpu, needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
    gpu_own(gpu, VK_OBJECT_TYPE_BUFFER, buffer.buffer);
    CHECK(vkBindBufferMemory(gpu->device, buffer.buffer, memory, 0));
    CHECK(vkMapMemory(gpu->device, memory, 0, size, 0, &buffer.bytes));
    if (data)
        memcpy(buffer.bytes, data, size);
    return buffer;
}

/* Whatever was written so far is visible to whatever follows. `layout` may be NULL. */
static void barrier(Gpu *gpu, const VkImageMemoryBarrier *layout)
{
    VkMemoryBarrier memory = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                              .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                              .dstAccessMask =
                                  VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
    vkCmdPipelineBarrier(gpu->commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                         &memory, 0, NULL, layout != NULL, layout);
}

static VkBufferImageCopy whole(const Image *image, uint32_t layers)
{
    return (VkBufferImageCopy){.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, layers},
                               .imageExtent = {image->width, image->height, 1}};
}

Image gpu_image(Gpu *gpu, VkFormat format, uint32_t width, uint32_t height, uint32_t layers,
                const void *pixels)
{
    bool depth = format == VK_FORMAT_D32_SFLOAT, cube = layers == 6;
    Image image = {.format = format, .width = width, .height = height};
    VkImageCreateInfo info = {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                              .flags = cube ? VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT : 0,
                              .imageType = VK_IMAGE_TYPE_2D,
                              .format = format,
                              .extent = {width, height, 1},
                              .mipLevels = 1,
                              .arrayLayers = layers,
                              .samples = VK_SAMPLE_COUNT_1_BIT,
                              .usage = VK_IMAGE_USAGE_SAMPLED_BIT |
                                       VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                                       VK_IMAGE_USAGE_TRANSFER_DST_BIT |
                                       (depth ? VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT
                                              : VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT)};
    VkMemoryRequirements needs;
    CHECK(vkCreateImage(gpu->device, &info, NULL, &image.image));
    vkGetImageMemoryRequirements(gpu->device, image.image, &needs);
    CHECK(vkBindImageMemory(gpu->device, image.image, allocate(gpu, needs, 0), 0));
    gpu_own(gpu, VK_OBJECT_TYPE_IMAGE, image.image);

    VkImageSubresourceRange all = {depth ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT, 0,
                                   1, 0, layers};
    VkImageViewCreateInfo view = {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                  .image = image.image,
                                  .viewType =
                                      cube ? VK_IMAGE_VIEW_TYPE_CUBE : VK_IMAGE_VIEW_TYPE_2D,
                                  .format = format,
                                  .subresourceRange = all};
    CHECK(vkCreateImageView(gpu->device, &view, NULL, &image.view));
    gpu_own(gpu, VK_OBJECT_TYPE_IMAGE_VIEW, image.view);

    barrier(gpu, &(VkImageMemoryBarrier){.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                         .dstAccessMask =
                                             VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
                                         .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                                         .image = image.image,
                                         .subresourceRange = all});
    if (pixels) {
        VkBufferImageCopy region = whole(&image, layers);
        Buffer staging = gpu_buffer(gpu, pixels, (size_t)width * height * layers * 4);
        vkCmdCopyBufferToImage(gpu->commands, staging.buffer, image.image, VK_IMAGE_LAYOUT_GENERAL,
                               1, &region);
        barrier(gpu, NULL);
    }
    return image;
}

VkSampler gpu_sampler(Gpu *gpu, VkFilter filter, VkSamplerAddressMode wrap, bool compare)
{
    VkSamplerCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                .magFilter = filter,
                                .minFilter = filter,
                                .addressModeU = wrap,
                                .addressModeV = wrap,
                                .addressModeW = wrap,
                                .compareEnable = compare,
                                .compareOp = VK_COMPARE_OP_LESS_OR_EQUAL};
    VkSampler sampler;
    CHECK(vkCreateSampler(gpu->device, &info, NULL, &sampler));
    gpu_own(gpu, VK_OBJECT_TYPE_SAMPLER, sampler);
    return sampler;
}

Buffer gpu_read(Gpu *gpu, const Image *image)
{
    VkBufferImageCopy region = whole(image, 1);
    Buffer buffer = gpu_buffer(gpu, NULL, (size_t)image->width * image->height * 4);
    vkCmdCopyImageToBuffer(gpu->commands, image->image, VK_IMAGE_LAYOUT_GENERAL, buffer.buffer, 1,
                           &region);
    barrier(gpu, NULL);
    return buffer;
}

static VkRenderingAttachmentInfo attachment(const Image *image, VkClearValue clear)
{
    return (VkRenderingAttachmentInfo){.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                       .imageView = image ? image->view : VK_NULL_HANDLE,
                                       .imageLayout = VK_IMAGE_LAYOUT_GENERAL,
                                       .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                       .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
                                       .clearValue = clear};
}

void gpu_begin(Gpu *gpu, const Image *color, const Image *depth, VkClearColorValue background)
{
    VkRenderingAttachmentInfo colors = attachment(color, (VkClearValue){.color = background});
    VkRenderingAttachmentInfo depths = attachment(depth, (VkClearValue){.depthStencil = {1, 0}});
    VkRenderingInfo info = {.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                            .renderArea.extent = {depth->width, depth->height},
                            .layerCount = 1,
                            .colorAttachmentCount = color != NULL,
                            .pColorAttachments = &colors,
                            .pDepthAttachment = &depths};
    vkCmdBeginRendering(gpu->commands, &info);
}

void gpu_end(Gpu *gpu)
{
    vkCmdEndRendering(gpu->commands);
    barrier(gpu, NULL);
}
