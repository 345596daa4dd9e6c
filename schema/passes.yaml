# The built-in passes. A project's `pass_files` have this format; docs/passes.md describes it.
format: 1

# Keyword sets with the rules that tie them together. A hand-written pass gets a group by listing
# its name as an option.
groups:
  multi_compile_fog:
    keywords: [multi_compile: [_, FOG_LINEAR, FOG_EXP, FOG_EXP2]]
  multi_compile_instancing:
    keywords: [multi_compile: [_, INSTANCING_ON]]
  multi_compile_shadowcaster:
    keywords: [multi_compile: [SHADOWS_DEPTH, SHADOWS_CUBE]]
  crossfade:
    keywords: [multi_compile: [_, LOD_FADE_CROSSFADE]]
  hdr:
    keywords: [multi_compile: [_, UNITY_HDR_ON]]
  gi:
    keywords:
      - multi_compile: [_, LIGHTPROBE_SH]
      - multi_compile: [_, LIGHTMAP_ON]
      - multi_compile: [_, DIRLIGHTMAP_COMBINED]
      - multi_compile: [_, DYNAMICLIGHTMAP_ON]
      - multi_compile: [_, SHADOWS_SHADOWMASK]
    exclude:
      - LIGHTPROBE_SH and (LIGHTMAP_ON or DYNAMICLIGHTMAP_ON)
      - (DIRLIGHTMAP_COMBINED or SHADOWS_SHADOWMASK) and not LIGHTMAP_ON
  multi_compile_fwdbase:
    include: [gi]
    keywords:
      - multi_compile: DIRECTIONAL
      - multi_compile: [_, VERTEXLIGHT_ON]
      - multi_compile: [_, SHADOWS_SCREEN]
    exclude:
      - VERTEXLIGHT_ON and (LIGHTMAP_ON or DYNAMICLIGHTMAP_ON)
  multi_compile_fwdadd:
    keywords: [multi_compile: [DIRECTIONAL, DIRECTIONAL_COOKIE, POINT, POINT_COOKIE, SPOT]]
  multi_compile_fwdadd_fullshadows:
    include: [multi_compile_fwdadd]
    keywords:
      - multi_compile: [_, SHADOWS_SCREEN, SHADOWS_CUBE, SHADOWS_DEPTH]
      - multi_compile: [_, SHADOWS_SOFT]
    exclude:
      - SHADOWS_SCREEN and not (DIRECTIONAL or DIRECTIONAL_COOKIE)
      - SHADOWS_CUBE and not (POINT or POINT_COOKIE)
      - SHADOWS_DEPTH and not SPOT
      - SHADOWS_SOFT and not (SHADOWS_CUBE or SHADOWS_DEPTH)

passes:
  forward_base:
    path: forward
    role: base
    default: true
    source: passes/forward_base.hlsl
    defines: [UNITY_PASS_FORWARDBASE]
    outputs: [color]
    include: [multi_compile_fwdbase, multi_compile_fog, multi_compile_instancing]
    unlit: [multi_compile_fog, multi_compile_instancing]
    with: {dithercrossfade: crossfade}
  forward_add:
    path: forward
    role: additive
    default: true
    needs: [lighting]
    source: passes/forward_add.hlsl
    defines: [UNITY_PASS_FORWARDADD]
    outputs: [color]
    include: [multi_compile_fwdadd, multi_compile_fog]
    with: {fullforwardshadows: multi_compile_fwdadd_fullshadows, dithercrossfade: crossfade}
  forward_single:
    path: forward
    role: base
    source: passes/forward_single.hlsl
    defines: [UNITY_PASS_FORWARDBASE, MG_PASS_FORWARD_SINGLE]
    outputs: [color]
    include: [gi, multi_compile_fog, multi_compile_instancing]
    keywords:
      - multi_compile: [_, SHADOWS_SCREEN]
      - multi_compile: [_, _ADDITIONAL_LIGHTS_VERTEX, _ADDITIONAL_LIGHTS]
      - multi_compile: [_, _SCREEN_SPACE_OCCLUSION]
    unlit: [multi_compile_fog, multi_compile_instancing]
    with: {dithercrossfade: crossfade}
  deferred:
    path: deferred
    role: gbuffer
    default: true
    needs: [opaque, deferred_lighting]
    source: passes/deferred.hlsl
    defines: [UNITY_PASS_DEFERRED]
    outputs: [diffuse_occlusion, specular_smoothness, normal_model, emission, shadow_mask]
    include: [gi, hdr, multi_compile_instancing]
    with: {dithercrossfade: crossfade}
  prepass_base:
    path: prepass
    role: gbuffer
    needs: [opaque, prepass_lighting]
    source: passes/prepass_base.hlsl
    defines: [UNITY_PASS_PREPASSBASE]
    outputs: [normal_specular]
    include: [multi_compile_instancing]
    with: {dithercrossfade: crossfade}
  prepass_final:
    path: prepass
    role: resolve
    needs: [opaque, prepass_lighting]
    source: passes/prepass_final.hlsl
    defines: [UNITY_PASS_PREPASSFINAL]
    outputs: [color]
    include: [gi, hdr, multi_compile_fog, multi_compile_instancing]
    with: {dithercrossfade: crossfade}
  shadow_caster:
    role: shadow
    default: true
    needs: [caster]
    source: passes/shadow_caster.hlsl
    defines: [UNITY_PASS_SHADOWCASTER]
    outputs: [light_distance]
    include: [multi_compile_shadowcaster, multi_compile_instancing]
    with: {dithercrossfade: crossfade}
  depth_only:
    role: depth
    source: passes/depth_only.hlsl
    defines: [MG_PASS_DEPTH_ONLY]
    include: [multi_compile_instancing]
    with: {dithercrossfade: crossfade}
  meta:
    role: meta
    default: true
    source: passes/meta.hlsl
    defines: [UNITY_PASS_META]
    outputs: [color]
    state: {cull: off, depth_test: always, depth_write: false}

# What each option takes away. `remove` drops the variants that have a keyword, and `drop` the
# passes that have a role.
options:
  noambient: {remove: [LIGHTPROBE_SH]}
  novertexlights: {remove: [VERTEXLIGHT_ON, _ADDITIONAL_LIGHTS_VERTEX, LIGHTPROBE_SH], path: forward}
  nolightmap: {remove: [LIGHTMAP_ON, DYNAMICLIGHTMAP_ON], drop: [meta]}
  nodynlightmap: {remove: [DYNAMICLIGHTMAP_ON]}
  nodirlightmap: {remove: [DIRLIGHTMAP_COMBINED]}
  noshadowmask: {remove: [SHADOWS_SHADOWMASK]}
  nofog: {remove: [FOG_LINEAR, FOG_EXP, FOG_EXP2]}
  noinstancing: {remove: [INSTANCING_ON]}
  noshadow:
    remove: [SHADOWS_SCREEN, SHADOWS_CUBE, SHADOWS_DEPTH, SHADOWS_SOFT, SHADOWS_SHADOWMASK]
    except: [shadow]
  noforwardadd: {drop: [additive]}
  nometa: {drop: [meta]}
