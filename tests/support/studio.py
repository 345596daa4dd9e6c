"""Writes small materials and draws them with `matgen preview`, into floats.

Unless a scene says otherwise it is empty but for a quad at z = 0, which fills an orthographic view
from -1 to 1. X and Y are the world position of each pixel, with the top row first.
"""

import json

import numpy as np
import yaml

SIZE = 32
Y, X = np.meshgrid(*[(np.arange(SIZE) + 0.5) / SIZE * 2 - 1] * 2, indexing="ij")
Y = -Y
POSITION = np.stack([X, Y, 0 * X], axis=-1)
EYE = np.array([0.0, 0.0, 5.0])
UP = np.array([0.0, 0.0, 1.0])  # the quad's normal
HEAD_ON = {"type": "directional", "direction": [0, 0, -1]}
STAGE = {"format": 1, "preset": "empty", "size": SIZE, "mesh": "quad", "shadow_map": {"size": 512, "splits": [6]}}
ORTHOGRAPHIC = {"position": EYE.tolist(), "height": 2}

OUTPUTS = {
    "Standard": "SurfaceOutputStandard",
    "Lit": "SurfaceOutputStandard",
    "MetallicBlinnPhong": "SurfaceOutputStandard",
    "StandardSpecular": "SurfaceOutputStandardSpecular",
    "Gltf": "SurfaceOutputGltf",
}


def assert_close(picture, expected, where=None, rtol=0.01, atol=1e-4):
    """`expected` is a grey, a colour, or a picture of either."""
    expected = np.asarray(expected, dtype=float)
    expected = np.broadcast_to(expected[..., None] if expected.ndim == 2 else expected, picture.shape)
    where = np.full(picture.shape[:2], True) if where is None else where
    assert where.any()
    np.testing.assert_allclose(picture[where], expected[where], rtol=rtol, atol=atol, equal_nan=False)


class Studio:
    def __init__(self, project):
        self.project = project

    def material(self, name, surf="o.Albedo = 1;", options="", lighting="Lambert", inputs="float3 worldPos;", code="", **keys):
        """`surf` is the body of the surface function, and `code` stands before it."""
        output = OUTPUTS.get(lighting, "SurfaceOutput")
        text = f"struct Input {{ {inputs} }};\n{code}\nvoid surf(Input IN, inout {output} o) {{ {surf} }}\n"
        document = {"lighting": lighting, "keywords": [options] if options else [], "code": text, **keys}
        self.project.write(f"{name}.mat.yaml", yaml.safe_dump(document, sort_keys=False))

    def draw(self, *shots, flags=(), **scene):
        """One picture for each shot, all from one run. A shot that is a name draws that material."""
        shots = [{"material": shot} if isinstance(shot, str) else shot for shot in shots or [{}]]
        listed = [{**shot, "output": f"shot{i}.npy"} for i, shot in enumerate(shots)]
        self.project.write("scene.yaml", json.dumps({**STAGE, "camera": ORTHOGRAPHIC, **scene, "shots": listed}))
        self.project.run("preview", "--scene", "scene.yaml", "-j1", *flags)
        return [np.load(self.project.folder / shot["output"])[..., :3].astype(float) for shot in listed]


# A quad out of view, whose shadow from any of these lights covers x and y from -0.5 to 0.5.
SHADOWING = {
    "directional": {"type": "directional", "direction": [-1, 0, -1]},
    "point": {"type": "point", "position": [6, 0, 6], "range": 30, "intensity": 72},
    "spot": {"type": "spot", "position": [6, 0, 6], "direction": [-1, 0, -1], "angle": 40, "range": 30, "intensity": 72},
}
UMBRA = np.maximum(abs(X), abs(Y)) < 0.35
SUNNY = np.maximum(abs(X), abs(Y)) > 0.65


def shadow_shot(receiver, caster, kind="directional", caster_keys=None, **light):
    return {
        "lights": [{**SHADOWING[kind], "shadows": "hard", "bias": 0, "normal_bias": 0, **light}],
        "objects": [
            {"material": receiver, "cast_shadows": False},
            {"material": caster, "position": [3, 0, 3], "scale": 0.5 if kind == "directional" else 0.25, **(caster_keys or {})},
        ],
    }
