"""examples/vulkan on lavapipe, against `matgen preview` on OpenGL."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from support.lavapipe import as_srgb, assert_alike
from support.project import BUILD, ROOT, Project

pytestmark = pytest.mark.unsanitized  # the drivers are not ours to check


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    folder = tmp_path_factory.mktemp("vulkan") / "example"
    shutil.copytree(ROOT / "examples/vulkan", folder, ignore=shutil.ignore_patterns("matgen-out", ".*"))
    return Project(folder)


@pytest.fixture(scope="module")
def preview(example):
    """The reference picture, encoded as an sRGB target would hold it."""
    example.run("preview", "--scene", "scene.yaml", "-o", "preview.npy")
    return as_srgb(np.load(example.folder / "preview.npy"))


def run_example(example, pack):
    (driver,) = Path("/usr/share/vulkan/icd.d").glob("lvp_icd*.json")
    environment = example.environment(
        VK_ICD_FILENAMES=str(driver),
        VK_INSTANCE_LAYERS="VK_LAYER_KHRONOS_validation",
        VK_LAYER_ENABLES="VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT",
        VK_LOADER_DEBUG="layer",
        ASAN_OPTIONS="detect_leaks=0",
    )
    command = [BUILD / "vulkan-example", pack, "picture.png"]
    return subprocess.run(command, cwd=example.folder, env=environment, capture_output=True, text=True)


def draw(example, pack):
    result = run_example(example, pack)
    assert result.returncode == 0, result.stdout + result.stderr[-500:]
    assert 'Insert instance layer "VK_LAYER_KHRONOS_validation"' in result.stderr
    assert result.stdout == ""  # the layer reports here
    return np.asarray(Image.open(example.folder / "picture.png").convert("RGB"), dtype=float)


def test_its_picture_matches_the_preview(example, preview):
    assert example.build()["diagnostics"] == []
    assert_alike(draw(example, "matgen-out/spirv.pack"), preview)


def test_late_keywords_give_the_pixels_of_specialised_variants(example):
    pictures = []
    for late in "all", "none":
        example.build("--late", late, "-o", late)
        pictures.append(draw(example, f"{late}/spirv.pack"))
    modules = [module for material in example.output("all").materials.values() for module in material["modules"]]
    assert {"POINT", "SHADOWS_SCREEN"} <= {keyword for module in modules for keyword in module["constants"]}
    np.testing.assert_array_equal(*pictures)


@pytest.mark.parametrize("target", ["hlsl50", "hlsl60"])
def test_hlsl_compiled_back_to_spirv_draws_the_same_picture(example, preview, target):
    example.build("-t", target, "--emit", "files", "-o", "loose")
    output = example.output("loose")
    places = {f"{a['semantic']}{a['semantic_index']}": a["location"] for a in output.interface["attributes"]}
    for owner in output.interface, *output.materials.values():
        for registers, resources in ("b", owner["blocks"]), ("ts", owner["textures"]):
            for resource in resources:
                for register in registers:
                    place = f"{register}{resource['binding']}, space{resource['set']}"
                    space = f", space{resource['set']}" if target == "hlsl60" else ""
                    places.setdefault(f"{register}{resource['targets'][target]['slot']}{space}", place)
    table = example.write(f"{target}.json", json.dumps(places))

    tool = [sys.executable, "-S", str(ROOT / "tests/support/hlsl_to_vulkan.py"), str(table), "{stage}", "{input}", "{output}"]
    settings = (example.folder / "matgen.yaml").read_text() + f"post: {json.dumps({target: tool})}\n"
    example.build(example.write("direct3d.yaml", settings), "-t", target, "-o", "direct3d")
    assert_alike(draw(example, f"direct3d/{target}.pack"), preview)


def test_it_refuses_a_pack_that_it_cannot_draw(example):
    example.build("-t", "glsl,spirv", "-o", "other")
    example.write("short.pack", (example.folder / "other/spirv.pack").read_bytes()[:-8])
    for pack, message in ("other/glsl410.pack", "not SPIR-V"), ("short.pack", "truncated"), ("none", "cannot read"):
        result = run_example(example, pack)
        assert result.returncode == 1 and message in result.stderr
