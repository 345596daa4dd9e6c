"""Microsoft's compilers take the examples' HLSL, and Direct3D 11 draws it as OpenGL does."""

import random

import numpy as np
import pytest

from support.both_apis import BothApis
from support.project import ROOT, Project
from support.windows import Refused

pytestmark = pytest.mark.xdist_group("examples")


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("examples"))
    project.build(ROOT / "examples", "-t", "hlsl50,hlsl60,glsl450", "-o", "out", "--no-cache")
    return project.output("out")


def passes(output):
    return [(material, each_pass) for material in output.materials.values() for each_pass in material["passes"]]


@pytest.mark.parametrize("target", ["hlsl50", "hlsl60"])
def test_modules_compile(windows, built, target, request):
    """The sample is two variants of every pass of every material."""
    chosen, modules, refused = random.Random(target), {}, []
    for material, each_pass in passes(built):
        variants = each_pass["variants"] if request.config.option.all else chosen.choices(each_pass["variants"], k=2)
        for module in (material["modules"][variant[stage]] for variant in variants for stage in ("vertex", "fragment")):
            modules[module["id"]] = module
    for module in modules.values():
        try:
            assert windows.compile_module(built, module, target).startswith(b"DXBC")
        except Refused as error:
            refused.append(f"{module['files'][target]}: {error}")
    print(f"{target}: {len(modules) - len(refused)} of {len(modules)} modules compile")
    assert len(modules) > 100 and not refused, "\n".join(refused)


def test_direct3d_draws_the_pixels_that_opengl_does(windows, built):
    both, chosen, shaded = BothApis(windows, built), random.Random(1), []
    for material, each_pass in passes(built):
        pictures = both.compare(material, chosen.choice(each_pass["variants"]))
        if each_pass["name"].startswith("forward"):
            shaded.append(len(np.unique(pictures[0, ..., 0])) > 30)
    assert sum(shaded) > max(10, len(shaded) / 2)


@pytest.mark.parametrize("profile", ["ps_5_0", "ps_6_0"])
def test_the_compilers_refuse_a_wrong_shader(windows, profile):
    with pytest.raises(Refused, match="undeclared identifier 'colour'"):
        windows.compile("float4 main() : SV_Target { return colour; }", profile)
