# The gallery. `matgen build examples` builds it for desktops, and `--profile mobile` for phones.
format: 1
materials: [materials]
targets: [glsl, hlsl, msl]

# The engine sets these once, and every material sees them.
globals:
  _Wind: {type: vec4, scope: frame, default: [1, 0, 0.4, 0.03], label: "xyz: direction; w: strength"}

profiles:
  mobile:
    targets: [essl]
    lighting: {Standard: MetallicBlinnPhong}
    max_lod: 200
    passes: [forward_base, forward_add, shadow_caster, outline]
    skip: [DYNAMICLIGHTMAP_ON, DIRLIGHTMAP_COMBINED, SHADOWS_SOFT, FOG_EXP, FOG_EXP2]
