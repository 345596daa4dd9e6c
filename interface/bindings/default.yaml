# For an engine that talks to OpenGL, Vulkan, Direct3D or Metal itself. Released slots are frozen.
format: 1

kinds:
  block:
    slots: fixed
    limit: 14
    spirv: &by_rate {set: &rates {frame: 0, pass: 1, material: 2, object: 3}, by: id}
    hlsl: {set: *rates}
  texture:
    slots: fixed
    limit: 16
    globals: last
    spirv: *by_rate
    hlsl: {set: *rates}
  image:
    slots: fixed
    limit: 8
    spirv: *by_rate
    hlsl: {set: *rates, first: 24}
    msl: {first: 16}
  buffer:
    slots: fixed
    limit: 7
    spirv: *by_rate
    hlsl: {set: *rates, first: 16}
    msl: {first: 9}
  writable_image:
    shares: image
    spirv: *by_rate
    hlsl: {set: *rates, by: index, first: &past_targets {fragment: 4}}
    msl: {first: 16}
  writable_buffer:
    shares: buffer
    spirv: *by_rate
    hlsl: {set: *rates, by: index, first: *past_targets, after: [writable_image]}
    msl: {first: 9}
  attribute: {slots: fixed, limit: 16}

# What shares a slot never meets in a stage of a built-in pass. On Metal the features' blocks keep
# clear of the buffers, and on OpenGL the morph texture of the fragment stage's.
slots:
  MatgenFrame: 0
  MatgenFrameGlobals: 1
  MatgenPass: 2
  MatgenLights: 3
  MatgenMaterial: 4
  MatgenObject: 5
  MatgenObjectGlobals: 6
  MatgenInstances: 7
  MatgenInstanceProperties: 8
  MatgenDeformation: {slot: 9, msl: 30}
  MatgenBones: {slot: 10, msl: 29}
  MatgenPreviousFrame: {slot: 11, msl: 28}
  MatgenPreviousObject: {slot: 12, msl: 27}
  MatgenPreviousInstances: 3
  MatgenPreviousBones: {slot: 13, msl: 26}
  mg_Lightmap: 8
  mg_LightmapDirection: 9
  mg_ShadowMask: 10
  mg_DynamicLightmap: 11
  mg_DynamicLightmapDirection: 12
  mg_ReflectionProbe: 13
  mg_ShadowMap: 14
  mg_ScreenOcclusion: 15
  mg_Cookie: 8
  mg_CookieCube: 9
  mg_ShadowCube: 10
  mg_LightBuffer: 15
  mg_MorphDeltas: {slot: 15, glsl: 16}
