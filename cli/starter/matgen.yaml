# `matgen build` builds this project; `matgen report` counts its variants.
format: 1
materials: [materials]
targets: [glsl, hlsl, msl]   # also essl and spirv
output: matgen-out

# Name the passes that your engine draws, and keywords that it never sets, to build less:
# passes: [forward_base, forward_add, shadow_caster]
# skip: [DYNAMICLIGHTMAP_ON, FOG_EXP]
