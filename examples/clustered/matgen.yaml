# The gallery's materials, unchanged, under a pass of the engine's own.
#   python3 examples/clustered/lights.py > scene.json
#   matgen preview examples/clustered -t glsl450 --scene scene.json -o clustered.png
format: 1
materials: [../materials]
targets: [glsl450, hlsl, msl, spirv]
pass_files: [passes.yaml]
passes: [clustered, shadow_caster]
globals:
  _Wind: {type: vec4, default: [1, 0, 0.4, 0.03]}
