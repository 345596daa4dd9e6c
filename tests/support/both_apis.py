"""Draws a variant with the same noise for inputs in OpenGL and, from fxc's bytecode, in Direct3D 11."""

import numpy as np

from support.noise_draw import CUBE_MAP, SEAMLESS_CUBES, SHADOW_SLOT, SIZE, TARGETS, TEXTURE_2D, NoiseDraw

UPPER_LEFT, ZERO_TO_ONE = 0x8CA2, 0x935F


class BothApis:
    """The output needs the targets glsl450 and hlsl50."""

    def __init__(self, windows, output):
        self.windows, self.output, self.gl = windows, output, NoiseDraw()
        self.gl.call("glClipControl", UPPER_LEFT, ZERO_TO_ONE)
        self.gl.call("glEnable", SEAMLESS_CUBES)
        for attribute in output.interface["attributes"]:
            if (at := attribute["location"]) in self.gl.corners:
                windows.attribute(at, attribute["semantic"], attribute["semantic_index"], self.gl.corners[at])

    def bind(self, material, modules):
        used = {name for module in modules for name in module["blocks"]}
        blocks = [block for block in self.output.interface["blocks"] + material["blocks"] if block["name"] in used]
        textures = [each for module in modules for i in module["bindings"] if (each := material["bindings"][i])["kind"] == "texture"]
        self.gl.fill_blocks(blocks)
        for block in blocks:
            self.windows.block(block["targets"]["hlsl50"]["slot"], self.gl.blocks[block["name"]])
        for texture in textures:
            cube = "cube" in texture["type"]
            kind = "cube" if cube else "shadow" if texture["slot"] == SHADOW_SLOT else "2d"
            self.windows.texture(texture["targets"]["hlsl50"]["binding"], kind, self.gl.texels[texture["slot"], CUBE_MAP if cube else TEXTURE_2D])

    def compare(self, material, variant):
        """Fails unless the pictures agree. Gives OpenGL's, one for each render target."""
        modules = [material["modules"][variant[stage]] for stage in ("vertex", "fragment")]
        targets = modules[1]["render_targets"]
        self.bind(material, modules)
        expected = self.gl.draw(*(self.output.folder / module["files"]["glsl450"] for module in modules), targets)
        drawn = self.windows.draw(*(self.windows.compile_module(self.output, module) for module in modules), SIZE, SIZE, TARGETS)
        np.testing.assert_allclose(drawn[targets], expected, rtol=2e-3, atol=2e-4, equal_nan=False,
                                   err_msg=f"{material['name']} {variant['keywords']}")
        return expected
