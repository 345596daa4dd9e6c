"""A `post` tool: compiles matgen's HLSL to SPIR-V that examples/vulkan can draw.

It binds as Direct3D would, never by name: resources by register, attributes by semantic, and varyings
by their order in the signature. Usage: hlsl_to_vulkan.py TABLE.json STAGE INPUT OUTPUT
"""

import json
import re
import subprocess
import sys

table, stage, source, result = sys.argv[1:]
places = json.load(open(table))

text = re.sub(r"register\((.+?)\)", lambda m: f"register({places[m[1]]})", open(source).read())
if stage.startswith("vert"):
    inputs = re.search(r"struct SPIRV_Cross_Input\s*{[^}]*}", text)[0]
    located = re.sub(r".* : (?!SV_)(\w+);", lambda m: f"[[vk::location({places[m[1]]})]] {m[0]}", inputs)
    text = text.replace(inputs, located)
command = ["glslc", "-x", "hlsl", f"-fshader-stage={stage}", "-fauto-map-locations", "-", "-o", result]
sys.exit(subprocess.run(command, input=text.encode()).returncode)
