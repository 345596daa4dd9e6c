# What the engine supplies. Offsets follow from the order here, and released layouts are frozen:
# add members only at the end of a block. docs/engine.md explains each of them.
format: 1

blocks:
  MatgenFrame:
    id: 0
    rate: frame
    members:
      mg_ViewProjection: {type: mat4, label: World space to clip space}
      mg_View: {type: mat4, label: World space to view space}
      mg_InverseView: {type: mat4, label: View space to world space}
      mg_Projection: {type: mat4, label: View space to clip space}
      mg_InverseProjection: {type: mat4, label: Clip space to view space}
      mg_CameraPosition: {type: vec4, label: "xyz: in world space"}
      mg_Time: {type: vec4, label: "t / 20, t, 2t, 3t, in seconds"}
      mg_DeltaTime: {type: vec4, label: "dt, 1 / dt, smoothed dt, 1 / smoothed dt"}
      mg_ProjectionParams: {type: vec4, label: "1 if screen v grows with clip y, else -1; near; far; 1 / far"}
      mg_ScreenParams: {type: vec4, label: "width, height, 1 + 1 / width, 1 + 1 / height"}
      mg_DepthParams: {type: vec4, label: "For a stored depth d: eye depth / far is 1 / (x d + y), and eye depth is 1 / (z d + w)"}
      mg_OrthoParams: {type: vec4, label: "half width, half height, unused, 1 if the camera is orthographic"}
      mg_FogColor: {type: color, label: Linear}
      mg_FogParams: {type: vec4, label: "density / sqrt(ln 2), density / ln 2, -1 / (end - start), end / (end - start)"}
      mg_AmbientColor: {type: color, label: Flat ambient light where there is no probe or lightmap}
  MatgenFrameGlobals: {id: 1, rate: frame}
  MatgenPass:
    id: 2
    rate: pass
    members:
      mg_LightPosition: {type: vec4, label: "The direction to the light with w = 0, or its position with w = 1"}
      mg_LightColor: {type: color, label: Linear colour times intensity}
      mg_LightFalloff: {type: vec4, label: "1 / range^2; for a spot 1 / (cos inner - cos outer) and -cos outer times that, else 0 and 1"}
      mg_LightAxis: {type: vec4, label: "xyz: the direction in which a spot shines"}
      mg_LightMaskChannel: {type: vec4, label: "1 in the light's channel of the shadow mask; all 0 for none"}
      mg_WorldToCookie: {type: mat4, label: "To cookie uv (xy / w), or for a point light to the cube's direction"}
      mg_WorldToShadow: {type: mat4, count: 4, label: "Per cascade: to shadow-map uv and stored depth (xyz / w). A spot uses the first"}
      mg_ShadowSplits: {type: vec4, label: "The eye depth at which each cascade ends; beyond w nothing is shadowed"}
      mg_ShadowParams: {type: vec4, label: "strength; soft filter radius (in uv, or in radians for a cube); cube bias as a share of the range"}
      mg_ShadowBias: {type: vec4, label: "World units that casters move: x away from the light, y against the normal"}
      mg_OcclusionParams: {type: vec4, label: "x: how much screen-space occlusion dims direct light, 0 to 1"}
      mg_MetaControl: {type: vec4, label: "Weights of albedo and of emission; z is 1 to lay out by the dynamic lightmap's uv; w is 1 if texture v grows with clip y, else -1"}
  MatgenLights:
    id: 3
    rate: pass
    members:
      mg_LightCounts: {type: ivec4, label: "x: directional lights, which come first; y: point and spot lights after them"}
      mg_LightPositions: {type: vec4, count: 64, label: As mg_LightPosition}
      mg_LightColors: {type: color, count: 64, label: As mg_LightColor}
      mg_LightFalloffs: {type: vec4, count: 64, label: As mg_LightFalloff}
      mg_LightAxes: {type: vec4, count: 64, label: As mg_LightAxis}
      mg_LightMaskChannels: {type: vec4, count: 64, label: As mg_LightMaskChannel}
      mg_LightLayers: {type: uvec4, count: 64, label: "x: the rendering layers that the light reaches"}
  MatgenMaterial: {id: 4, rate: material}
  MatgenObject:
    id: 5
    rate: object
    members:
      mg_ObjectToWorld: {type: mat4, label: Object space to world space}
      mg_WorldToObject: {type: mat4, label: Its inverse}
      mg_Probe: {type: vec4, count: 7, label: "Spherical harmonics: linear and constant terms for r, g, b; quadratic terms for r, g, b; the x^2 - y^2 term"}
      mg_ProbeOcclusion: {type: vec4, label: The shadow mask of an object without a lightmap}
      mg_VertexLightPositions: {type: vec4, count: 4, label: "xyz: position; w: 1 / range^2"}
      mg_VertexLightColors: {type: color, count: 4, label: Black for an unused light}
      mg_LightmapST: {type: vec4, label: Scale and offset of the second uv set}
      mg_DynamicLightmapST: {type: vec4, label: Scale and offset of the third uv set}
      mg_ReflectionParams: {type: vec4, label: "Intensity; the mip level that is fully rough"}
      mg_LodFade: {type: vec4, label: "x: the share of pixels kept; a negative share keeps the pixels that 1 + x drops"}
      mg_RenderingLayers: {type: uint, label: The object's rendering layers}
  MatgenObjectGlobals: {id: 6, rate: object}
  MatgenInstances:
    id: 7
    rate: object
    members:
      mg_InstanceToWorld: {type: mat4, count: 128, label: mg_ObjectToWorld of each instance}
      mg_WorldToInstance: {type: mat4, count: 128, label: mg_WorldToObject of each instance}
  MatgenInstanceProperties: {id: 8, rate: object}

  # A project has the rest only with one of the features in `with`, and the one in `and`.
  # Where the binding layout keeps bones in buffers, a block's one array is a buffer with `buffer_id`.
  MatgenDeformation:
    id: 9
    rate: object
    with: [skinning, morphing]
    members:
      mg_BoneParams: {type: ivec4, label: "x: the draw's first bone; y: its first in mg_PreviousBones; z: how many bones further each next instance starts"}
      mg_MorphParams: {type: ivec4, label: "x: the targets in mg_MorphWeights; y: the vertices in a row of mg_MorphDeltas; z: the index of the mesh's first vertex"}
      mg_MorphWeights: {type: vec4, count: 64, label: "x: a target's weight; y: its weight in the last frame; z: its first row in mg_MorphDeltas"}
  MatgenBones:
    id: 10
    buffer_id: 49
    rate: object
    with: [skinning]
    members:
      mg_Bones: {type: mat4, count: 256, label: "From the mesh's vertices to object space: the joint's transform times its inverse bind matrix"}
  MatgenPreviousFrame:
    id: 11
    rate: frame
    with: [motion_vectors]
    members:
      mg_PreviousViewProjection: {type: mat4, label: The last frame's mg_ViewProjection}
      mg_PreviousView: {type: mat4, label: The last frame's mg_View}
      mg_PreviousProjection: {type: mat4, label: The last frame's mg_Projection}
      mg_PreviousCameraPosition: {type: vec4, label: The last frame's mg_CameraPosition}
      mg_PreviousTime: {type: vec4, label: The last frame's mg_Time}
      mg_Jitter: {type: vec4, label: "What jitter adds to clip xy / w: xy in this frame's projection, zw in the last frame's"}
  MatgenPreviousObject:
    id: 12
    rate: object
    with: [motion_vectors]
    members:
      mg_PreviousObjectToWorld: {type: mat4, label: The last frame's mg_ObjectToWorld}
  MatgenPreviousInstances:
    id: 13
    rate: object
    with: [motion_vectors]
    members:
      mg_PreviousInstanceToWorld: {type: mat4, count: 128, label: The last frame's mg_InstanceToWorld}
  MatgenPreviousBones:
    id: 14
    buffer_id: 50
    rate: object
    with: [motion_vectors]
    and: skinning
    members:
      mg_PreviousBones: {type: mat4, count: 256, label: The last frame's mg_Bones}

# Ids 16 to 23 are for the textures of materials and projects. Slots come from bindings/.
textures:
  mg_Lightmap: {type: texture2d, id: 24, rate: object, sampler: linear_clamp, label: Linear irradiance}
  mg_LightmapDirection: {type: texture2d, id: 25, rate: object, sampler: linear_clamp, label: "rgb: the main direction * 0.5 + 0.5; a: what half-Lambert gives for the unmapped normal"}
  mg_ShadowMask: {type: texture2d, id: 26, rate: object, sampler: linear_clamp, label: "Baked visibility, one light to a channel"}
  mg_DynamicLightmap: {type: texture2d, id: 27, rate: object, sampler: linear_clamp, label: Linear irradiance}
  mg_DynamicLightmapDirection: {type: texture2d, id: 28, rate: object, sampler: linear_clamp, label: As mg_LightmapDirection}
  mg_ReflectionProbe: {type: cubemap, id: 29, rate: object, sampler: trilinear_clamp, label: "Linear radiance, rougher with each mip level"}
  mg_ShadowMap: {type: shadow2d, id: 30, rate: pass, sampler: compare_linear_clamp, label: Depth from a directional or spot light}
  mg_ScreenOcclusion: {type: texture2d, id: 31, rate: pass, sampler: linear_clamp, label: "r: ambient visibility"}
  mg_Cookie: {type: texture2d, id: 40, rate: pass, sampler: linear_repeat, label: "a: the share of light let through; white for a spot without one"}
  mg_CookieCube: {type: cubemap, id: 41, rate: pass, sampler: linear_clamp, label: "a: the share of light let through"}
  mg_ShadowCube: {type: cubemap, id: 42, rate: pass, sampler: nearest_clamp, label: "r: distance from the light, as a share of its range"}
  mg_LightBuffer: {type: texture2d, id: 47, rate: pass, sampler: nearest_clamp, label: "rgb: diffuse light; a: specular light; exp2(-x) without UNITY_HDR_ON"}
  mg_MorphDeltas: {type: texture2d, id: 48, rate: object, with: [morphing], sampler: nearest_clamp, label: "rgb of three texels for each vertex: what a target adds to its position, normal and tangent"}
