"""The specialiser, on compute shaders from glslc that change memory. Mesa runs the result."""

import ctypes as c
import struct
import subprocess
from collections import Counter

import numpy as np
import pytest
from support import gl, spirv
from support.project import BUILD

HEAD = """#version 450
#extension GL_ARB_shader_group_vote : enable
layout(local_size_x = 64) in;
layout(constant_id = 0) const bool K = false;
layout(std430, binding = 0) buffer Data { uint cells[]; } data;
layout(std430, binding = 1) readonly buffer Alias { uint cells[]; } alias[1];
layout(std140, binding = 2) uniform Fixed { uint number; } fixed_data;
layout(r32ui, binding = 0) uniform coherent uimage2D picture;
shared uint common_cells[64];
void main() {
uint i = gl_LocalInvocationID.x, unset;
"""
INDEX, STORAGE_BUFFER, TEXTURE_2D = np.arange(64), 0x90D2, 0x0DE1
OP_ENTRY_POINT, VERTEX_MODEL, COMPUTE_MODEL = 15, 0, 5


def with_model(binary, model):
    at = 20
    for op, args in spirv.instructions(binary):
        if op == OP_ENTRY_POINT:
            return binary[: at + 4] + struct.pack("<I", model) + binary[at + 8 :]
        at += 4 + 4 * len(args)


def run(*command, binary=None):
    result = subprocess.run(command, input=binary, capture_output=True)
    assert result.returncode == 0, result.stderr
    return result.stdout


def specialise(project, body, on=False):
    """As the front end does, it first puts the locals in SSA form. The specialiser's table of stages
    need not have compute: a vertex stage without outputs is pruned alike."""
    compiled = spirv.glslc(project.write("a.comp", (HEAD + body + "\n}\n").encode()))
    compiled = run("spirv-opt", "--ssa-rewrite", "-", "-o", "-", binary=compiled)
    path = project.write("a.spv", with_model(compiled, VERTEX_MODEL))
    return with_model(run(BUILD / "tests/specialise", path, str(int(on))), COMPUTE_MODEL)


def opcodes(binary):
    text = run("spirv-dis", "-", binary=binary).decode()
    return Counter(word for word in text[text.index("OpFunction ") :].split() if word.startswith("Op"))


class Computer(gl.Linker):
    def dispatch(self, path):
        """Runs one group. Both buffers are the same 64 cells, which start as their indices; the
        picture starts as zeros. Gives the cells and the picture."""
        program, names = self.call("glCreateProgram"), (c.c_uint * 2)()
        self.call("glAttachShader", program, self.shader(0x91B9, path))
        self.call("glLinkProgram", program)
        self.check("Program", program, gl.GL_LINK_STATUS, path)
        self.call("glUseProgram", program)
        cells, texels = INDEX.astype(np.uint32), np.zeros(64, np.uint32)
        size, red_integer, uint, r32ui = c.c_ssize_t(cells.nbytes), 0x8D94, 0x1405, 0x8236
        self.call("glCreateBuffers", 1, names)
        buffer = names[0]
        self.call("glNamedBufferData", buffer, size, c.c_void_p(cells.ctypes.data), 0x88EA)
        for binding in 0, 1:
            self.call("glBindBufferBase", STORAGE_BUFFER, binding, buffer)
        self.call("glCreateTextures", TEXTURE_2D, 1, names)
        self.call("glTextureStorage2D", names[0], 1, r32ui, 64, 1)
        self.call("glClearTexImage", names[0], 0, red_integer, uint, None)
        self.call("glBindImageTexture", 0, names[0], 0, 0, 0, 0x88BA, r32ui)
        self.call("glDispatchCompute", 1, 1, 1)
        self.call("glMemoryBarrier", -1)
        self.call("glGetNamedBufferSubData", buffer, c.c_ssize_t(0), size, c.c_void_p(cells.ctypes.data))
        self.call("glGetTextureImage", names[0], 0, red_integer, uint, texels.nbytes, c.c_void_p(texels.ctypes.data))
        assert self.call("glGetError") == 0
        return cells, texels


@pytest.fixture(scope="module")
def computer():
    return Computer(es=False)


def first(value, others=INDEX):
    return np.where(INDEX == 0, value, others)


# A body, then the cells and the picture that it leaves with K on.
CASES = {
    "a store that nothing reads": ("data.cells[i] = 7;", 7, 0),
    "a load after a store": ("uint a = data.cells[i]; data.cells[i] = a + 1; data.cells[i] *= a;", INDEX * (INDEX + 1), 0),
    "a load after a store in a branch": (
        "uint a = data.cells[i]; if (i < 9) data.cells[i] = 1; data.cells[i] += a;",
        np.where(INDEX < 9, 1, INDEX) + INDEX,
        0,
    ),
    "a load before a loop that stores": (
        "uint a = data.cells[i]; for (int n = 0; n < 3; n++) data.cells[i] += a;",
        4 * INDEX,
        0,
    ),
    "a load before a loop that stores to a local array": (
        """uvec2 own[2]; own[i % 2] = uvec2(i, 1); uint a = own[i % 2].xy.x;
        for (int n = 0; n < 3; n++) own[i % 2].x += a;
        data.cells[i] = own[i % 2].x;""",
        4 * INDEX,
        0,
    ),
    "a texel read before a loop that writes it": (
        """ivec2 at = ivec2(i, 0); imageStore(picture, at, uvec4(i)); uint a = imageLoad(picture, at).x;
        for (int n = 0; n < 3; n++) imageAtomicAdd(picture, at, a);""",
        INDEX,
        4 * INDEX,
    ),
    "equal atomics with unused results": ("atomicAdd(data.cells[0], 2); atomicAdd(data.cells[0], 2);", first(256), 0),
    "an atomic whose result is folded away": (
        "data.cells[i] += uint(float(atomicAdd(data.cells[i], 5)) * float(!K));",
        INDEX + 5,
        0,
    ),
    "an atomic in a loop that is otherwise dead": (
        "for (uint n = 0; n < i; n++) if (K && n % 2 == 0) atomicAdd(data.cells[0], 1);",
        first(sum((i + 1) // 2 for i in range(64))),
        0,
    ),
    "a load across a barrier": (
        """common_cells[i] = 1; barrier(); uint a = common_cells[63 - i]; barrier();
        common_cells[i] = 10 * i; barrier(); data.cells[i] = a + common_cells[63 - i];""",
        1 + 10 * (63 - INDEX),
        0,
    ),
    "an atomic on workgroup memory": (
        "common_cells[i] = 0; barrier(); atomicAdd(common_cells[0], i); barrier(); data.cells[i] = common_cells[0];",
        63 * 64 // 2,
        0,
    ),
    "a texel read after its write": (
        """ivec2 at = ivec2(i, 0); imageStore(picture, at, imageLoad(picture, at) + i);
        memoryBarrierImage(); data.cells[i] = imageLoad(picture, at).x * 3;""",
        3 * INDEX,
        INDEX,
    ),
    "an atomic on a texel": ("imageAtomicAdd(picture, ivec2(0), 1u); imageAtomicAdd(picture, ivec2(0), 1u);", INDEX, first(128, 0)),
    "a store of an unset value, which is zero": ("data.cells[i] = unset;", 0, 0),
}


@pytest.mark.parametrize("case", CASES)
def test_memory_ends_as_the_source_says(project, computer, case):
    body, *expected = CASES[case]
    binary = specialise(project, body, on=True)
    run("spirv-val", "--target-env", "vulkan1.0", "-", binary=binary)
    results = computer.dispatch(project.write("a.glsl", run("spirv-cross", "-", "--version", "450", binary=binary)))
    for result, wanted in zip(results, expected):
        assert (result == wanted).all(), result


def test_barriers_and_stores_to_workgroup_memory_stay_though_nothing_reads(project):
    found = opcodes(specialise(project, "common_cells[i] = 1; barrier(); barrier(); memoryBarrierBuffer();"))
    assert (found["OpStore"], found["OpControlBarrier"], found["OpMemoryBarrier"]) == (1, 2, 1)


def test_a_read_only_buffer_may_be_the_written_one(project):
    body = "data.cells[0] = alias[0].cells[0] + 1; data.cells[1] = alias[0].cells[0];"
    assert opcodes(specialise(project, body))["OpLoad"] == 2


def test_loads_of_uniforms_are_still_merged_across_stores(project):
    body = "data.cells[0] = fixed_data.number; barrier(); data.cells[1] = fixed_data.number;"
    assert opcodes(specialise(project, body))["OpLoad"] == 1


def test_an_unknown_instruction_is_neither_removed_nor_merged(project):
    found = opcodes(specialise(project, "anyInvocationARB(i == 0); anyInvocationARB(i == 0);"))
    assert found["OpSubgroupAnyKHR"] == 2


def test_unused_reads_and_what_a_keyword_turns_off_go(project):
    body = """uint a = data.cells[i] + common_cells[i] + imageLoad(picture, ivec2(0)).x;
        if (K) { atomicAdd(data.cells[0], a); barrier(); imageStore(picture, ivec2(0), uvec4(a)); }"""
    assert set(opcodes(specialise(project, body))) == {"OpFunction", "OpLabel", "OpReturn", "OpFunctionEnd"}
