"""Draws random programs in Direct3D 11, with the inputs that ProgramDraw gives OpenGL."""

from support.noise_draw import CUBE_MAP, TEXTURE_2D
from support.programs.drawing import BLOCK, COLUMNS, INPUTS, ROWS, body
from support.project import find_modules


class Direct3DDraw:
    def __init__(self, windows, gl):
        self.windows, self.texels = windows, {"2d": gl.texels[0, TEXTURE_2D], "cube": gl.texels[0, CUBE_MAP]}
        for slot in range(8):
            windows.block(slot, BLOCK)

    def draw_source(self, programs, options=()):
        """What fxc makes of the programs themselves. /Gec lets it take Cg's samplers, as in Unity."""
        text = body(programs).replace("_Cube;", "_Cube : register(t1);", 1)
        for slot, kind in enumerate(["2d", "cube", "2d"]):
            self.windows.texture(slot, kind, self.texels[kind])
        text = text.replace("_Flat;", "_Flat : register(t0);", 1).replace("_Old;", "_Old : register(s2);", 1)
        main = "float4 main(float4 p : SV_Position) : SV_Target { return run(int2(p.xy)); }"
        return self.windows.fill(f"cbuffer Block {{ float4 _Inputs[{len(INPUTS)}]; float4x4 _Matrices[2]; }};\n{text}{main}", COLUMNS, 2 * ROWS, ["/Gec", *options])

    def draw_variant(self, output, name, keywords=()):
        """What fxc makes of matgen's HLSL."""
        for texture in output.materials[name]["textures"]:
            kind = "cube" if "cube" in texture["type"] else "2d"
            self.windows.texture(texture["targets"]["hlsl50"]["slot"], kind, self.texels[kind])
        _, fragment = find_modules(output.materials[name], "programs", *keywords)
        return self.windows.fill(output.text(fragment, "hlsl50"), COLUMNS, 2 * ROWS)
