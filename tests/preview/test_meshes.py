"""glTF and OBJ files in the preview, against the built-in shapes and against meshes that numpy posed."""

import json
import subprocess

import numpy as np
import pytest

from support.gltf_files import grid, moved, quaternion, still, transform
from support.limb import NORMALS, POSITIONS, TRIANGLES, limb, posed_limb
from support.project import BUILD
from support.studio import X, Y, Studio, assert_close

GLTF_UV = POSITIONS[:, :2] * [0.5, -0.5] + 0.5  # v = 0 is a picture's top
SQUARE = "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n"
OBJ = SQUARE + "f 1/1 2/2 3/3 4/4\n"
SHOWN = {
    "place": "IN.worldPos + 4",
    "normal": "IN.worldNormal + 4",
    "frame": "WorldNormalVector(IN, float3(0.3, 0.6, 1)); o.Normal = float3(0, 0, 1)",
    "uv": "float3(IN.uv_A, IN.uv2_A.x)",
    "color": "IN.color.rgb",
}


@pytest.fixture
def studio(project):
    studio = Studio(project)
    for name, value in SHOWN.items():
        studio.material(name, f"o.Emission = {value};", lighting="Unlit", properties={"_A": "texture2d"},
                        inputs="float3 worldPos, worldNormal; float2 uv_A, uv2_A; float4 color : COLOR;")
    return studio


def square(node=None, **attributes):
    return still(TRIANGLES, node, **{"POSITION": POSITIONS, "NORMAL": NORMALS, "TEXCOORD_0": GLTF_UV, **attributes})


def assert_same(studio, pairs, materials=("place", "normal"), **scene):
    """Each pair is two shots that must give one picture, and not an empty one."""
    shots = [{"material": material, **shot} for pair in pairs for material in materials for shot in pair]
    pictures = studio.draw(*shots, **scene)
    for shot, picture, expected in zip(shots[::2], pictures[::2], pictures[1::2]):
        assert (expected != 0).any(axis=-1).sum() > 20, shot
        np.testing.assert_allclose(picture, expected, atol=1e-3, err_msg=str(shot))


def test_a_square_in_each_format_draws_as_the_built_in_quad(studio):
    document = square()
    files = {
        "embedded.gltf": document.text(), "BINARY.GLB": document.binary(),
        "möbel/apart.gltf": document.text("apart.bin"), "möbel/apart.bin": document.data,
        "tangents.gltf": square(TANGENT=[[1, 0, 0, 1]] * 25).text(),
        "flat.gltf": still(TRIANGLES, POSITION=POSITIONS, TEXCOORD_0=GLTF_UV).text(),
        "many.glb": still(grid(256)[1], POSITION=grid(256)[0], NORMAL=[[0, 0, 1]] * 257**2, TEXCOORD_0=grid(256)[0][:, :2] * [0.5, -0.5] + 0.5).binary(),
        "flat.obj": OBJ, "smooth.obj": SQUARE + "vn 0 0 1\nf 1/1/1 2/2/1 3/3/1 4/4/1",
        "windows.obj": ("\ufeff" + OBJ.replace("\n", "\r\n")).encode(), "no_mtl.obj": "mtllib gone.mtl\nusemtl a\n" + OBJ + "l 1 3\n",
    }
    for name, content in files.items():
        studio.project.write(name, content)
    assert_same(studio, [({"mesh": name}, {}) for name in files if not name.endswith(".bin")], SHOWN, uv_sets=[2, 3, 0.1, 0.2])


def test_a_files_colours_second_uv_set_and_tangents_reach_the_material(studio):
    studio.project.write("a.gltf", square(COLOR_0=POSITIONS * 0.5 + 0.5, TEXCOORD_1=1 - GLTF_UV, TANGENT=[[0, 1, 0, -1]] * 25).text())
    studio.project.write("mirrored.gltf", square(TEXCOORD_0=GLTF_UV * [-1, 1]).text())
    studio.project.write("bare.gltf", still(TRIANGLES, POSITION=POSITIONS).text())
    color, uv, frame, mirrored, bare = studio.draw(
        "color", "uv", "frame", *({"material": "frame", "mesh": name} for name in ("mirrored.gltf", "bare.gltf")),
        mesh="a.gltf", vertex_color=[1, 0.5, 2])
    assert_close(color, np.stack([X + 1, (Y + 1) / 2, 0 * X + 2], axis=-1) / 2)
    assert_close(uv[..., 2:], (1 - X) / 2)
    assert_close(frame, [0.6, 0.3, 1])
    assert_close(mirrored, [-0.3, 0.6, 1])
    assert_close(np.linalg.norm(bare, axis=-1, keepdims=True), np.linalg.norm([0.3, 0.6, 1]))


def test_nodes_place_their_meshes_and_a_mirroring_one_keeps_its_front(studio):
    document = square({"translation": [1, 0.2, 0], "scale": [-0.5, 0.7, 1], "rotation": quaternion([0, 1, 0], 0.4)})
    document.json["nodes"] += [{"children": [0, 2], "scale": [0.5, 0.9, 2]}, {"mesh": 0, "translation": [-1, 0, 0.1], "scale": [0.6, 0.6, 0.6]}]
    document.json["scenes"] = [{"nodes": [1]}]
    studio.project.write("nodes.gltf", document.text())
    parent = transform(scale=[0.5, 0.9, 2])
    parts = [moved(parent @ own, POSITIONS, NORMALS) for own in
             (transform([1, 0.2, 0], [0, 1, 0], 0.4, [-0.5, 0.7, 1]), transform([-1, 0, 0.1], scale=[0.6] * 3))]
    baked = still([TRIANGLES[:, ::-1], TRIANGLES + 25], **{name: np.vstack([part[name] for part in parts]) for name in parts[0]})
    studio.project.write("baked.gltf", baked.text())
    assert_same(studio, [({"mesh": "nodes.gltf"}, {"mesh": "baked.gltf"})])


def test_a_skin_and_morph_targets_follow_the_animation_and_hold_its_ends(studio):
    studio.project.write("limb.glb", limb().binary())
    moments = [
        ({"time": 0}, posed_limb(weights=(0, 1))),
        ({"time": 1.5}, posed_limb((0.1, -0.6, 0), 0.3, weights=(0.25, 0.75))),
        ({"time": 2.5, "animation": "bend"}, posed_limb((0.2, -0.5, 0), 0.9, weights=(0.75, 0.25))),
        ({"time": 9}, posed_limb((0.2, -0.4, 0), 1.2, weights=(1, 0))),
        ({"time": 1, "animation": "grow"}, posed_limb(scale=(1.25, 1, 1.5))),
        ({"time": 2, "animation": 1}, posed_limb(scale=(1.5, 1, 2))),
    ]
    for i, (_, expected) in enumerate(moments):
        studio.project.write(f"{i}.gltf", expected.text())
    assert_same(studio, [({"mesh": "limb.glb", **moment}, {"mesh": f"{i}.gltf"}) for i, (moment, _) in enumerate(moments)])


def test_the_flags_name_a_file_and_a_time_and_a_part_without_a_skin_moves_with_its_node(studio):
    document = square({"translation": [0, 0, 0]})
    document.animation("rise", (0, "translation", [0, 2], [[0, 0, 0], [0, 0, 1]]))
    studio.project.write("a.gltf", document.text())
    (picture,) = studio.draw("place", flags=("--mesh", "a.gltf", "--time", "0.5", "-t", "essl"))
    assert_close(picture[..., 2:], 4.25, rtol=1e-4)


def test_steps_and_splines_follow_the_specification(studio):
    def hermite(start, leaving, arriving, end, t=0.25, span=2):
        return (2 * t**3 - 3 * t**2 + 1) * start + span * (t**3 - 2 * t**2 + t) * leaving + (3 * t**2 - 2 * t**3) * end + span * (t**3 - t**2) * arriving

    document = square()
    document.json["meshes"][0]["primitives"][0]["targets"] = [{"POSITION": document.accessor([[0, 0, z]] * 25)} for z in (1, 0.25)]
    turns = np.array([[0, 0, 0, 0], [0, 0, 0, 1], [0, 0.2, 0, 0], [0, 0.1, 0, 0], quaternion([0, 1, 0], 0.6), [0, 0, 0, 0]])
    document.animation("step", (0, "translation", [0, 0.25, 2], [[0, 0, 0], [0, 0, 0.5], [0, 0, 1]]), interpolation="STEP")
    document.animation("rise", (0, "translation", [0, 2], [[0, 0, z] for z in (7, 0.25, 2, 3, 1, 10)]), interpolation="CUBICSPLINE")
    document.animation("swell", (0, "weights", [0, 2], [9, 9, -1, 0.5, 1, 2, -2, 3, -0.5, 1, 9, 9]), interpolation="CUBICSPLINE")
    document.animation("turn", (0, "rotation", [0, 2], turns), interpolation="CUBICSPLINE")
    document.animation("packed", (0, "weights", [0, 1], [0, 0, 0, 0]))
    output = document.json["accessors"][-1]  # as normalised 16-bit numbers, with the last one replaced
    views = [document.json["accessors"][document.accessor(values, "<u2")]["bufferView"] for values in ([0, 0, 65535, 0], [3], [32768])]
    output.update(bufferView=views[0], componentType=5123, normalized=True,
                  sparse={"count": 1, "indices": {"bufferView": views[1], "componentType": 5123}, "values": {"bufferView": views[2]}})
    studio.project.write("a b.bin", document.data)
    studio.project.write("a.gltf", document.text("a%20b.bin"))
    turn = hermite(*turns[1:5])
    heights = {"step": 0.5, "rise": hermite(0.25, 2, 3, 1), "swell": hermite(-1, 1, -2, -0.5) + 0.25 * hermite(0.5, 2, 3, 1),
               "turn": -X * np.tan(2 * np.arctan2(turn[1], turn[3])), "packed": 0.5 * (1 + 0.25 * 0.5)}
    for picture, z in zip(studio.draw(*({"animation": name} for name in heights), material="place", mesh="a.gltf", time=0.5), heights.values()):
        assert_close(picture[..., 2:], 4 + z, where=abs(X) < 0.9, rtol=1e-4)


def test_the_studio_fits_a_lone_mesh_of_any_size(studio):
    for name, size in ("huge", 500), ("tiny", 1e-4):
        studio.project.write(f"{name}.gltf", still(TRIANGLES, POSITION=(POSITIONS + [3, 7, -2]) * size).text())
    quad = {"objects": [{"mesh": "quad", "rotation": [0, -30, 0]}]}
    assert_same(studio, [({"mesh": name}, quad) for name in ("huge.gltf", "tiny.gltf")], preset="studio", floor=None, background=0)


def edited(document, **changes):
    return json.dumps({**json.loads(document.text()), **changes})


def test_a_missing_or_damaged_file_is_an_error_at_its_line_and_the_other_shots_are_drawn(studio):
    twins = limb()
    twins.json["nodes"][2].update(name="bone", children=[3])
    twins.json["nodes"].append({"name": "bone"})
    backwards = square()
    backwards.animation("a", (0, "scale", [1, 0, 2], [[1, 1, 1]] * 3))
    bad = {
        "backwards.gltf": (backwards.text(), "channel 0 of animation 0 are damaged"),
        "gone.glb": (None, "no such file"),
        "model.fbx": ("x", "must end in .gltf, .glb or .obj"),
        "empty.gltf": ("", "is empty"),
        "marked.gltf": ("\ufeff" + square().text(), "byte-order mark"),
        "cut.gltf": (square().text()[:300], "JSON is bad at line 1"),
        "cut.glb": (limb().binary()[:-200], "cut short"),
        "text.glb": ("version 1 of a pointer to a large file", "does not start as binary glTF"),
        "wide.obj": (OBJ.encode("utf-16"), "not UTF-8"),
        "words.obj": ("These are words, and no mesh.\n", "no triangles"),
        "lines.obj": (SQUARE + "l 1 2 3\n", "no triangles"),
        "far.obj": (SQUARE + "f 1 2 9\n", "out of range"),
        "far.gltf": (still([[0, 1, 2], [0, 1, 99]], POSITION=POSITIONS).text(), "out of range"),
        "apart.gltf": (square().text("gone.bin"), "gone.bin"),
        "nan.obj": (OBJ.replace("v 1 1 0", "v nan 1 0"), "not a finite number"),
        "circle.gltf": (edited(square(), nodes=[{"mesh": 0, "children": [0]}]), "recursive"),
        "twins.gltf": (twins.text(), "two are 'bone'"),
        "outside.gltf": (edited(limb(), scenes=[{"nodes": [0]}]), "not in its scene"),
    }
    for name, (content, _) in bad.items():
        if content is not None:
            studio.project.write(name, content)
    studio.project.write("limb.glb", limb().binary())
    shots = "".join(f"  - {{output: {name}.npy, mesh: {name}}}\n" for name in [*bad, "cube"]) + "  - {output: b.npy, mesh: limb.glb, animation: run}\n"
    studio.project.write("scene.yaml", "size: 4\npreset: empty\nshots:\n" + shots)
    stderr = studio.project.run("preview", "place.mat.yaml", "--scene", "scene.yaml", "-j1", status=1).stderr
    *errors, unknown = [line for line in stderr.splitlines() if " error: " in line]
    for line, (error, (name, (_, cause))) in enumerate(zip(errors, bad.items(), strict=True), 4):
        assert error.startswith(f"scene.yaml:{line}:") and f"mesh '{name}'" in error and cause in error and error.endswith("[bad-mesh]"), error
    assert "no animation 'run', but bend, grow" in unknown
    assert [path.name for path in studio.project.folder.glob("*.npy")] == ["cube.npy"]


def test_only_the_preview_program_links_assimp():
    def needs(program):
        return b"libassimp" in subprocess.run(["readelf", "-d", BUILD / program], capture_output=True, check=True).stdout

    assert needs("matgen-preview") and not needs("matgen")
