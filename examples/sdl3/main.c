/* Draws one frame off screen: a ring of instanced beads on the ground, under a sun with a shadow
 * map and a lamp. Compute passes make the meshes and the ground's texture.
 * Usage: sdl3-example PACK OUT.png */
#include "passes.h"

#define CGLM_FORCE_DEPTH_ZERO_TO_ONE /* SDL's clip space is Direct3D's, on every backend */
#include <cglm/cglm.h>
#include <matgen.h>

enum { WIDTH = 640, HEIGHT = 400, SHADOW_SIZE = 1024, TILES = 8, BEADS = 30 };
static const float FOV = 35 * GLM_PIf / 180, NEAR = 0.1F, FAR = 100, SHADOW_DISTANCE = 12;

typedef struct {
    Mesh ground, bead;
    SDL_GPUTextureSamplerBinding tiles, shadow_map, reflections;
} Scene;

static SDL_GPUTexture *create_texture(const Engine *engine, SDL_GPUTextureType type,
                                      SDL_GPUTextureFormat format, SDL_GPUTextureUsageFlags usage,
                                      Uint32 width, Uint32 height)
{
    SDL_GPUTextureCreateInfo info = {
        type,           format, usage, width, height, type == SDL_GPU_TEXTURETYPE_CUBE ? 6 : 1,
        .num_levels = 1};
    SDL_GPUTexture *texture = SDL_CreateGPUTexture(engine->device, &info);
    require(texture, "SDL_CreateGPUTexture", NULL);
    return texture;
}

static Mesh create_mesh(Engine *engine, const char *keywords, Uint32 columns, Uint32 rows)
{
    Uint32 count = 6 * columns * rows;
    SDL_GPUBufferCreateInfo info = {.usage = SDL_GPU_BUFFERUSAGE_VERTEX |
                                             SDL_GPU_BUFFERUSAGE_COMPUTE_STORAGE_WRITE,
                                    .size = count * sizeof(Vertex)};
    Mesh mesh = {SDL_CreateGPUBuffer(engine->device, &info), count};
    MatgenMaterial_shapes block = {._Cells = {columns, rows}};
    Resource resources[] = {
        {"MatgenMaterial", .block = &block}, {"_Vertices", .buffer = mesh.vertices}, {0}};
    dispatch(engine, (Call){"shapes", "Mesh", keywords, resources}, columns, rows);
    return mesh;
}

static SDL_GPUTexture *create_tiles(Engine *engine)
{
    SDL_GPUTexture *texture = create_texture(
        engine, SDL_GPU_TEXTURETYPE_2D, SDL_GPU_TEXTUREFORMAT_R8G8B8A8_UNORM,
        SDL_GPU_TEXTUREUSAGE_SAMPLER | SDL_GPU_TEXTUREUSAGE_COMPUTE_STORAGE_WRITE, TILES, TILES);
    Resource resources[] = {{"_Tiles", .texture = {.texture = texture}}, {0}};
    dispatch(engine, (Call){"shapes", "Tiles", "", resources}, TILES, TILES);
    return texture;
}

static Scene create_scene(Engine *engine)
{
    SDL_GPUSamplerCreateInfo nearest = {0};
    SDL_GPUSamplerCreateInfo comparing = {
        .min_filter = SDL_GPU_FILTER_LINEAR,
        .mag_filter = SDL_GPU_FILTER_LINEAR,
        .address_mode_u = SDL_GPU_SAMPLERADDRESSMODE_CLAMP_TO_EDGE,
        .address_mode_v = SDL_GPU_SAMPLERADDRESSMODE_CLAMP_TO_EDGE,
        .compare_op = SDL_GPU_COMPAREOP_LESS_OR_EQUAL,
        .enable_compare = true};
    Scene scene = {.ground = create_mesh(engine, "", 1, 1),
                   .bead = create_mesh(engine, "SPHERE", 64, 32),
                   .tiles = {create_tiles(engine), SDL_CreateGPUSampler(engine->device, &nearest)},
                   .shadow_map = {create_texture(engine, SDL_GPU_TEXTURETYPE_2D, DEPTH_FORMAT,
                                                 SDL_GPU_TEXTUREUSAGE_SAMPLER |
                                                     SDL_GPU_TEXTUREUSAGE_DEPTH_STENCIL_TARGET,
                                                 SHADOW_SIZE, SHADOW_SIZE),
                                  SDL_CreateGPUSampler(engine->device, &comparing)}};
    /* `Standard` samples a probe. Its intensity stays 0 here, so any texels will do. */
    scene.reflections.texture = create_texture(engine, SDL_GPU_TEXTURETYPE_CUBE, COLOR_FORMAT,
                                               SDL_GPU_TEXTUREUSAGE_SAMPLER, 1, 1);
    scene.reflections.sampler = scene.tiles.sampler;
    return scene;
}

static void release_scene(const Engine *engine, const Scene *scene)
{
    SDL_ReleaseGPUBuffer(engine->device, scene->ground.vertices);
    SDL_ReleaseGPUBuffer(engine->device, scene->bead.vertices);
    SDL_ReleaseGPUTexture(engine->device, scene->tiles.texture);
    SDL_ReleaseGPUTexture(engine->device, scene->shadow_map.texture);
    SDL_ReleaseGPUTexture(engine->device, scene->reflections.texture);
    SDL_ReleaseGPUSampler(engine->device, scene->tiles.sampler);
    SDL_ReleaseGPUSampler(engine->device, scene->shadow_map.sampler);
}

/* ---- The blocks. Under `bindings: sdl3`, MatgenFrame holds the lights too. ---- */

static MatgenFrame lights(void)
{
    return (MatgenFrame){.mg_AmbientColor = {0.08F, 0.09F, 0.12F, 1},
                         .mg_LightPosition = {-0.6F, 0.64F, 0.48F, 0},
                         .mg_LightColor = {1, 0.95F, 0.85F, 1},
                         .mg_ShadowParams = {1},
                         .mg_ShadowBias = {0.03F, 0.03F},
                         .mg_LightCounts = {1, 1},
                         .mg_LightPositions = {{-0.6F, 0.64F, 0.48F, 0}, {0, 0.8F, 0, 1}},
                         .mg_LightColors = {{1, 0.95F, 0.85F, 1}, {1.5F, 0.7F, 0.2F, 1}},
                         .mg_LightFalloffs = {{0, 0, 1}, {1.0F / (6 * 6), 0, 1}},
                         .mg_LightLayers = {{1}, {1}}};
}

static void look(MatgenFrame *frame, vec3 eye, vec3 target, mat4 projection, mat4 to_clip)
{
    mat4 view;
    glm_lookat(eye, target, GLM_YUP, view);
    glm_mat4_mul(projection, view, to_clip);
    memcpy(frame->mg_View, view, sizeof view);
    memcpy(frame->mg_ViewProjection, to_clip, sizeof view);
    memcpy(frame->mg_CameraPosition, eye, sizeof(vec3));
}

/* The sun sees the sphere around the camera's view up to SHADOW_DISTANCE. */
static void place_views(MatgenFrame *camera, MatgenFrame *sun)
{
    vec3 eye = {1, 4, 7}, target = {0, 0, 0}, centre, from;
    mat4 projection, to_clip, to_shadow;
    glm_perspective(FOV, (float)WIDTH / HEIGHT, NEAR, FAR, projection);
    look(camera, eye, target, projection, to_clip);

    float half_depth = (SHADOW_DISTANCE - NEAR) / 2, half_height = SHADOW_DISTANCE * tanf(FOV / 2);
    float radius = glm_vec3_norm((vec3){half_height * WIDTH / HEIGHT, half_height, half_depth});
    glm_vec3_lerp(eye, target, (NEAR + half_depth) / glm_vec3_distance(eye, target), centre);
    glm_vec3_copy(centre, from);
    glm_vec3_muladds(sun->mg_LightPosition, radius, from);
    glm_ortho(-radius, radius, -radius, radius, 0, 2 * radius, projection);
    look(sun, from, centre, projection, to_clip);
    mat4 clip_to_uv = {{0.5F, 0, 0, 0}, {0, -0.5F, 0, 0}, {0, 0, 1, 0}, {0.5F, 0.5F, 0, 1}};
    glm_mat4_mul(clip_to_uv, to_clip, to_shadow);
    for (int cascade = 0; cascade < 4; cascade++) {
        memcpy(camera->mg_WorldToShadow[cascade], to_shadow, sizeof to_shadow);
        camera->mg_ShadowSplits[cascade] = SHADOW_DISTANCE;
    }
}

static void place(float *to_world, float *to_object, vec3 position, float scale)
{
    mat4 matrix;
    glm_translate_make(matrix, position);
    glm_scale_uni(matrix, scale);
    memcpy(to_world, matrix, sizeof matrix);
    glm_mat4_inv(matrix, matrix);
    memcpy(to_object, matrix, sizeof matrix);
}

/* ---- Drawing ---- */

static void draw_objects(Engine *engine, SDL_GPURenderPass *target, const Scene *scene,
                         const MatgenFrame *frame, const char *pass, const char *keywords)
{
    MatgenObject object = {.mg_RenderingLayers = 1};
    MatgenInstanceProperties_bead beads = {0};
    Resource resources[] = {{"MatgenMaterial", .block = &MatgenMaterial_ground_defaults},
                            {"MatgenFrame", .block = frame},
                            {"MatgenObject", .block = &object},
                            {"MatgenInstanceProperties", .block = &beads},
                            {"_MainTex", .texture = scene->tiles},
                            {"mg_ShadowMap", .texture = scene->shadow_map},
                            {"mg_ReflectionProbe", .texture = scene->reflections},
                            {0}};
    place(object.mg_ObjectToWorld, object.mg_WorldToObject, GLM_VEC3_ZERO, 3);
    draw(engine, target, (Call){"ground", pass, keywords, resources}, scene->ground, 1);

    char instanced[128];
    SDL_snprintf(instanced, sizeof instanced, "%s INSTANCING_ON", keywords);
    resources[0].block = &MatgenMaterial_bead_defaults;
    for (int first = 0; first < BEADS; first += MATGEN_MAX_INSTANCES) {
        int count = SDL_min(BEADS - first, MATGEN_MAX_INSTANCES);
        for (int i = 0; i < count; i++) {
            float turn = 2 * GLM_PIf * (float)(first + i) / BEADS, x = cosf(turn), z = sinf(turn);
            place(object.mg_InstanceToWorld[i], object.mg_WorldToInstance[i],
                  (vec3){2.2F * x, 0.6F + 0.35F * sinf(3 * turn), 2.2F * z}, 0.23F);
            memcpy(beads._Color[i], (vec4){0.5F + 0.5F * x, 0.2F, 0.5F + 0.5F * z, 1},
                   sizeof(vec4));
        }
        draw(engine, target, (Call){"bead", pass, instanced, resources}, scene->bead, count);
    }
}

static void draw_frame(Engine *engine, const Scene *scene, SDL_GPUTexture *picture)
{
    MatgenFrame camera = lights(), sun = lights();
    place_views(&camera, &sun);
    SDL_GPUDepthStencilTargetInfo depth = {.texture = scene->shadow_map.texture,
                                           .clear_depth = 1,
                                           .load_op = SDL_GPU_LOADOP_CLEAR,
                                           .stencil_load_op = SDL_GPU_LOADOP_DONT_CARE};
    SDL_GPURenderPass *target = SDL_BeginGPURenderPass(engine->commands, NULL, 0, &depth);
    draw_objects(engine, target, scene, &sun, "shadow_caster", "SHADOWS_DEPTH");
    SDL_EndGPURenderPass(target);

    SDL_GPUColorTargetInfo color = {.texture = picture,
                                    .clear_color = {0.02F, 0.03F, 0.05F, 1},
                                    .load_op = SDL_GPU_LOADOP_CLEAR};
    depth.texture = create_texture(engine, SDL_GPU_TEXTURETYPE_2D, DEPTH_FORMAT,
                                   SDL_GPU_TEXTUREUSAGE_DEPTH_STENCIL_TARGET, WIDTH, HEIGHT);
    target = SDL_BeginGPURenderPass(engine->commands, &color, 1, &depth);
    draw_objects(engine, target, scene, &camera, "forward_single",
                 "SHADOWS_SCREEN _ADDITIONAL_LIGHTS");
    SDL_EndGPURenderPass(target);
    SDL_ReleaseGPUTexture(engine->device, depth.texture);
}

static void submit_and_save(const Engine *engine, SDL_GPUTexture *picture, const char *path)
{
    SDL_GPUTransferBufferCreateInfo info = {.usage = SDL_GPU_TRANSFERBUFFERUSAGE_DOWNLOAD,
                                            .size = 4 * WIDTH * HEIGHT};
    SDL_GPUTransferBuffer *pixels = SDL_CreateGPUTransferBuffer(engine->device, &info);
    SDL_GPUCopyPass *copy = SDL_BeginGPUCopyPass(engine->commands);
    SDL_DownloadFromGPUTexture(copy, &(SDL_GPUTextureRegion){picture, .w = WIDTH, HEIGHT, 1},
                               &(SDL_GPUTextureTransferInfo){.transfer_buffer = pixels});
    SDL_EndGPUCopyPass(copy);
    require(SDL_SubmitGPUCommandBuffer(engine->commands) && SDL_WaitForGPUIdle(engine->device),
            "the frame", NULL);
    SDL_Surface *surface =
        SDL_CreateSurfaceFrom(WIDTH, HEIGHT, SDL_PIXELFORMAT_RGBX32,
                              SDL_MapGPUTransferBuffer(engine->device, pixels, false), 4 * WIDTH);
    require(SDL_SavePNG(surface, path), path, NULL);
    SDL_DestroySurface(surface);
    SDL_ReleaseGPUTransferBuffer(engine->device, pixels);
}

int main(int argc, char **argv)
{
    require(argc == 3, "usage", "sdl3-example PACK OUT.png");
    Engine engine = {.zstd = ZSTD_createDCtx()};
    size_t size;
    void *bytes = SDL_LoadFile(argv[1], &size);
    require(bytes, argv[1], NULL);
    matgen_result opened = matgen_pack_open(&engine.pack, bytes, size);
    require(opened == MATGEN_OK, argv[1], matgen_result_text(opened));
    require(!strcmp(engine.pack.layout_hash, MATGEN_LAYOUT_HASH) &&
                !strcmp(engine.pack.target, "spirv"),
            argv[1], "it is not the SPIR-V of the matgen.h that this was compiled with");

    SDL_SetHint(SDL_HINT_VIDEO_DRIVER, "offscreen");
    require(SDL_Init(SDL_INIT_VIDEO), "SDL_Init", NULL);
    engine.device = SDL_CreateGPUDevice(SDL_GPU_SHADERFORMAT_SPIRV, true, NULL);
    require(engine.device, "SDL_CreateGPUDevice", NULL);
    engine.commands = SDL_AcquireGPUCommandBuffer(engine.device);
    Scene scene = create_scene(&engine);
    SDL_GPUTexture *picture = create_texture(&engine, SDL_GPU_TEXTURETYPE_2D, COLOR_FORMAT,
                                             SDL_GPU_TEXTUREUSAGE_COLOR_TARGET, WIDTH, HEIGHT);
    draw_frame(&engine, &scene, picture);
    submit_and_save(&engine, picture, argv[2]);

    SDL_ReleaseGPUTexture(engine.device, picture);
    release_scene(&engine, &scene);
    SDL_DestroyGPUDevice(engine.device);
    ZSTD_freeDCtx(engine.zstd);
    SDL_free(bytes);
    SDL_Quit();
    return 0;
}
