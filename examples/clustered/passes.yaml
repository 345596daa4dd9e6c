format: 1
passes:
  clustered:
    path: forward
    role: base
    source: clustered.hlsl
    defines: [UNITY_PASS_FORWARDBASE]
    outputs: [color]
    include: [multi_compile_instancing]
    keywords:
      - multi_compile: [_, LIGHTPROBE_SH]
      - multi_compile: [_, SHADOWS_SCREEN]
      - multi_compile: [_, FOG_EXP2]
