"""Microsoft's compilers take the HLSL of `precision: half` and of `debug`, and Direct3D 11 draws it."""

import random

import numpy as np
import pytest

from support import rim, tiny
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


def test_functions_that_leave_in_any_way_compile_and_draw(project, windows):
    functions = """sampler2D _MainTex; int _Turns;
        float ends_in_discard(float x) { if (x < 0.7) return x; discard; }
        float either(float x) { if (x < 0.5) return x; else return -x; }
        float or_discards(float x) { if (x < 0.75) { return x; } else { discard; } }
        float from_a_loop(float x) { for (;;) { x *= 2; if (x > 3) return x; } }
        float from_a_switch(int n) { switch (n) { case 1: return 2; default: return 3; } }
        float taps(float2 uv, int turns) { float sum = 0; for (int i = 0; i < turns; i++) sum += tex2D(_MainTex, uv * i + 0.2).r; return sum; }"""
    body = """float x = frac(IN.uv_MainTex.x * 20); clip(x - 0.2);
        o.Albedo = float3(ends_in_discard(x) + either(x), or_discards(x) + from_a_loop(x), from_a_switch(_Turns) + taps(IN.uv_MainTex, _Turns));"""
    project.write("a.mat.yaml", tiny.material(body, functions))
    project.build("-t", TARGETS, "--debug")
    output = project.output()
    (variant,) = find_pass(output.material, "forward_base")["variants"]
    assert (BothApis(windows, output).compare(output.material, variant) != -1).any()
    assert windows.compile_module(output, output.material["modules"][variant["fragment"]], "hlsl60")
