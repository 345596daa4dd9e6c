"""examples/clustered, against the built-in forward_single, which takes the same lights 64 at a time."""

import json
import runpy
from types import SimpleNamespace

import numpy as np
import pytest
import yaml

from support.project import ROOT

EXAMPLE = ROOT / "examples/clustered"


@pytest.mark.unsanitized
def test_every_example_material_takes_a_thousand_lights_as_the_built_in_pass_gives_them(project):
    example = SimpleNamespace(**runpy.run_path(str(EXAMPLE / "lights.py")))
    assert set(example.MATERIALS) == {yaml.safe_load(path.read_text())["name"] for path in ROOT.glob("examples/materials/*.mat.yaml")}

    lights = example.scatter(1000)
    scene = example.scene(lights)
    listed = [{"type": "point", "position": light.position, "range": light.range, "color": light.color} for light in lights]
    batches = [[{"type": "point", "color": 0}], *(listed[i : i + 64] for i in range(0, 1000, 64))]
    shots = [{"values": scene.pop("values")}, *({"draw": ["forward_single"], "lights": batch} for batch in batches)]
    project.write("scene.json", json.dumps({**scene, "size": [96, 48], "shots": [{**shot, "output": f"{i}.npy"} for i, shot in enumerate(shots)]}))
    project.run("preview", EXAMPLE, "--scene", "scene.json", "--pass", "clustered,forward_single", "-t", "glsl450", "--no-cache", "-j1",
                env={"GALLIVM_PERF": "nopt"})

    clustered, dark, *lit = (np.load(project.folder / f"{i}.npy")[..., :3].astype(float) for i in range(len(shots)))
    added = sum(picture - dark for picture in lit)
    assert (added.max(axis=-1) > 0.005).mean() > 0.8
    np.testing.assert_allclose(clustered, dark + added, rtol=2e-3, atol=1e-4)
