"""What the loader decodes for a late variant draws, through fxc, as the specialised variant does."""

import numpy as np

from support.both_apis import BothApis
from support.late import BARK, covering, looked_up, modules, variants
from support.noise_draw import SIZE, TARGETS
from support.project import ROOT


def test_direct3d_draws_the_pixels_of_the_specialised_variant(project, windows, request):
    path = ROOT / "examples" if request.config.option.all else project.write("bark.mat.yaml", BARK)
    project.build(path, "-t", "hlsl50", "--cache", "cache", "-o", "plain")
    project.build(path, "-t", "hlsl50", "--cache", "cache", "-o", "late", "--emit", "pack", "--late", "all")
    plain, late = project.output("plain"), project.output("late")
    both, decoded, pictures = BothApis(windows, late), looked_up(late, "hlsl50"), set()
    keys = list(covering(decoded))
    for key in keys:
        own = modules(*variants(plain)[key])
        both.bind(variants(late)[key][0], modules(*variants(late)[key]))
        expected = windows.draw(*(windows.compile_module(plain, module) for module in own), SIZE, SIZE, TARGETS)
        code = [windows.compile(module["content"].decode(), profile) for module, profile in zip(decoded[key], ("vs_5_0", "ps_5_0"))]
        np.testing.assert_allclose(windows.draw(*code, SIZE, SIZE, TARGETS), expected, rtol=1e-4, atol=1e-5, equal_nan=False, err_msg=str(key))
        assert windows.compile(decoded[key][1]["content"].decode(), "ps_6_0").startswith(b"DXBC")
        pictures.add(expected.tobytes())
    assert len(pictures) > len(keys) / 2 > 5
