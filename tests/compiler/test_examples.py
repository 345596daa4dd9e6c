"""Every shader of the examples is valid, and the specialiser loses nothing against glslc -O."""

import random
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from support import gl, spirv
from support.project import ROOT, Project

TARGETS = "glsl,essl,hlsl,msl,spirv"


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("examples"))
    result = project.build(ROOT / "examples", "-t", TARGETS, "--emit", "files,source", "-o", "out", "--no-cache")
    assert result["diagnostics"] == [] and result["variants"] > 1000
    return project.output("out")


def whole_build(test):
    """One process runs all such tests, so that the examples are built once."""
    return pytest.mark.unsanitized(pytest.mark.xdist_group("examples")(test))


@pytest.mark.parametrize("profile", [(), ("--profile", "mobile")])
def test_examples_check_cleanly(project, profile):
    result = project.json("check", ROOT / "examples", *profile, "--no-cache")
    assert result["diagnostics"] == [] and result["materials"] >= 9


@whole_build
@pytest.mark.parametrize("target", ["glsl410", "essl300"])
def test_every_distinct_pair_links_in_mesa(built, target):
    assert gl.link_all(built, target) > 500


@whole_build
def test_every_spirv_module_is_valid_and_has_nothing_dead(built):
    def validate(path):
        return subprocess.run(["spirv-val", "--target-env", "vulkan1.0", path], capture_output=True, text=True)

    paths = sorted(built.folder.glob("shaders/*.spv"))
    assert len(paths) > 500
    with ThreadPoolExecutor(2) as pool:
        for path, result in zip(paths, pool.map(validate, paths)):
            assert result.returncode == 0, f"{path}: {result.stderr}"
            assert not spirv.unused_bindings(path.read_bytes()), path
            assert not spirv.has_constant_branch(path.read_bytes()), path


def signature(path, struct):
    """(interpolation and type, semantic) of each member, in order."""
    body = re.search(rf"struct SPIRV_Cross_{struct}\n{{\n(.*?)}};", path.read_text(), re.S)
    members = re.findall(r"(\S.*) \w+ : (\w+);", body[1] if body else "")
    return [(kind.replace("precise ", ""), semantic) for kind, semantic in members]


@whole_build
def test_every_hlsl_output_compiles_again(built, tmp_path):
    for stage in ("vert", "frag"):
        paths = sorted(built.folder.glob(f"shaders/*.{stage}.hlsl"))
        assert paths
        result = subprocess.run(["glslc", "-c", f"-fshader-stage={stage}", *paths], cwd=tmp_path, capture_output=True, text=True)
        assert result.returncode == 0, result.stderr


@whole_build
def test_hlsl_stage_signatures_match(built):
    """D3D links by register, so the pixel stage's inputs must be a prefix of the vertex stage's outputs."""
    for vertex, fragment in gl.distinct_pairs(built, "hlsl50"):
        outputs = signature(vertex, "Output")
        inputs = [member for member in signature(fragment, "Input") if member[1] != "SV_IsFrontFace"]
        assert outputs[-1] == ("float4", "SV_Position")
        assert inputs in (outputs, outputs[:-1]), (vertex, fragment)


@whole_build
def test_specialised_modules_are_as_small_as_glslc_makes_them(built):
    chosen, ours, theirs = random.Random(1), 0, 0
    for material in built.materials.values():
        variants = [variant for each_pass in material["passes"] for variant in each_pass["variants"]]
        for variant in chosen.sample(variants, min(8, len(variants))):
            module = (built.folder / material["modules"][variant["fragment"]]["files"]["spirv"]).read_bytes()
            direct = spirv.glslc(next(built.folder.glob(f"source/{variant['id']}.frag.*")), "-O")
            assert spirv.bindings(module) <= spirv.bindings(direct), (material["name"], variant)
            assert spirv.glslc(next(built.folder.glob(f"source/{variant['id']}.vert.*")))
            ours, theirs = ours + spirv.code_size(module), theirs + spirv.code_size(direct)
    assert ours <= 1.05 * theirs
