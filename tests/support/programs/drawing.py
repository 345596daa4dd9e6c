"""Puts random programs in one shader, as a material or for another compiler, and draws it."""

import ctypes as c
import json
from pathlib import Path

import numpy as np

from support import noise_draw
from support.noise_draw import NoiseDraw
from support.project import find_modules
from support.windows import COVERING

ROWS, COLUMNS = noise_draw.SIZE // 2, noise_draw.SIZE
BLOCK = np.random.default_rng(1).integers(-24, 25, (4 * ROWS + 8, 4)).astype(np.float32) / 4
INPUTS = BLOCK[: 4 * ROWS]  # then two matrices
PROPERTIES = {"_Inputs": {"type": "vec4", "count": len(INPUTS)}, "_Matrices": {"type": "mat4", "count": 2}}
FRAME = Path(__file__).with_name("frame.hlsl").read_text()
TEXTURES = "Texture2D _Flat; SamplerState sampler_Flat; TextureCube _Cube; SamplerState sampler_Cube; sampler2D _Old;\n"
AS_GLSL = "".join(f"#define {ours}{n} {theirs}vec{n}\n" for n in "234" for ours, theirs in [("float", ""), ("int", "i"), ("uint", "u"), ("bool", "b")]) + """
#define static
#define lerp mix
#define frac fract
#define fmod mod
#define saturate(x) clamp(x, 0.0, 1.0)
#define mul(a, b) ((a) * (b))
uniform sampler2D _Flat;
"""


def batches(programs, size=4):
    """By a name for their material. Larger shaders cost the compilers more for each program."""
    return {f"from{programs[at].seed}": programs[at : at + size] for at in range(0, len(programs), size)}


def body(programs):
    """Declares `float4 run(int2 pixel)`. Two rows of pixels share their inputs: llvmpipe 22 shades them together, and
    overwrites what one has taken out of a loop while the other goes on."""
    calls = "".join(f"if (pixel.x == {i}) {program.entry}();\n" for i, program in enumerate(programs))
    start = TEXTURES if programs[0].hlsl else AS_GLSL
    return f"{start}{FRAME}{''.join(p.text for p in programs)}float4 run(int2 pixel) {{\nbegin(pixel.y / 2);\n{calls}return end();\n}}\n"


def material(programs):
    hlsl = programs[0].hlsl
    stages = ("float4 vert(float4 p : POSITION) : SV_Position { return p; }\n"
              "float4 frag(float4 p : SV_Position) : SV_Target { return run(int2(p.xy)); }\n" if hlsl else
              "struct Link { vec4 position; };\nLink vert(vec4 vertex) { return Link(vertex); }\n"
              "vec4 frag(Link link) { return run(ivec2(gl_FragCoord.xy)); }\n")
    return json.dumps({
        "language": "hlsl" if hlsl else "glsl",
        "passes": [{"name": "programs", "vertex": "vert", "fragment": "frag"}],
        "keywords": [{"multi_compile": ["_", keyword]} for keyword in programs[0].keywords],
        "properties": PROPERTIES,
        "code": body(programs) + stages,
    })


def differing(programs, ours, theirs):
    """The programs whose columns differ. The hash must be equal, and the inexact total within the tolerance that was drawn."""
    ours, theirs = ours[:, : len(programs)], theirs[:, : len(programs)]
    agree = (ours[..., :2] == theirs[..., :2]).all(axis=-1) & (abs(ours[..., 2] - theirs[..., 2]) <= theirs[..., 3])
    return [program for program, same in zip(programs, agree.all(axis=0)) if not same]


class ProgramDraw(NoiseDraw):
    """Every slot has the same two textures, so it does not matter which a compiler picks."""

    def __init__(self):
        super().__init__()
        self.call("glDrawBuffers", 2, (c.c_uint * 2)(noise_draw.ATTACHMENT0, noise_draw.ATTACHMENT0 + 1))
        self.call("glEnable", noise_draw.SEAMLESS_CUBES)
        for kind, binding in ((noise_draw.TEXTURE_2D, 0x8069), (noise_draw.CUBE_MAP, 0x8514)):
            texture = c.c_int()
            self.call("glActiveTexture", noise_draw.TEXTURE0)
            self.call("glGetIntegerv", binding, c.byref(texture))
            for unit in range(noise_draw.TEXTURE_UNITS):
                self.call("glBindTextureUnit", unit, texture.value)
        self.upload(noise_draw.ARRAY_BUFFER, COVERING)
        self.call("glVertexAttribPointer", 0, 4, noise_draw.FLOAT, 0, 0, None)
        inputs = self.upload(noise_draw.UNIFORM_BUFFER, BLOCK)
        for slot in range(16):
            self.call("glBindBufferBase", noise_draw.UNIFORM_BUFFER, slot, inputs)

    def draw_glsl(self, folder, programs, keywords=()):
        """What Mesa's own compiler makes of the programs."""
        constants = "".join(f"const bool {name} = {str(name in keywords).lower()};\n" for name in programs[0].keywords)
        head = f"#version 450\n#define MESA\nlayout(std140, binding = 0) uniform Block {{ vec4 _Inputs[{len(INPUTS)}]; }};\n{constants}"
        vertex, fragment = folder / "direct.vert", folder / "direct.frag"
        vertex.write_text("#version 450\nlayout(location = 0) in vec4 p; void main() { gl_Position = p; }")
        fragment.write_text(head + body(programs) + "out vec4 result; void main() { result = run(ivec2(gl_FragCoord.xy)); }")
        self.shaders.pop(fragment, None)
        return self.draw(vertex, fragment, [0])[0]

    def draw_variant(self, output, name, keywords=()):
        files = [output.folder / module["files"]["glsl450"] for module in find_modules(output.materials[name], "programs", *keywords)]
        return self.draw(*files, [0])[0]
