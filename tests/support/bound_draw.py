"""An OpenGL engine that knows nothing but a module's `bindings`. Each uniform, texture and attribute
gets noise that follows from its name, so that every layout must draw the same picture."""

import ctypes as c
import zlib

import numpy as np

from support import gl
from support import noise_draw as n

INSTANCES, STORAGE_BUFFER = 3, 0x90D2
INVERSES = {"mg_WorldToInstance": "mg_InstanceToWorld", "mg_InverseView": "mg_View", "mg_InverseProjection": "mg_Projection"}
SHAPES = {"mat3": (3, 3), "mat4": (4, 4), "color": (1, 4)}


def noise(name, *shape):
    return np.random.default_rng(zlib.crc32(name.encode())).uniform(0.1, 0.9, shape).astype(np.float32)


def shape_of(kind):
    """Columns and rows."""
    return SHAPES.get(kind) or (1, int(kind[-1]) if kind[-1].isdigit() else 1)


def value_of(name, kind, count=0):
    """By element, column and row. Matrices are near the identity, and agree with each other."""
    shape = (max(count, 1), *shape_of(kind))
    if name == "mg_ViewProjection":
        return value_of("mg_View", kind) @ value_of("mg_Projection", kind)
    if name in INVERSES:
        return np.linalg.inv(value_of(INVERSES[name], kind, count))
    if kind[0] in "iub":
        whole = {"mg_LightCounts": 2, "mg_LightLayers": -1, "mg_RenderingLayers": -1}
        return np.full(shape, whole.get(name, 1), np.int32)
    if kind.startswith("mat"):
        return (np.eye(shape[1]) + (noise(name, *shape) - 0.5) / 10).astype(np.float32)
    return noise(name, *shape) * np.float32(0.2 if "Falloff" in name or "Bias" in name else 1)


def block_words(block, values):
    words = np.zeros(block["size"] // 4, np.int32)
    for member in block["members"]:
        value = values(member["name"], member["type"], member.get("count", 0)).view(np.int32)
        for element, column in np.ndindex(value.shape[:2]):
            at = (member["offset"] + element * member.get("stride", 0)) // 4 + 4 * column
            words[at : at + value.shape[2]] = value[element, column]
    return words


class BoundDraw(n.NoiseDraw):
    """`values` stands in for value_of. `supplied` has the matrices that an engine sets by itself, as uniforms or attributes."""

    def picture(self, output, material, modules, target="glsl330", values=value_of, supplied=None):
        self.program = self.call("glCreateProgram")
        for stage, module in zip((gl.GL_VERTEX_SHADER, gl.GL_FRAGMENT_SHADER), modules):
            self.call("glAttachShader", self.program, self.shader(stage, output.folder / module["files"][target]))
        self.call("glLinkProgram", self.program)
        self.check("Program", self.program, gl.GL_LINK_STATUS, modules[1]["files"][target])
        self.call("glUseProgram", self.program)
        self.call("glBindVertexArray", self.create("VertexArray"))
        blocks = {block["name"]: block for block in output.interface["blocks"] + material["blocks"]}
        self.units = 0
        for module in modules:
            self.bind_module([material["bindings"][index] for index in module["bindings"]], blocks, target, values)
        for name, value in (supplied or {}).items():
            self.set_loose(name, "mat4", value)
            self.feed_instances(name, value)
        self.call("glClearColor", *[c.c_float(-1)] * 4)
        self.call("glClear", n.COLOR_BIT)
        self.call("glDrawArraysInstanced", n.TRIANGLES, 0, 3, INSTANCES)
        picture = np.zeros((n.SIZE, n.SIZE, 4), np.float32)
        self.call("glReadBuffer", n.ATTACHMENT0)
        self.call("glReadPixels", 0, 0, n.SIZE, n.SIZE, n.RGBA, n.FLOAT, n.pointer(picture))
        assert self.call("glGetError") == 0
        return picture

    def bind_module(self, bindings, blocks, target, values):
        by_slot = {(binding["kind"], binding["slot"]): binding for binding in bindings}
        separate = any(binding["kind"] == "pair" for binding in bindings)
        for binding in bindings:
            if binding["kind"] == "block":
                self.bind_block(binding, binding["targets"][target], blocks[binding["name"]], values)
            elif binding["kind"] == "buffer":  # of bones
                matrices = self.upload(STORAGE_BUFFER, values(binding["name"], "mat4", 16))
                self.call("glBindBufferBase", STORAGE_BUFFER, binding["targets"][target]["binding"], matrices)
            elif binding["kind"] == "attribute":
                self.bind_attribute(binding)
            elif binding["kind"] == "texture" and not separate:
                self.bind_texture(binding, binding, binding["targets"][target]["name"])
            elif binding["kind"] == "pair":
                self.bind_texture(by_slot["texture", binding["slot"]], by_slot["sampler", binding["sampler_slot"]], binding["shader_name"])

    def location(self, name):
        return self.call("glGetUniformLocation", self.program, name.encode())

    def set_loose(self, name, kind, value):
        columns, rows = shape_of(kind)
        value = np.ascontiguousarray(value)
        if columns > 1:
            self.call(f"glUniformMatrix{rows}fv", self.location(name), len(value), 0, n.pointer(value))
        else:
            scalar = {"i": "i", "u": "ui", "b": "ui"}.get(kind[0], "f")
            self.call(f"glUniform{rows}{scalar}v", self.location(name), len(value), n.pointer(value))

    def feed_instances(self, name, matrices):
        first = self.call("glGetAttribLocation", self.program, name.encode())
        for column in range(4 if first >= 0 else 0):
            self.upload(n.ARRAY_BUFFER, np.ascontiguousarray(matrices[:, column]))
            self.call("glVertexAttribPointer", first + column, 4, n.FLOAT, 0, 0, None)
            self.call("glVertexAttribDivisor", first + column, 1)
            self.call("glEnableVertexAttribArray", first + column)

    def bind_block(self, binding, place, block, values):
        words = block_words(block, values)[: place["size"] // 4]
        index = self.call("glGetUniformBlockIndex", self.program, place["name"].encode())
        if "type" in binding:
            self.set_loose(place["name"], binding["type"], words.reshape(-1, 4))
        elif index >= 0:
            self.call("glUniformBlockBinding", self.program, index, index)
            self.call("glBindBufferBase", n.UNIFORM_BUFFER, index, self.upload(n.UNIFORM_BUFFER, words))
        else:
            for member in block["members"]:
                self.set_loose(member["shader_name"], member["type"], values(member["name"], member["type"], member.get("count", 0)))

    def bind_attribute(self, binding):
        corners = noise(binding["name"], 3, 4)
        if binding["name"] == "position":
            corners = np.float32([[-1, -1, 0.2, 1], [1, -1, 0.3, 1], [0, 1, 0.1, 1]])
        elif binding["name"] == "bone_indices":
            corners = np.floor(corners * 4)
        assert self.call("glGetAttribLocation", self.program, binding["shader_name"].encode()) in (binding["slot"], -1)
        if binding["type"] == "uvec4":
            self.upload(n.ARRAY_BUFFER, corners.astype(np.uint32))
            self.call("glVertexAttribIPointer", binding["slot"], 4, 0x1405, 0, None)
        else:
            self.upload(n.ARRAY_BUFFER, corners)
            self.call("glVertexAttribPointer", binding["slot"], 4, n.FLOAT, 0, 0, None)
        self.call("glEnableVertexAttribArray", binding["slot"])

    def bind_texture(self, texture, sampler, name):
        self.units = unit = self.units + 1
        kind, faces = (n.CUBE_MAP, range(n.CUBE_FACE, n.CUBE_FACE + 6)) if texture["type"] == "cubemap" else (n.TEXTURE_2D, [n.TEXTURE_2D])
        formats = (n.DEPTH32F, n.DEPTH) if texture["type"] == "shadow2d" else (n.RGBA32F, n.RGBA)
        self.call("glActiveTexture", n.TEXTURE0 + unit)
        self.call("glBindTexture", kind, self.create("Texture"))
        for face, texels in zip(faces, noise(texture["name"], len(faces), 4, 4, 4)):
            self.call("glTexImage2D", face, 0, formats[0], 4, 4, 0, formats[1], n.FLOAT, n.pointer(texels))
        for which in (n.MIN_FILTER, n.MIN_FILTER - 1):
            self.call("glTexParameteri", kind, which, n.LINEAR - ("nearest" in sampler["sampler"]))
        if "compare" in sampler["sampler"]:
            self.call("glTexParameteri", kind, n.COMPARE_MODE, n.COMPARE_TO_TEXTURE)
        self.call("glUniform1i", self.location(name), unit)
