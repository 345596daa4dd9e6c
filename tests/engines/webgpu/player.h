/* Plays a job on wgpu-native, with the SPIR-V of a pack made with `bindings: webgpu`. Layouts and
 * bind groups come from the loader's reflection alone, so WebGPU's validation checks that too.
 *
 * Usage: webgpu-player PACK <JOB.json, with these keys, each of which may be absent:
 *   resources  Name to a buffer, {bytes}, or a texture, {size: [w, h], format, cube}. Either may
 *              start as the bytes of a `file`, and be written to the file `save` at the end.
 *   steps      Render passes, {color, clear, depth, draws: [call...]}, and compute calls.
 *   survey     N: makes every module of the pack, and the pipeline of every Nth variant.
 * A call is {material, pass, keywords, bind: {name in the module: resource}}, with {vertices,
 * count, instances} or {groups: [x, y]}. A vertex has 16 bytes for each location. */
#ifndef PLAYER_H
#define PLAYER_H

#include <jansson.h>
#include <matgen_pack.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <wgpu.h>

enum { GROUP_COUNT = 4, GROUP_ENTRIES = 64, LOCATION_COUNT = 16 };

typedef struct {
    WGPUDevice device;
    matgen_pack pack;
    ZSTD_DCtx *zstd;
} Player;

typedef struct {
    matgen_binding bindings[GROUP_ENTRIES];
    WGPUBindGroupLayoutEntry entries[GROUP_ENTRIES];
    size_t count;
    WGPUBindGroupLayout layout;
} Group;

typedef struct {
    WGPURenderPipeline render;
    WGPUComputePipeline compute;
    Group groups[GROUP_COUNT];
} Pipeline;

static inline void require(bool ok, const char *what, const char *reason)
{
    if (ok)
        return;
    fprintf(stderr, "%s: %s\n", what, reason);
    exit(1);
}

WGPUTextureFormat format_named(const char *name);
WGPUShaderModule create_module(const Player *player, const matgen_material *material,
                               uint32_t index);
void create_pipeline(const Player *player, const matgen_material *material, const matgen_pass *pass,
                     const matgen_variant *variant, Pipeline *pipeline);

#endif
