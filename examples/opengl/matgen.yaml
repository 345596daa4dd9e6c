materials: [materials]
targets: [glsl]
emit: [pack, header]
passes: [forward_base, forward_add, shadow_caster]
skip: [LIGHTMAP_ON, DYNAMICLIGHTMAP_ON, LIGHTPROBE_SH, VERTEXLIGHT_ON, INSTANCING_ON,
       FOG_LINEAR, FOG_EXP, FOG_EXP2]
