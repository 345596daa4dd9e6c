/* The Vulkan chores, which know nothing of matgen. They favour brevity: one command buffer, one
 * allocation for each object, and images that stay in the general layout. Any failure exits. */
#ifndef GPU_H
#define GPU_H

#include <stdbool.h>
#include <stddef.h>
#include <vulkan/vulkan.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define CHECK(call) gpu_check(call, #call)

enum { GPU_MAX_OBJECTS = 1024 };

typedef struct {
    VkInstance instance;
    VkPhysicalDevice physical;
    VkDevice device;
    VkCommandBuffer commands; /* recording, from gpu_open until gpu_finish */
    VkDescriptorPool descriptors;
    struct {
        VkObjectType type;
        void *handle;
    } owned[GPU_MAX_OBJECTS];
    size_t owned_count;
} Gpu;

typedef struct {
    VkBuffer buffer;
    void *bytes; /* mapped */
} Buffer;

typedef struct {
    VkImage image;
    VkImageView view;
    VkFormat format;
    uint32_t width, height;
} Image;

_Noreturn void fail(const char *what, const char *why);
void gpu_check(VkResult result, const char *call);

void gpu_open(Gpu *gpu);
void gpu_finish(Gpu *gpu); /* runs the commands, and waits */
void gpu_close(Gpu *gpu);
void gpu_own(Gpu *gpu, VkObjectType type, void *handle); /* gpu_close will destroy it */

Buffer gpu_buffer(Gpu *gpu, const void *data, size_t size); /* `data` may be NULL */
/* Six layers make a cube. `pixels`, of four bytes each, may be NULL. */
Image gpu_image(Gpu *gpu, VkFormat format, uint32_t width, uint32_t height, uint32_t layers,
                const void *pixels);
VkSampler gpu_sampler(Gpu *gpu, VkFilter filter, VkSamplerAddressMode wrap, bool compare);
/* The buffer holds the pixels after gpu_finish. */
Buffer gpu_read(Gpu *gpu, const Image *image);

/* Clears the targets, and draws to them until gpu_end. `color` may be NULL. */
void gpu_begin(Gpu *gpu, const Image *color, const Image *depth, VkClearColorValue background);
void gpu_end(Gpu *gpu);

#endif
