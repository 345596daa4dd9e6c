"""Draws a pair of GLSL 4.5 shaders with arbitrary but fixed inputs, to compare two compiles of one
variant. The picture means nothing; that two are equal does."""

import ctypes as c

import numpy as np

from support import gl

SIZE, TARGETS, TEXTURE_UNITS, SHADOW_SLOT = 16, 5, 48, 14
TEXTURE_2D, CUBE_MAP, CUBE_FACE, TEXTURE0 = 0x0DE1, 0x8513, 0x8515, 0x84C0
RGBA, RGBA32F, FLOAT, DEPTH, DEPTH32F = 0x1908, 0x8814, 0x1406, 0x1902, 0x8CAC
MIN_FILTER, LINEAR, COMPARE_MODE, COMPARE_TO_TEXTURE = 0x2801, 0x2601, 0x884C, 0x884E
ARRAY_BUFFER, UNIFORM_BUFFER, STATIC_DRAW = 0x8892, 0x8A11, 0x88E4
FRAMEBUFFER, ATTACHMENT0, COLOR_BIT, TRIANGLES = 0x8D40, 0x8CE0, 0x4000, 4
SEAMLESS_CUBES = 0x884F


def pointer(array):
    return array.ctypes.data_as(c.c_void_p)


class NoiseDraw(gl.Linker):
    def __init__(self):
        super().__init__(es=False)
        self.random = np.random.default_rng(1)
        # What was uploaded, for another API to draw the same: by (slot, kind), by location, and by name.
        self.texels, self.corners, self.blocks = {}, {}, {}
        self.make_targets()
        self.make_textures()
        self.make_triangle()

    def noise(self, *shape):
        return self.random.uniform(0.1, 0.9, shape).astype(np.float32)

    def make_targets(self):
        self.call("glBindFramebuffer", FRAMEBUFFER, self.create("Framebuffer"))
        for index in range(TARGETS):
            texture = self.create("Texture")
            self.call("glBindTexture", TEXTURE_2D, texture)
            self.call("glTexStorage2D", TEXTURE_2D, 1, RGBA32F, SIZE, SIZE)
            self.call("glFramebufferTexture", FRAMEBUFFER, ATTACHMENT0 + index, texture, 0)
        self.call("glDrawBuffers", TARGETS, (c.c_uint * TARGETS)(*range(ATTACHMENT0, ATTACHMENT0 + TARGETS)))
        self.call("glViewport", 0, 0, SIZE, SIZE)

    def make_textures(self):
        """A unit and the one 16 above it hold the same textures: a slot, and its Vulkan binding."""
        for slot in range(16):
            for kind, faces in ((TEXTURE_2D, [TEXTURE_2D]), (CUBE_MAP, range(CUBE_FACE, CUBE_FACE + 6))):
                texture = self.create("Texture")
                for unit in range(slot, TEXTURE_UNITS, 16):
                    self.call("glActiveTexture", TEXTURE0 + unit)
                    self.call("glBindTexture", kind, texture)
                shadow = slot == SHADOW_SLOT and kind == TEXTURE_2D
                self.texels[slot, kind] = self.noise(len(faces), 4, 4, 4)
                for face, texels in zip(faces, self.texels[slot, kind]):
                    self.call("glTexImage2D", face, 0, DEPTH32F if shadow else RGBA32F, 4, 4, 0, DEPTH if shadow else RGBA, FLOAT, pointer(texels))
                self.call("glTexParameteri", kind, MIN_FILTER, LINEAR)
                if shadow:
                    self.call("glTexParameteri", kind, COMPARE_MODE, COMPARE_TO_TEXTURE)

    def upload(self, kind, data):
        buffer = self.create("Buffer")
        self.call("glBindBuffer", kind, buffer)
        self.call("glBufferData", kind, c.c_ssize_t(data.nbytes), pointer(data), STATIC_DRAW)
        return buffer

    def make_triangle(self):
        self.call("glBindVertexArray", self.create("VertexArray"))
        for location in range(8):
            corners = np.float32([[-1, -1, 0.2, 1], [1, -1, 0.3, 1], [0, 1, 0.1, 1]])
            self.corners[location] = self.noise(3, 4) if location else corners
            self.upload(ARRAY_BUFFER, self.corners[location])
            self.call("glVertexAttribPointer", location, 4, FLOAT, 0, 0, None)
            self.call("glEnableVertexAttribArray", location)

    def fill_blocks(self, blocks):
        """Matrices are near the identity, so that the triangle stays in view, and integers are 1."""
        for block in blocks:
            data = self.blocks[block["name"]] = self.noise(max(block["size"] // 4, 4))
            for member in block["members"]:
                part = data[member["offset"] // 4 : (member["offset"] + member["size"]) // 4]
                if member["type"] == "mat4":
                    part[:] = np.tile(np.eye(4).ravel(), len(part) // 16) + (part - 0.5) / 10
                elif member["type"][0] in "iub":
                    part.view(np.int32)[:] = 1
                elif member["name"] in ("mg_LightFalloff", "mg_ShadowBias"):
                    part *= 0.2
            self.call("glBindBufferBase", UNIFORM_BUFFER, block["binding"], self.upload(UNIFORM_BUFFER, data))

    def draw(self, vertex, fragment, targets):
        """The given render targets. A pixel that was not drawn is -1."""
        program = self.call("glCreateProgram")
        self.call("glAttachShader", program, self.shader(gl.GL_VERTEX_SHADER, vertex))
        self.call("glAttachShader", program, self.shader(gl.GL_FRAGMENT_SHADER, fragment))
        self.call("glLinkProgram", program)
        self.check("Program", program, gl.GL_LINK_STATUS, fragment)
        self.call("glUseProgram", program)
        self.call("glClearColor", *[c.c_float(-1)] * 4)
        self.call("glClear", COLOR_BIT)
        self.call("glDrawArrays", TRIANGLES, 0, 3)
        pictures = np.zeros((len(targets), SIZE, SIZE, 4), np.float32)
        for picture, target in zip(pictures, targets):
            self.call("glReadBuffer", ATTACHMENT0 + target)
            self.call("glReadPixels", 0, 0, SIZE, SIZE, RGBA, FLOAT, pointer(picture))
        assert self.call("glGetError") == 0
        return pictures
