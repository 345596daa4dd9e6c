format: 1
materials: [materials, "materials/*.compute"]
bindings: sdl3
targets: [spirv]
emit: [pack, header]

# What this engine draws: a sun with a shadow map, and lamps, all in one pass.
passes: [forward_single, shadow_caster]
skip: [LIGHTMAP_ON, DYNAMICLIGHTMAP_ON, LIGHTPROBE_SH, FOG_LINEAR, FOG_EXP, FOG_EXP2, SHADOWS_CUBE,
       _ADDITIONAL_LIGHTS_VERTEX, _SCREEN_SPACE_OCCLUSION]
