"""An OpenGL engine that runs compute passes and draws with buffers, from reflection alone."""

import ctypes as c

import numpy as np

from support import gl
from support.project import find_pass

COMPUTE_SHADER, UNIFORM_BUFFER, STORAGE_BUFFER, STORAGE_BLOCK = 0x91B9, 0x8A11, 0x90D2, 0x92E6
TEXTURE0, READ_WRITE, FRAMEBUFFER, ATTACHMENT0 = 0x84C0, 0x88BA, 0x8D40, 0x8CE0
FLOAT, INT, UINT, BYTE, RGBA, RGBA_INTEGER, RED, RED_INTEGER, DEPTH = 0x1406, 0x1404, 0x1405, 0x1401, 0x1908, 0x8D99, 0x1903, 0x8D94, 0x1902
# By numpy's type and the number of channels: the name, the format, its channels and their type.
FORMATS = {
    ("float32", 4): ("rgba32f", 0x8814, RGBA, FLOAT),
    ("uint8", 4): ("rgba8", 0x8058, RGBA, BYTE),
    ("int32", 4): ("rgba32i", 0x8D82, RGBA_INTEGER, INT),
    ("uint32", 4): ("rgba32ui", 0x8D70, RGBA_INTEGER, UINT),
    ("float32", 1): ("r32f", 0x822E, RED, FLOAT),
    ("uint32", 1): ("r32ui", 0x8236, RED_INTEGER, UINT),
}
SHAPES = {"cubemap_array": 0x9009, "2d_array": 0x8C1A, "2d_ms": 0x9100, "3d": 0x806F, "2d": 0x0DE1}
FILTERS, WRAPS = {"nearest": 0x2600, "linear": 0x2601}, {"repeat": 0x2901, "clamp": 0x812F, "mirror": 0x8370}


def pointer(array):
    return c.c_void_p(array.ctypes.data)


def find_variant(material, pass_name, *keywords):
    (variant,) = [v for v in find_pass(material, pass_name)["variants"] if set(v["keywords"]) == set(keywords)]
    return variant


def bindings_of(material, module):
    return [material["bindings"][index] for index in module["bindings"]]


class Computer(gl.Linker):
    """`data` is by name: a uniform's words, a buffer's array, or texels by (layer,) row, column and channel.
    `states` has the sampler state of what reflection leaves to the engine; the default is nearest_clamp."""

    def __init__(self, target="glsl450"):
        super().__init__(es=target.startswith("essl"))
        self.target = target

    def dispatch(self, output, pass_name, data, groups=(1, 1, 1), keywords=(), material=None, states=None):
        """Gives the buffers and images as the pass leaves them."""
        material = output.materials[material] if material else output.material
        module = material["modules"][find_variant(material, pass_name, *keywords)["compute"]]
        self.prepare(output, material, {COMPUTE_SHADER: module}, data, states or {})
        self.call("glDispatchCompute", *groups)
        return self.results()

    def draw(self, output, pass_name, data, width):
        """One triangle without attributes. Gives a row of pixels, then the buffers and images."""
        variant, modules = find_variant(output.material, pass_name), output.material["modules"]
        stages = {gl.GL_VERTEX_SHADER: modules[variant["vertex"]], gl.GL_FRAGMENT_SHADER: modules[variant["fragment"]]}
        picture = np.zeros((1, width, 4), np.float32)
        target = self.texture("2d", picture)
        self.prepare(output, output.material, stages, data, {})
        self.attach(target)
        self.call("glBindVertexArray", self.create("VertexArray"))
        self.call("glViewport", 0, 0, width, 1)
        self.call("glDrawArrays", 4, 0, 3)
        return self.read_texels(target, picture)[0], self.results()

    def prepare(self, output, material, stages, data, states):
        self.program, self.readers, self.units = self.call("glCreateProgram"), {}, 0
        for stage, module in stages.items():
            self.call("glAttachShader", self.program, self.shader(stage, output.folder / module["files"][self.target]))
        self.call("glLinkProgram", self.program)
        self.check("Program", self.program, gl.GL_LINK_STATUS, list(stages.values()))
        self.call("glUseProgram", self.program)
        blocks = {block["name"]: block for block in output.interface["blocks"] + material["blocks"]}
        for module in stages.values():
            bindings = bindings_of(material, module)
            by_slot = {(binding["kind"], binding["slot"]): binding for binding in bindings}
            separate = any(binding["kind"] == "pair" for binding in bindings)
            for binding in bindings:
                kind, place = binding["kind"], binding.get("targets", {}).get(self.target)
                if kind == "block":
                    self.bind_block(place, blocks[binding["name"]], data)
                elif kind.endswith("buffer"):
                    self.bind_buffer(binding["name"], place, data[binding["name"]])
                elif kind.endswith("image"):
                    self.bind_image(binding, place, data[binding["name"]])
                elif kind == "pair":
                    self.bind_texture(by_slot["texture", binding["slot"]], by_slot["sampler", binding["sampler_slot"]], binding["shader_name"], data, states)
                elif kind == "texture" and not separate:
                    self.bind_texture(binding, binding, place["name"], data, states)

    def results(self):
        self.call("glMemoryBarrier", -1)
        results = {name: read() for name, read in self.readers.items()}
        assert self.call("glGetError") == 0
        return results

    def upload(self, kind, binding, array):
        buffer = self.create("Buffer")
        self.call("glBindBufferBase", kind, binding, buffer)
        self.call("glBufferData", kind, c.c_ssize_t(array.nbytes), pointer(array), 0x88EA)
        return buffer

    def bind_block(self, place, block, data):
        words = np.zeros(block["size"] // 4, np.uint32)
        for member in block["members"]:
            value = np.ravel(data.get(member["name"], np.uint32(0))).view(np.uint32)
            words[member["offset"] // 4 :][: len(value)] = value
        index = self.call("glGetUniformBlockIndex", self.program, place["name"].encode())
        self.call("glUniformBlockBinding", self.program, index, index)
        self.upload(UNIFORM_BUFFER, index, words)

    def bind_buffer(self, name, place, array):
        assert self.call("glGetProgramResourceIndex", self.program, STORAGE_BLOCK, place["name"].encode()) >= 0
        buffer = self.upload(STORAGE_BUFFER, place["binding"], np.ascontiguousarray(array))

        def read():
            self.call("glBindBuffer", STORAGE_BUFFER, buffer)
            mapping = c.CFUNCTYPE(c.c_void_p)(self.egl.eglGetProcAddress(b"glMapBufferRange"))
            content = c.string_at(mapping(STORAGE_BUFFER, c.c_ssize_t(0), c.c_ssize_t(array.nbytes), 1), array.nbytes)
            self.call("glUnmapBuffer", STORAGE_BUFFER)
            return np.frombuffer(content, array.dtype).reshape(array.shape)

        self.readers[name] = read

    def texture(self, type_name, texels):
        """A multisampled one has its one texel in each of 4 samples."""
        shape = next(shape for ending, shape in SHAPES.items() if type_name.endswith(ending))
        _, internal, channels, scalar = FORMATS[texels.dtype.name, texels.shape[-1]]
        if type_name.startswith("shadow"):
            internal, channels = 0x8CAC, DEPTH
        texture, size = self.create("Texture"), texels.shape[-2::-1]
        self.call("glBindTexture", shape, texture)
        if type_name.endswith("_ms"):
            self.call("glTexStorage2DMultisample", shape, 4, internal, *size, 1)
            self.attach(texture, shape)
            self.call("glClearBufferfv", 0x1800, 0, pointer(texels))
        else:
            self.call(f"glTexStorage{len(size)}D", shape, 1, internal, *size)
            self.call(f"glTexSubImage{len(size)}D", shape, 0, *[0] * len(size), *size, channels, scalar, pointer(np.ascontiguousarray(texels)))
        return texture

    def attach(self, texture, shape=SHAPES["2d"]):
        self.call("glBindFramebuffer", FRAMEBUFFER, self.create("Framebuffer"))
        self.call("glFramebufferTexture2D", FRAMEBUFFER, ATTACHMENT0, shape, texture, 0)

    def read_texels(self, texture, like):
        texels = np.zeros(like.shape, like.dtype)
        self.call("glBindFramebuffer", FRAMEBUFFER, self.create("Framebuffer"))
        for layer, picture in enumerate(texels.reshape(-1, *like.shape[-3:])):
            if like.ndim == 3:
                self.attach(texture)
            else:
                self.call("glFramebufferTextureLayer", FRAMEBUFFER, ATTACHMENT0, texture, 0, layer)
            self.call("glReadPixels", 0, 0, *picture.shape[1::-1], *FORMATS[like.dtype.name, like.shape[-1]][2:], pointer(picture))
        return texels

    def bind_image(self, binding, place, texels):
        self.call("glActiveTexture", TEXTURE0)
        texture = self.texture(binding["type"], texels)
        self.call("glBindImageTexture", place["binding"], texture, 0, 1, 0, READ_WRITE, FORMATS[texels.dtype.name, texels.shape[-1]][1])
        self.readers[binding["name"]] = lambda: self.read_texels(texture, texels)

    def bind_texture(self, texture, sampler, name, data, states):
        self.units = unit = self.units + 1
        self.call("glActiveTexture", TEXTURE0 + unit)
        self.texture(texture["type"], data[texture["name"]])
        state = states.get(sampler["name"], "nearest_clamp") if sampler["sampler"] == "any" else sampler["sampler"]
        *compare, filtering, wrap = state.split("_")
        made = self.create("Sampler")
        for which, value in (0x2800, FILTERS[filtering]), (0x2801, FILTERS[filtering]), (0x2802, WRAPS[wrap]), (0x2803, WRAPS[wrap]), (0x884C, 0x884E * len(compare)):
            self.call("glSamplerParameteri", made, which, value)
        self.call("glBindSampler", unit, made)
        self.call("glUniform1i", self.call("glGetUniformLocation", self.program, name.encode()), unit)
