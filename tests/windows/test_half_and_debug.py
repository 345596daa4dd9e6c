"""Microsoft's compilers take the HLSL of `precision: half` and of `debug`, and Direct3D 11 draws it."""

import random

import numpy as np
import pytest

from support import rim
from support.both_apis import BothApis
from support.project import ROOT, find_pass

MODES = {"half": ["--precision", "half"], "debug": ["--debug"], "both": ["--precision", "half", "--debug"]}
TARGETS = "hlsl50,hlsl60,glsl450"


@pytest.mark.parametrize("mode", MODES)
def test_a_shader_with_halves_and_a_loop_draws_as_in_opengl(project, windows, mode):
    """Wine loses the sign of a negated min16float operand, so what it draws has floats in their place."""
    output, modules = rim.build(project, "out", TARGETS, *MODES[mode])
    assert ("min16float" in output.text(modules["fragment"], "hlsl50")) == (mode != "debug")
    for module in modules.values():
        for target in ("hlsl50", "hlsl60"):
            assert windows.compile_module(output, module, target).startswith(b"DXBC")
        (output.folder / module["files"]["hlsl50"]).write_text(output.text(module, "hlsl50").replace("min16float", "float"))
    (variant,) = find_pass(output.material, "forward_base")["variants"]
    assert len(np.unique(BothApis(windows, output).compare(output.material, variant)[0, ..., 0])) > 30


@pytest.mark.parametrize("mode", ["half", "debug"])
def test_the_examples_compile(project, windows, mode, request):
    """The sample is one variant of each material."""
    project.build(ROOT / "examples", "-t", "hlsl50,hlsl60", "--pass", "forward_base,forward_add,deferred", "--skip", "FOG_LINEAR,FOG_EXP,INSTANCING_ON",
                  "-o", "out", "--no-cache", *MODES[mode])
    output, chosen = project.output("out"), random.Random(mode)
    assert len(output.materials) > 10
    for material in output.materials.values():
        variants = [variant for each_pass in material["passes"] for variant in each_pass["variants"]]
        for variant in variants if request.config.option.all else [chosen.choice(variants)]:
            for module in (material["modules"][variant[stage]] for stage in ("vertex", "fragment")):
                for target in ("hlsl50", "hlsl60"):
                    assert windows.compile_module(output, module, target).startswith(b"DXBC")
