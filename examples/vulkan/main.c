/* Draws one frame with a pack's materials: a shadow map, then the sun and a lamp.
 * Usage: vulkan-example PACK OUT.png */
#include "material.h"
#include "mesh.h"

#include <cglm/cglm.h>
#include <matgen.h>
#include <png.h>
#include <stdio.h>
#include <stdlib.h>

enum { WIDTH = 640, HEIGHT = 400, SHADOW_SIZE = 1024, OBJECT_COUNT = 4 };
static const float FOV = 35 * GLM_PIf / 180, NEAR = 0.1F, FAR = 100, SHADOW_DISTANCE = 12;
static const float LAMP_RANGE = 6;

typedef struct {
    Material material;
    const char *keywords;  /* the material's own */
    Resource resources[2]; /* its block, and any texture */
    size_t resource_count;
    Mesh mesh;
    vec3 position;
    float pitch, scale;
} Object;

/* What the draws for one light share. */
typedef struct {
    const char *pass, *keywords;
    const MatgenFrame *frame;
    const MatgenPass *light;
    const Image *color, *depth;
} Step;

typedef struct {
    Gpu gpu;
    matgen_pack pack;
    VkDescriptorImageInfo shadow_map, reflections;
} Engine;

#define BLOCK(name, value)                                                                         \
    ((Resource){.binding = MATGEN_SLOT_##name, .block = (value), .size = sizeof *(value)})
#define TEXTURE(name, value) ((Resource){.binding = MATGEN_BINDING_##name, .texture = (value)})

/* ---- Matrices. Each is a column-major float[16], as the blocks want it. ---- */

static void store(float *member, mat4 matrix)
{
    memcpy(member, matrix, sizeof(mat4));
}

/* `projection` is OpenGL's. Vulkan's clip space has y down, and z from 0 to 1. */
static MatgenFrame frame_from(mat4 view, mat4 projection, mat4 view_projection)
{
    mat4 to_vulkan = {{1, 0, 0, 0}, {0, -1, 0, 0}, {0, 0, 0.5F, 0}, {0, 0, 0.5F, 1}}, clip, inverse;
    MatgenFrame frame = {
        .mg_ProjectionParams = {1, NEAR, FAR, 1 / FAR},
        .mg_ScreenParams = {WIDTH, HEIGHT, 1 + 1.0F / WIDTH, 1 + 1.0F / HEIGHT},
        .mg_DepthParams = {1 - FAR / NEAR, FAR / NEAR, 1 / FAR - 1 / NEAR, 1 / NEAR},
        .mg_AmbientColor = {0.08F, 0.09F, 0.12F, 1}};
    glm_mat4_mul(to_vulkan, projection, clip);
    glm_mat4_mul(clip, view, view_projection);
    store(frame.mg_ViewProjection, view_projection);
    store(frame.mg_Projection, clip);
    glm_mat4_inv(clip, inverse);
    store(frame.mg_InverseProjection, inverse);
    store(frame.mg_View, view);
    glm_mat4_inv(view, inverse);
    store(frame.mg_InverseView, inverse);
    memcpy(frame.mg_CameraPosition, inverse[3], sizeof(vec4));
    return frame;
}

static MatgenFrame camera_frame(vec3 eye, vec3 target)
{
    mat4 view, projection, view_projection;
    glm_lookat(eye, target, GLM_YUP, view);
    glm_perspective(FOV, (float)WIDTH / HEIGHT, NEAR, FAR, projection);
    return frame_from(view, projection, view_projection);
}

/* The sun sees the sphere around the camera's view up to SHADOW_DISTANCE. */
static MatgenFrame sun_frame(vec3 eye, vec3 target, MatgenPass *sun)
{
    float half_depth = (SHADOW_DISTANCE - NEAR) / 2, half_height = SHADOW_DISTANCE * tanf(FOV / 2);
    float radius = glm_vec3_norm((vec3){half_height * WIDTH / HEIGHT, half_height, half_depth});
    float distance = radius + 50; /* casters may stand outside the sphere */
    vec3 centre, from;
    glm_vec3_lerp(eye, target, (NEAR + half_depth) / glm_vec3_distance(eye, target), centre);
    glm_vec3_copy(centre, from);
    glm_vec3_muladds(sun->mg_LightPosition, distance, from);

    mat4 view, projection, view_projection, to_shadow;
    glm_lookat(from, centre, GLM_YUP, view);
    glm_ortho(-radius, radius, -radius, radius, 0, distance + radius, projection);
    MatgenFrame frame = frame_from(view, projection, view_projection);
    mat4 clip_to_uv = {{0.5F, 0, 0, 0}, {0, 0.5F, 0, 0}, {0, 0, 1, 0}, {0.5F, 0.5F, 0, 1}};
    glm_mat4_mul(clip_to_uv, view_projection, to_shadow);
    for (int cascade = 0; cascade < 4; cascade++) {
        store(sun->mg_WorldToShadow[cascade], to_shadow);
        sun->mg_ShadowSplits[cascade] = SHADOW_DISTANCE;
    }
    return frame;
}

static MatgenObject object_block(Object *object)
{
    MatgenObject block = {.mg_RenderingLayers = 1};
    mat4 matrix;
    glm_translate_make(matrix, object->position);
    glm_rotate_x(matrix, glm_rad(object->pitch), matrix);
    glm_scale_uni(matrix, object->scale);
    store(block.mg_ObjectToWorld, matrix);
    glm_mat4_inv(matrix, matrix);
    store(block.mg_WorldToObject, matrix);
    return block;
}

/* ---- Drawing ---- */

static void draw(Engine *engine, const Step *step, Object *object)
{
    Gpu *gpu = &engine->gpu;
    const Material *material = &object->material;
    matgen_pass pass;
    if (matgen_find_pass(&material->packed, step->pass, &pass) != MATGEN_OK)
        return; /* glass casts no shadow */
    matgen_mask keywords = {{0}};
    require(matgen_keywords(&engine->pack, NULL, step->keywords, &keywords), step->keywords);
    require(matgen_keywords(&engine->pack, &material->packed, object->keywords, &keywords),
            object->keywords);
    material_bind_pass(gpu, material, &pass, &keywords, step->color, step->depth);

    MatgenObject placement = object_block(object);
    Resource frame[] = {BLOCK(MatgenFrame, step->frame)};
    Resource light[] = {BLOCK(MatgenPass, step->light), TEXTURE(mg_ShadowMap, engine->shadow_map)};
    Resource own[] = {BLOCK(MatgenObject, &placement),
                      TEXTURE(mg_ReflectionProbe, engine->reflections)};
    material_bind_set(gpu, material, MATGEN_SET_MatgenFrame, frame, COUNT_OF(frame));
    material_bind_set(gpu, material, MATGEN_SET_MatgenPass, light, COUNT_OF(light));
    material_bind_set(gpu, material, MATGEN_SET_MatgenMaterial, object->resources,
                      object->resource_count);
    material_bind_set(gpu, material, MATGEN_SET_MatgenObject, own, COUNT_OF(own));
    vkCmdBindVertexBuffers(gpu->commands, 0, 1, &object->mesh.vertices, &(VkDeviceSize){0});
    vkCmdDraw(gpu->commands, object->mesh.count, 1, 0, 0);
}

static VkDescriptorImageInfo sampled(Image image, VkSampler sampler)
{
    return (VkDescriptorImageInfo){sampler, image.view, VK_IMAGE_LAYOUT_GENERAL};
}

/* The opaque objects come first. */
static Image draw_frame(Engine *engine, Object *objects)
{
    Gpu *gpu = &engine->gpu;
    Image color = gpu_image(gpu, VK_FORMAT_R8G8B8A8_SRGB, WIDTH, HEIGHT, 1, NULL);
    Image depth = gpu_image(gpu, VK_FORMAT_D32_SFLOAT, WIDTH, HEIGHT, 1, NULL);
    Image shadows = gpu_image(gpu, VK_FORMAT_D32_SFLOAT, SHADOW_SIZE, SHADOW_SIZE, 1, NULL);
    Image black = gpu_image(gpu, VK_FORMAT_R8G8B8A8_UNORM, 1, 1, 6, (uint32_t[6]){0});
    VkSamplerAddressMode clamp = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE;
    engine->shadow_map = sampled(shadows, gpu_sampler(gpu, VK_FILTER_LINEAR, clamp, true));
    engine->reflections = sampled(black, gpu_sampler(gpu, VK_FILTER_LINEAR, clamp, false));

    MatgenPass sun = {.mg_LightPosition = {-0.6F, 0.64F, 0.48F, 0},
                      .mg_LightColor = {1, 0.95F, 0.85F, 1},
                      .mg_ShadowParams = {1},
                      .mg_ShadowBias = {0.03F, 0.03F}};
    MatgenPass lamp = {.mg_LightPosition = {1.2F, 0.3F, 2, 1},
                       .mg_LightColor = {1.5F, 0.7F, 0.2F, 1},
                       .mg_LightFalloff = {1 / (LAMP_RANGE * LAMP_RANGE), 0, 1}};
    vec3 eye = {1, 2.5F, 6.5F}, target = {0, -0.2F, 0};
    MatgenFrame camera = camera_frame(eye, target), from_sun = sun_frame(eye, target, &sun);
    Step cast = {"shadow_caster", "SHADOWS_DEPTH", &from_sun, &sun, NULL, &shadows};
    Step base = {"forward_base", "DIRECTIONAL SHADOWS_SCREEN", &camera, &sun, &color, &depth};
    Step add = {"forward_add", "POINT", &camera, &lamp, &color, &depth};

    gpu_begin(gpu, NULL, &shadows, (VkClearColorValue){{0}});
    for (int i = 0; i < OBJECT_COUNT; i++)
        draw(engine, &cast, &objects[i]);
    gpu_end(gpu);

    gpu_begin(gpu, &color, &depth, (VkClearColorValue){{0.02F, 0.03F, 0.05F, 1}});
    for (int i = 0; i < OBJECT_COUNT; i++) {
        draw(engine, &base, &objects[i]);
        draw(engine, &add, &objects[i]);
    }
    gpu_end(gpu);
    return color;
}

/* ---- The scene, which scene.yaml repeats for `matgen preview` ---- */

static Image draw_scene(Engine *engine)
{
    static const uint8_t CHECKER[] = {102, 102, 102, 255, 255, 255, 255, 255,
                                      255, 255, 255, 255, 102, 102, 102, 255};
    Gpu *gpu = &engine->gpu;
    VkFormat bytes = VK_FORMAT_R8G8B8A8_UNORM;
    VkSampler tiled = gpu_sampler(gpu, VK_FILTER_NEAREST, VK_SAMPLER_ADDRESS_MODE_REPEAT, false);
    VkDescriptorImageInfo checker = sampled(gpu_image(gpu, bytes, 2, 2, 1, CHECKER), tiled);
    VkDescriptorImageInfo white = sampled(gpu_image(gpu, bytes, 1, 1, 1, &(uint32_t){~0U}), tiled);
    Mesh quad = mesh_quad(gpu), sphere = mesh_sphere(gpu);
    Material painted = material_load(gpu, &engine->pack, "painted");

    MatgenMaterial_painted ground = MatgenMaterial_painted_defaults, ball = ground;
    ground._MainTex_ST[0] = ground._MainTex_ST[1] = 4;
    memcpy(ball._Color, (vec4){0.8F, 0.1F, 0.05F, 1}, sizeof(vec4));
    ball._Smoothness = 0.6F;

    Object objects[OBJECT_COUNT] = {
        {painted,
         "",
         {BLOCK(MatgenMaterial, &ground), TEXTURE(painted_MainTex, checker)},
         2,
         quad,
         .position = {0, -1, 0},
         .pitch = -90,
         .scale = 4},
        {painted,
         "RIBBED",
         {BLOCK(MatgenMaterial, &ball), TEXTURE(painted_MainTex, white)},
         2,
         sphere,
         .scale = 1},
        {material_load(gpu, &engine->pack, "lattice"),
         "",
         {BLOCK(MatgenMaterial, &MatgenMaterial_lattice_defaults)},
         1,
         quad,
         .position = {-2, 0, 0.5F},
         .scale = 1},
        {material_load(gpu, &engine->pack, "glass"),
         "",
         {BLOCK(MatgenMaterial, &MatgenMaterial_glass_defaults)},
         1,
         sphere,
         .position = {1.9F, -0.4F, 1},
         .scale = 0.6F},
    };
    return draw_frame(engine, objects);
}

/* The pack is a view of the bytes that this returns. */
static void *open_pack(matgen_pack *pack, const char *path)
{
    FILE *file = fopen(path, "rb");
    long size = file && fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    void *bytes = size > 0 && fseek(file, 0, SEEK_SET) == 0 ? malloc((size_t)size) : NULL;
    if (!bytes || fread(bytes, (size_t)size, 1, file) != 1)
        fail(path, "cannot read it");
    fclose(file);
    require(matgen_pack_open(pack, bytes, (size_t)size), path);
    if (strcmp(pack->layout_hash, MATGEN_LAYOUT_HASH) != 0)
        fail(path, "its blocks differ from those of the matgen.h that this was compiled with");
    if (strcmp(pack->target, "spirv") != 0 && !*pack->post_tool)
        fail(path, "it holds source text, not SPIR-V");
    return bytes;
}

static void write_png(const char *path, uint8_t *pixels)
{
    for (size_t i = 0; i < (size_t)WIDTH * HEIGHT; i++)
        pixels[4 * i + 3] = 255; /* the target's alpha is not coverage */
    png_image png = {
        .version = PNG_IMAGE_VERSION, .width = WIDTH, .height = HEIGHT, .format = PNG_FORMAT_RGBA};
    if (!png_image_write_to_file(&png, path, 0, pixels, 0, NULL))
        fail(path, png.message);
}

int main(int argc, char **argv)
{
    if (argc != 3)
        fail("usage", "vulkan-example PACK OUT.png");
    Engine engine = {0};
    void *bytes = open_pack(&engine.pack, argv[1]);
    gpu_open(&engine.gpu);
    Image picture = draw_scene(&engine);
    Buffer pixels = gpu_read(&engine.gpu, &picture);
    gpu_finish(&engine.gpu);
    write_png(argv[2], pixels.bytes);
    gpu_close(&engine.gpu);
    free(bytes);
    return 0;
}
