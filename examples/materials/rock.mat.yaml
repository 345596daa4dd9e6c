# Triplanar mapping: three projections blended by the normal, so the mesh needs no uv.
# Under `max_lod: 200`, as in the mobile profile, only the strongest projection is computed.
name: Triplanar rock
language: glsl
lighting: Standard
lod: 300
keywords: [fullforwardshadows]
properties:
  _Color: {type: color, default: [0.13, 0.1, 0.09]}
  _VeinColor: {type: color, default: [0.58, 0.44, 0.3]}
  _MossColor: {type: color, default: [0.07, 0.15, 0.015]}
  _Moss: {type: float, range: [0, 1], default: 0.45}
  _Scale: {type: float, default: 4}
  _MainTex: {type: texture2d, default: white}
source: rock.glsl
lods:
  - lod: 100
    keywords:
      - multi_compile: ONE_PROJECTION
