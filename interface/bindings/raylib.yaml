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
  mg_WorldToObject: transpose(matNormal)
