"""Buffers, images and compute passes through Microsoft's compilers, and in Direct3D 11 beside OpenGL."""

import zlib

import numpy as np
import pytest

from support import kernels
from support.compute import Computer, bindings_of, find_variant
from support.project import Project

ATOMIC_IMAX, ATOMIC_IMIN, ATOMIC_UMAX = 174, 175, 176
REGISTERS = {"block": "b", "buffer": "t", "writable_buffer": "u"}
# The order in which threads append is not fixed, so one element passes the limit.
GIVEN = {"_Limit": np.float32([6.5, 0, 0, 0]), "_Points": np.float32([1, 2, 3, -4, 5, 6, 7, 8, 9, 2, 0, 1]),
         "_Visible_counter": np.uint32([1]), "_Queue_counter": np.uint32([3]), "_Ints": np.int32([0, -9, 0]),
         "_Uints": np.zeros(4, np.uint32)}


def opcodes(code):
    """The chunk has a size, a version and a length, then instructions that each start with their own length."""
    start = code.index(b"SHEX") + 8
    words, at, found = np.frombuffer(code, np.uint32, offset=start), 2, set()
    while at < words[1]:
        found.add(words[at] & 2047)
        at += words[at] >> 24 & 127
    return found


@pytest.fixture(scope="module")
def output(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("compute"))
    for name, text in kernels.FILES.items():
        project.write(name, text)
    project.build(*kernels.FILES, "-t", "glsl450,hlsl50,hlsl60")
    return project.output()


def test_fxc_and_dxc_take_every_module(output, windows):
    for material in output.materials.values():
        for module in material["modules"]:
            assert windows.compile_module(output, module) and windows.compile_module(output, module, "hlsl60")


def test_separate_samplers_past_sixteen_textures(project, windows):
    project.write("a.compute", kernels.SHARED_SAMPLERS)
    project.build("a.compute", "-t", "hlsl50", "--bindings", "sokol")
    output = project.output()
    assert windows.compile_module(output, output.material["modules"][0])


@pytest.mark.parametrize("name", "Layout Vectors Bytes Atomics Cull Drain Reduce Threads".split())
def test_direct3d_leaves_the_bytes_that_opengl_does(output, windows, name):
    material = output.materials["buffers"]
    module = material["modules"][find_variant(material, name)["compute"]]
    data, registers = {"_Limit": GIVEN["_Limit"][0]}, {}
    for binding in bindings_of(material, module):
        key = "_Limit" if binding["kind"] == "block" else binding["name"]
        noise = np.random.default_rng(zlib.crc32(key.encode())).integers(1, 9, 120).astype(np.float32)
        register = REGISTERS[binding["kind"]] + str(binding["targets"]["hlsl50"]["binding"])
        data.setdefault(key, GIVEN.get(key, noise))
        registers[register] = (key, GIVEN.get(key, noise))
    wanted = Computer().dispatch(output, name, data, material="buffers")
    code = windows.compile_module(output, module)
    if name == "Atomics":  # Wine skips the signed ones on a raw view, so the bytecode must show them
        assert {ATOMIC_IMAX, ATOMIC_IMIN, ATOMIC_UMAX} <= opcodes(code)
        wanted["_Ints"] = np.r_[GIVEN["_Ints"][:2], wanted["_Ints"][2:]]
    written = windows.dispatch(code, 1, {register: array for register, (_, array) in registers.items()})
    assert written == {register: wanted[key].tobytes() for register, (key, _) in registers.items() if register[0] == "u"}
    assert any(written[register] != registers[register][1].tobytes() for register in written)
