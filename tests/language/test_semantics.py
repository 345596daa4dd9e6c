"""Interpolation and system values have Direct3D's meaning, or the target that lacks one is named."""

import ctypes as c

import numpy as np
import pytest

from support import gl, noise_draw, semantics, spirv
from support.programs.drawing import ProgramDraw
from support.project import Project, find_modules

TARGETS = ["glsl330", "glsl450", "essl300", "hlsl50", "msl21"]
CLIP_DISTANCE0, RGBA32UI, RGBA_INTEGER, UNSIGNED = 0x3000, 0x8D70, 0x8D99, 0x1405
INTEGERS = """
float4 vert(float4 p : POSITION) : SV_Position { return p; }
uint4 frag(float4 p : SV_Position) : SV_Target { return uint4(0xFFFFFFF1, 16777217, p.x, 0); }
"""


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("semantics"))
    project.write("links.mat.yaml", semantics.material())
    project.write("integers.mat.yaml", semantics.material(INTEGERS))
    return project.build("-t", ",".join(TARGETS))["diagnostics"], project.output()


def files(output, name, target):
    return [output.folder / module["files"][target] for module in find_modules(output.materials[name], "programs")]


def test_varyings_clip_distances_and_w(built):
    draw = ProgramDraw()
    draw.call("glEnable", CLIP_DISTANCE0)
    assert draw.draw(*files(built[1], "links", "glsl450"), [0, 1])[:, 0] == pytest.approx(semantics.expected_row(), abs=1e-4)


def test_an_integer_target_keeps_every_bit(built):
    draw, texel = ProgramDraw(), np.zeros(4, np.uint32)
    texture = draw.create("Texture")
    draw.call("glBindTexture", noise_draw.TEXTURE_2D, texture)
    draw.call("glTexStorage2D", noise_draw.TEXTURE_2D, 1, RGBA32UI, noise_draw.SIZE, noise_draw.SIZE)
    draw.call("glFramebufferTexture", noise_draw.FRAMEBUFFER, noise_draw.ATTACHMENT0, texture, 0)
    draw.draw(*files(built[1], "integers", "glsl450"), [])
    draw.call("glReadPixels", 5, 0, 1, 1, RGBA_INTEGER, UNSIGNED, texel.ctypes.data_as(c.c_void_p))
    assert texel.tolist() == [0xFFFFFFF1, 16777217, 5, 0]


@pytest.mark.parametrize("target, words", [
    ("glsl450", ["noperspective in", "flat in", "centroid in", "sample in", "precise ", "gl_ClipDistance", "gl_PointSize"]),
    ("hlsl50", ["noperspective float", "nointerpolation float", "centroid float", "sample float", "precise float ", "SV_ClipDistance0"]),
    ("msl21", ["center_no_perspective]]", "flat]]", "centroid_perspective]]", "sample_perspective]]", "[[clip_distance]]", "[[point_size]]"]),
])
def test_each_target_says_it_in_its_own_words(built, target, words):
    text = "".join(path.read_text() for path in files(built[1], "links", target))
    assert [word for word in words if word not in text] == []


def test_what_a_target_lacks_is_a_warning_and_the_rest_links(built):
    diagnostics, output = built
    assert {tuple(d["message"].split(",")[0].split(" has no ")) for d in diagnostics if d["id"] == "unsupported"} == {
        ("glsl330", "'sample'"), ("glsl330", "'precise'"), ("hlsl50", "'PSIZE'"),
        ("essl300", "'sample'"), ("essl300", "'precise'"), ("essl300", "'noperspective'"), ("essl300", "'SV_ClipDistance'")}
    assert gl.link_all(output, "glsl330") == gl.link_all(output, "essl300") == 2


def test_an_array_of_matrices_is_held_by_column(project):
    """OpenGL on macOS is reported to misread one that is row_major."""
    project.write("a.mat.yaml", semantics.material("""
        float4x4 _Bones[3];
        float4 vert(float4 p : POSITION) : SV_Position { return mul(_Bones[p.z], p); }
        float4 frag() : SV_Target { return _Bones[1][2]; }"""))
    project.build("-t", "glsl410")
    for path in files(project.output(), "a", "glsl410"):
        assert "mat4 _Bones[3];" in path.read_text() and "row_major" not in path.read_text()


def test_the_source_of_a_switch_on_a_keyword_compiles(project):
    project.write("a.mat.yaml", semantics.material("""
        float4 vert(float4 p : POSITION) : SV_Position { return p; }
        float4 frag(float4 p : SV_Position) : SV_Target { switch ((int)HOT + 1) { case 1: return p; default: return 2; } }""", keywords=[{"multi_compile": ["_", "HOT"]}]))
    project.build("-t", "glsl", "--emit", "files,source")
    assert len([spirv.glslc(path) for path in project.output().folder.glob("source/*.frag.hlsl")]) == 2
