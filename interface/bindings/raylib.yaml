# raylib, which sets uniforms and feeds attributes that have the names and locations of rlgl.h.
format: 1
extends: default

opengl_blocks: uniforms
arrays:
  MatgenLights: 16
  MatgenInstances: 16
  MatgenInstanceProperties: 16
  MatgenPreviousInstances: 16
  MatgenBones: 128
  MatgenPreviousBones: 128
attribute_types: float

slots:
  mg_position: 0
  mg_texcoord0: 1
  mg_normal: 2
  mg_color: 3
  mg_tangent: 4
  mg_texcoord1: 5
  mg_bone_indices: 7
  mg_bone_weights: 8
  # A texture's slot is the material map that raylib binds there. Maps 7 to 9 are cubes.
  _MainTex: 0
  _MetallicGlossMap: 1
  _BumpMap: 2
  _OcclusionMap: 4
  _EmissionMap: 5
  _ParallaxMap: 6
  _Cube: 7
  mg_ReflectionProbe: 9
  mg_LightmapDirection: 13
  mg_CookieCube: 13

names:
  mg_position: vertexPosition
  mg_texcoord0: vertexTexCoord
  mg_normal: vertexNormal
  mg_color: vertexColor
  mg_tangent: vertexTangent
  mg_texcoord1: vertexTexCoord2
  mg_bone_indices: vertexBoneIndices
  mg_bone_weights: vertexBoneWeights
  mg_View: matView
  mg_Projection: matProjection
  mg_ObjectToWorld: matModel
  mg_Bones: boneMatrices
  _Color: colDiffuse
  _MainTex: texture0
  _MetallicGlossMap: texture1
  _BumpMap: texture2

derived:
  mg_ViewProjection: matProjection * matView
  mg_InverseView: inverse(matView)
  mg_InverseProjection: inverse(matProjection)
  mg_WorldToObject: transpose(matNormal)
  mg_InstanceToWorld: instanceTransform
  mg_WorldToInstance: inverse(instanceTransform)
