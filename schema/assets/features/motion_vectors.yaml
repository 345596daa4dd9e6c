# It is apart from passes.yaml because a pass's `defines` take keyword bits, which are frozen.
format: 1
passes:
  motion_vectors:
    role: motion
    default: true
    source: passes/motion_vectors.hlsl
    defines: [MG_PASS_MOTION_VECTORS]
    outputs: [motion]
    include: [multi_compile_instancing]
    with: {dithercrossfade: crossfade}
