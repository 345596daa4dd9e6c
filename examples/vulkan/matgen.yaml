format: 1
materials: [materials]
targets: [spirv]
emit: [pack, header]
late: all  # material.c sets them as specialisation constants

# What this engine draws. It has no lightmaps, probes, fog, instancing or cookies, and only its sun
# casts shadows.
passes: [forward_base, forward_add, shadow_caster]
skip: [LIGHTMAP_ON, DYNAMICLIGHTMAP_ON, LIGHTPROBE_SH, VERTEXLIGHT_ON, FOG_LINEAR, FOG_EXP, FOG_EXP2,
       INSTANCING_ON, DIRECTIONAL_COOKIE, POINT_COOKIE, SPOT, SHADOWS_CUBE]
