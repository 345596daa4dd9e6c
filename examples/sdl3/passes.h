/* A pack's passes on SDL3's GPU API. No slot is written here: each module says what it needs. */
#ifndef PASSES_H
#define PASSES_H

#include <SDL3/SDL.h>
#include <matgen_pack.h>

#define COLOR_FORMAT SDL_GPU_TEXTUREFORMAT_R8G8B8A8_UNORM_SRGB
#define DEPTH_FORMAT SDL_GPU_TEXTUREFORMAT_D32_FLOAT

typedef struct {
    SDL_GPUDevice *device;
    SDL_GPUCommandBuffer *commands;
    matgen_pack pack;
    ZSTD_DCtx *zstd;
} Engine;

/* What to bind where a module asks for `name`. A list of these ends with one that has no name. */
typedef struct {
    const char *name;
    const void *block;
    SDL_GPUTextureSamplerBinding texture;
    SDL_GPUBuffer *buffer;
} Resource;

typedef struct {
    float position[4], normal[4], uv[4];
} Vertex;

typedef struct {
    SDL_GPUBuffer *vertices; /* a list of triangles, anticlockwise from the front */
    Uint32 count;
} Mesh;

typedef struct {
    const char *material, *pass, *keywords;
    const Resource *resources;
} Call;

/* Ends the program unless `ok`. Without a `reason` it is SDL's. */
void require(bool ok, const char *what, const char *reason);

void draw(Engine *engine, SDL_GPURenderPass *target, Call call, Mesh mesh, Uint32 instances);
/* Runs at least that many threads of a compute pass that reads only blocks and what it writes. */
void dispatch(Engine *engine, Call call, Uint32 width, Uint32 height);

#endif
