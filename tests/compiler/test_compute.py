"""Compute passes, buffers, images and the rarer textures. Mesa runs them as reflection says to bind them."""

import subprocess

import numpy as np
import pytest
from support import kernels
from support.compute import Computer, bindings_of, find_variant
from support.project import Project

TARGETS = ["glsl450", "essl310"]
# As C lays the struct out, which is Direct3D's rule. A matrix is stored by column.
ITEM = np.dtype([("position", "3f4"), ("id", "i4"), ("pairs", "(2,2)f4"), ("centre", "3f4"), ("radius", "f4"), ("turn", "(3,3)f4"), ("flag", "u4")])
POINTS = np.float32([[1, 2, 3], [-4, 5, 6], [7, 8, 9], [2, 0, 1]])


def numbered(dtype, count):
    """Each word is another small number."""
    array = np.arange(count * dtype.itemsize // 4, dtype=np.float32).view(dtype)
    for name in dtype.names:
        if dtype[name].kind in "iu":
            array[name] = np.arange(count) % 2
    return array


def texel(*channels, dtype=np.float32):
    return np.array([[channels]], dtype)


@pytest.fixture(scope="module")
def output(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("compute"))
    project.write("buffers.compute", kernels.BUFFERS)
    project.write("images.compute", kernels.IMAGES)
    project.write("bodies.mat.yaml", kernels.GLSL)
    assert project.build(".", "buffers.compute", "images.compute", "-t", "glsl450,essl310,spirv,hlsl50,msl")["diagnostics"] == []
    return project.output()


@pytest.fixture(scope="module", params=TARGETS)
def run(request, output):
    computer = Computer(request.param)
    return lambda name, groups=1, keywords=(), **data: computer.dispatch(output, name.split(".")[1], data, (groups, 1, 1), keywords, name.split(".")[0])


def test_a_struct_has_no_padding(run):
    items = numbered(ITEM, 4)
    wanted = items.copy()
    wanted["position"] = np.einsum("icr,ic->ir", items["turn"], items["position"]) + items["centre"] * items["radius"][:, None]
    wanted["flag"] ^= 1
    wanted["id"] += 1
    wanted["pairs"][range(4), [0, 1, 0, 1], 1] += items["turn"][:, 2, 0]
    wanted["turn"][:, :, 1] = 7, 8, 9
    assert run("buffers.Layout", _Items=items, _Moved=np.zeros(4, ITEM))["_Moved"].tobytes() == wanted.tobytes()


def test_reflection_gives_that_layout(output):
    (items,) = [each for each in output.materials["buffers"]["storage"] if each["name"] == "_Items"]
    assert (items["type"], items["writable"], items["stride"]) == ("buffer", False, ITEM.itemsize)
    offsets = {member["name"].removeprefix("bounds."): member["offset"] for member in items["members"] if member["type"] != "struct"}
    assert offsets == {name: ITEM.fields[name][1] for name in ITEM.names}
    assert {"name": "pairs", "type": "vec2", "offset": 16, "size": 16, "count": 2, "stride": 8} in items["members"]


def test_vectors_and_matrices_by_variable_indices(run):
    wide = numbered(np.dtype([("transform", "(4,4)f4"), ("weights", "4f4")]), 4)
    wanted = np.einsum("icr,ic->ir", wide["transform"], np.c_[POINTS, np.ones(4)])
    wanted[:, 3] = [wide["weights"][i, 3 - i] + wide["transform"][i, 1, i] for i in range(4)]
    assert (run("buffers.Vectors", _Wide=wide, _Points=POINTS, _Floats=np.zeros((4, 4), np.float32))["_Floats"] == wanted).all()


def test_byte_buffers(run):
    result = run("buffers.Bytes", _Raw=np.uint32([1, 2, 3, 4, 5, 6, 100]), _RawOut=np.zeros(7, np.uint32))
    assert list(result["_RawOut"]) == [3, 103, 102, 101, 106, 105, 104]


def test_atomics_keep_their_sign_and_give_the_old_value(run):
    result = run("buffers.Atomics", _Ints=np.int32([0, -9, 0]), _Uints=np.zeros(4, np.uint32))
    assert list(result["_Ints"]) == [-4, 2, -7]
    assert list(result["_Uints"]) == [0x80000003, 255, 8, sum(range(8))]


def test_append_and_consume_count_in_a_buffer_of_their_own(run):
    result = run("buffers.Cull", _Points=POINTS, _Limit=np.float32(1.5), _Visible=np.full(4, 9, np.uint32), _Visible_counter=np.uint32([1]))
    assert (sorted(result["_Visible"][1:3]), result["_Visible"][0], result["_Visible_counter"][0]) == ([2, 3], 9, 3)
    result = run("buffers.Drain", _Queue=np.uint32([1, 10, 100, 1000]), _Queue_counter=np.uint32([3]), _Uints=np.uint32([0]))
    assert (result["_Uints"][0], result["_Queue_counter"][0]) == (110, 1)


@pytest.mark.parametrize("keywords", [(), ("DOUBLE",)])
def test_shared_memory_with_a_kernels_macros_and_keywords(run, keywords):
    result = run("buffers.Reduce", 2, keywords, _Ints=np.zeros(2, np.int32))
    assert list(result["_Ints"]) == [-3 * sum(range(first, first + 8)) * (1 + len(keywords)) for first in (0, 8)]


def test_thread_numbers_and_the_group_size(run, output):
    result = run("buffers.Threads", _Floats=np.zeros((8, 4), np.float32))
    assert result["_Floats"].tolist() == [[x, y, z, y] for z, y, x in np.ndindex(2, 2, 2)]
    material = output.materials["buffers"]
    modules = [material["modules"][find_variant(material, name)["compute"]] for name in ("Threads", "Reduce")]
    assert [(module["stage"], module["group_size"]) for module in modules] == [("compute", [2, 2, 2]), ("compute", [8, 1, 1])]


def test_images_of_each_shape(run, output):
    blank = np.zeros((2, 2, 4, 4), np.float32)
    result = run("images.Paint", 2, _Picture=blank[0], _Small=blank[0].astype(np.uint8), _Layers=blank, _Volume=blank)
    assert result["_Picture"].tolist() == [[[x, y, 4, 2] for x in range(4)] for y in range(2)]
    assert (result["_Small"] == 51 * np.arange(4)[:, None]).all()
    assert (result["_Layers"][0] == 0).all() and (result["_Layers"][1] == 3).all()
    assert (result["_Volume"][0, 1] == 1).all() and result["_Volume"].sum() == 16
    assert run("images.Update", _Height=np.float32([[[1], [2]]]))["_Height"].ravel().tolist() == [3, 6]
    formats = {each["name"]: (each["type"], each.get("format")) for each in output.materials["images"]["storage"]}
    assert (formats["_Small"], formats["_Volume"], formats["_Height"]) == (("image2d", "rgba8"), ("image3d", "rgba32f"), ("image2d", "r32f"))


def test_integer_and_multisampled_textures(run):
    signed, unsigned = np.int32([[[0] * 4, [-1, -70000, 3, 4]]]), texel(0xF0000000, 1 << 28, 0, 0, dtype=np.uint32)
    result = run("images.Integers", _Signed=signed, _Unsigned=unsigned, _Samples=texel(1, 2, 3, 4), _Out=np.zeros((3, 4), np.float32))
    assert result["_Out"].tolist() == [[-1, -70000, 3, 4], [15, 1, 0, 0], [1, 2, 3, 4]]


def test_an_array_of_textures_takes_any_index(run):
    textures = {f"_Many_{i}": texel(*[2**i] * 4) for i in range(3)}
    assert run("images.Choose", _Out=np.zeros((3, 4), np.float32), **textures)["_Out"][:, 0].tolist() == [201, 201, 205]


def test_a_texture_that_is_compared_is_reflected_as_a_shadow_texture(run, output):
    result = run("images.Compare", _Depth=texel(0.5), _Cascades=np.stack([texel(0.1), texel(0.9)]), _Out=np.zeros((2, 4), np.float32))
    assert result["_Out"][:, :2].tolist() == [[1, 0], [0, 1]]
    samplers = {each["name"]: each["sampler"] for each in output.materials["images"]["textures"]}
    assert (samplers["_Depth"], samplers["_Signed"], samplers["_Many_0"]) == ("compare_linear_clamp", "nearest_clamp", "any")


@pytest.mark.parametrize("keywords", [(), ("SLOW",)])
def test_glsl_blocks_keep_their_own_layouts(run, keywords):
    # std430 pads a vec3 and each column of a mat3; std140 pads the elements of any array too.
    body = np.dtype([("position", "3f4"), ("gap", "f4"), ("speed", "3f4"), ("mass", "f4"), ("turn", "(3,4)f4")])
    bodies, given, table = numbered(body, 4), numbered(np.dtype([("position", "3f4"), ("weights", "2f4")]), 4), np.zeros(12, np.float32)
    table[[4, 8]] = 2, 0.5
    result = run("bodies.step", 1, keywords, bodies=bodies, table=table, Results=np.zeros((5, 4), np.float32), _Given=given,
                 canvas=np.zeros((1, 4, 4), np.uint8), heights=np.float32([[[5], [6], [7], [8]]]), ids=texel(0, 77, 0, 0, dtype=np.uint32),
                 _Tiles_0=texel(3, 0, 0, 0), _Tiles_1=texel(4, 0, 0, 0))
    moved = np.einsum("icr,ic->ir", bodies["turn"][:, :, :3], bodies["speed"]) * (0.5 if keywords else 2)
    assert (result["bodies"]["position"] == bodies["position"] + moved).all()
    assert result["Results"].view(np.int32)[0, 0] == bodies["mass"].sum()
    assert result["Results"][1:].tolist() == [[given["position"][i, 2] + given["weights"][i, 1], 5 + i, 77, 3 + i // 2] for i in range(4)]
    assert result["canvas"][0, :, 0].tolist() == [0, 51, 102, 153]


def test_the_spirv_needs_no_extension(output):
    for path in output.folder.glob("shaders/*.spv"):
        subprocess.run(["spirv-val", "--target-env", "vulkan1.0", path], check=True)


def test_what_only_desktop_targets_have(project):
    project.write("rest.compute", kernels.DESKTOP)
    project.build("rest.compute", "-t", "glsl450")
    probes = np.repeat(np.arange(12, dtype=np.float32), 4).reshape(12, 1, 1, 4)
    data = dict(_Counts=texel(10, dtype=np.uint32), _Picture=np.ones((1, 4, 4), np.float32), _Points=np.zeros((7, 3), np.float32), _Probes=probes)
    result = Computer().dispatch(project.output(), "Rest", dict(data, _Out=np.zeros((5, 4), np.float32)))
    assert result["_Out"][:2].tolist() == [[7, 12, 5, 2], [7, 12, 5, 8]]  # +y is the third face
    assert result["_Counts"].item() == 16 and (result["_Picture"] == [1, 5, 1, 1]).all()


def test_passes_draw_with_what_a_compute_pass_wrote(project):
    project.write("a.mat.yaml", kernels.DRAWN)
    project.build("-t", "glsl450")
    output, computer = project.output(), Computer()
    corners = computer.dispatch(output, "fill", {"_Corners": np.zeros((3, 4), np.float32)})
    pixels, result = computer.draw(output, "draw", dict(corners, _Covered=np.uint32([0])), 3)
    assert (pixels[:, 0].tolist(), result["_Covered"][0]) == ([10, 11, 12], 3)
    kinds = {m["stage"]: {b["name"]: b["kind"] for b in bindings_of(output.material, m)} for m in output.material["modules"]}
    assert kinds == {"compute": {"_Corners": "writable_buffer"}, "vertex": {"_Corners": "buffer"}, "fragment": {"_Corners": "buffer", "_Covered": "writable_buffer"}}


def test_separate_samplers_mean_what_they_say_and_serve_twenty_textures(project):
    project.write("a.compute", kernels.SHARED_SAMPLERS)
    built = project.build("a.compute", "-t", "glsl450,spirv", "--bindings", "sokol")
    assert built["diagnostics"] == []
    output = project.output()
    (module,) = output.material["modules"]
    assert (module["counts"]["texture"], module["counts"]["sampler"]) == (20, 4)
    subprocess.run(["spirv-val", "--target-env", "vulkan1.0", output.folder / module["files"]["spirv"]], check=True)
    textures = {f"_T{i}": np.float32([[[i] * 4, [i + 2] * 4]]) for i in range(20)}
    result = Computer().dispatch(output, "Read", dict(textures, _Out=np.float32([1.25, 0, 0, 0])), states={"_T0": "linear_clamp", "_Named": "nearest_mirror"})
    assert result["_Out"].tolist() == [1, 3 + 100 * 2, 4, sum(range(1, 21))]
