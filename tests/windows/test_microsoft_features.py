"""Microsoft's compilers take skinning, morphing, motion vectors and the clustered example."""

import pytest

from support.project import ROOT


@pytest.mark.parametrize("bindings, target", [("default", "hlsl50"), ("sdl3", "hlsl60")])
def test_a_deforming_material_compiles_in_both_passes(windows, project, bindings, target):
    project.build(ROOT / "examples/clustered", "--features", "skinning,morphing", "--pass", "clustered,motion_vectors", "--bindings", bindings,
                  "--skip", "FOG_EXP2,LIGHTPROBE_SH,SHADOWS_SCREEN", "-t", target, "-o", "out", "--no-cache")
    output = project.output("out")
    for material in output.materials.values():
        for each_pass in material["passes"]:
            fullest = max(each_pass["variants"], key=lambda variant: len(variant["keywords"]))
            assert {"SKINNING_ON", "MORPHING_ON"} <= set(fullest["keywords"])
            for stage in "vertex", "fragment":
                assert windows.compile_module(output, material["modules"][fullest[stage]], target).startswith(b"DXBC")
