# SDL3's GPU API, by the rules of SDL_CreateGPUShader and SDL_CreateGPUComputePipeline.
# Use the targets spirv, hlsl60 and msl: hlsl50 has no register spaces.
format: 1

kinds:
  block:
    slots: module
    limit: 4
    spirv: &uniforms {set: {vertex: 1, fragment: 3, compute: 2}}
    hlsl: *uniforms
  texture:
    slots: module
    limit: 16
    spirv: &textures {set: &read {vertex: 0, fragment: 2, compute: 0}}
    hlsl: *textures
  image:
    slots: module
    limit: 8
    spirv: &images {set: *read, after: [texture]}
    hlsl: *images
    msl: {after: [texture]}
  buffer:
    slots: module
    limit: 8
    spirv: &buffers {set: *read, after: [texture, image]}
    hlsl: *buffers
    msl: {after: [block]}
  writable_image:
    stages: [compute]
    slots: module
    limit: 8
    spirv: {set: 1}
    hlsl: {set: 1}
    msl: {after: [texture, image]}
    glsl: {after: [image]}
  writable_buffer:
    stages: [compute]
    slots: module
    limit: 8
    spirv: &written {set: 1, after: [writable_image]}
    hlsl: *written
    msl: {after: [block, buffer]}
    glsl: {after: [buffer]}
  attribute: {slots: module, limit: 16}

semantic: TEXCOORD

# A stage has four blocks, and on Vulkan sees 4,096 bytes of each.
block_bytes: 4096
bones: buffer
merge:
  MatgenFrame: [MatgenFrameGlobals, MatgenPass, MatgenLights, MatgenPreviousFrame]
  MatgenObject: [MatgenObjectGlobals, MatgenInstances, MatgenDeformation, MatgenPreviousObject, MatgenPreviousInstances]
  MatgenBones: [MatgenPreviousBones]
arrays:
  MatgenLights: 24
  MatgenInstances: 24
  MatgenInstanceProperties: 24
  MatgenPreviousInstances: 24
  MatgenDeformation: 24
  MatgenBones: 32
  MatgenPreviousBones: 32
