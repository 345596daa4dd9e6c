# sokol_gfx, by the rules of sg_shader_desc. A slot indexes one of that struct's arrays, each of
# whose entries belongs to one stage.
format: 1

kinds:
  block:
    slots: variant
    limit: 8
    hlsl: &packed {by: index}
    msl: *packed
  texture:
    slots: variant
    limit: 32
    spirv: &views {set: 1}
    hlsl: *packed
    msl: *packed
  sampler:
    slots: variant
    limit: 12
    spirv: {set: 1, first: 32}
    hlsl: *packed
    msl: *packed
  image: {limit: 0}
  buffer:
    shares: texture
    spirv: *views
    hlsl: {by: index, after: [texture]}
    msl: {by: index, first: 8}
    glsl: {by: index, first: {vertex: 4}}
  writable_image:
    stages: [compute]
    shares: texture
    spirv: *views
    hlsl: *packed
    msl: {by: index, after: [texture]}
    glsl: *packed
  writable_buffer:
    stages: [compute]
    shares: texture
    spirv: *views
    hlsl: {by: index, after: [writable_image]}
    msl: {by: index, first: 8, after: [buffer]}
    glsl: {by: index, after: [buffer]}
  attribute: {slots: module, limit: 16}

samplers: separate

# On OpenGL blocks are plain uniforms, of which a stage may have few.
opengl_blocks: arrays
merge:
  MatgenFrame: [MatgenFrameGlobals, MatgenPass, MatgenLights, MatgenPreviousFrame]
  MatgenObject:
    [MatgenObjectGlobals, MatgenInstances, MatgenDeformation, MatgenBones, MatgenPreviousObject, MatgenPreviousInstances, MatgenPreviousBones]
arrays:
  MatgenLights: 16
  MatgenInstances: 16
  MatgenInstanceProperties: 16
  MatgenPreviousInstances: 16
  MatgenDeformation: 32
  MatgenBones: 64
  MatgenPreviousBones: 64
