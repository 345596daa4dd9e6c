"""One scene must look the same whichever path and target draws it."""

import numpy as np
import pytest
import yaml

from support.project import Project

PHYSICAL = """
lighting: {lighting}
keywords: [fullforwardshadows]
code: |
  struct Input {{ float2 uv_Unused; }};
  sampler2D _Unused;
  void surf(Input IN, inout SurfaceOutputStandard o) {{
    o.Albedo = float3(0.8, 0.3 + 0.5 * IN.uv_Unused.x, 0.2);
    o.Normal = normalize(float3(0.2 * sin(20 * IN.uv_Unused.y), 0, 1));
    o.Metallic = 0.4; o.Smoothness = 0.55; o.Emission = float3(0, 0, 0.05);
  }}
"""
CLASSIC = """
lighting: {lighting}
keywords: [fullforwardshadows]
code: |
  struct Input {{ float3 worldPos; }};
  void surf(Input IN, inout SurfaceOutput o) {{
    o.Albedo = 0.6 + 0.2 * sin(IN.worldPos); o.Specular = 0.2; o.Gloss = 0.7;
  }}
"""
MODELS = {"Standard": PHYSICAL, "Lit": PHYSICAL, "BlinnPhong": CLASSIC, "Lambert": CLASSIC}

SUN = {"direction": [0.4, -1, -0.5], "color": [1, 0.9, 0.8], "shadows": "hard", "mask_channel": 1}
FILL = {"direction": [-1, -0.3, -0.2], "intensity": 0.3}
POINT = {"type": "point", "position": [-1, 2, 2], "color": [1, 2, 4]}
SPOT = {"type": "spot", "position": [3, 3, 1], "direction": [-3, -4, -1], "intensity": 12}
PATTERN = {"pixels": [[[1, 1, 1, 1], [1, 1, 1, 0.2]], [[1, 1, 1, 0.5], [1, 1, 1, 1]]]}
# What only the paths with a pass for each light can draw.
RICH = [
    SUN,
    {**FILL, "cookie": PATTERN},
    {**POINT, "shadows": "soft", "cookie": {"faces": [[1, 1, 1, a / 6] for a in range(1, 7)]}},
    {**SPOT, "shadows": "soft", "cookie": PATTERN},
]


def objects(*materials):
    balls = [{"material": m, "position": [1.5 * i - 1.5, 0, 0], "scale": 0.7} for i, m in enumerate(materials)]
    return balls + [{"material": "Lambert", "mesh": "plane", "position": [0, -0.8, 0], "scale": 3}]


MIXED = objects("Standard", "Lit", "BlinnPhong")
MATTE = objects("Lambert", "Lambert")
BAKED = {"mg_Lightmap": [0.3, 0.2, 0.1], "mg_ShadowMask": [1, 0.4, 1, 1]}
SCENES = {
    "mixed": ({"objects": MIXED}, "forward single deferred"),
    "matte": ({"objects": MATTE}, "forward deferred prepass"),
    "rich": ({"objects": MATTE, "lights": RICH}, "forward deferred prepass"),
    "ldr": ({"objects": MATTE, "hdr": False}, "forward deferred prepass"),
    # The masked plane is listed first, and lies behind the balls.
    "baked": ({"objects": [{**MATTE[-1], "values": BAKED}] + MATTE[:-1]}, "forward single deferred"),
}
ON_ES = ["mixed-forward", "mixed-single", "mixed-deferred", "rich-prepass"]


def draw(project, target, names):
    shots = [
        {**scene, "path": path, "output": f"{target}/{name}-{path}.npy"}
        for name, (scene, paths) in SCENES.items()
        for path in paths.split()
        if names is None or f"{name}-{path}" in names
    ]
    scene = {
        "preset": "empty",
        "size": [96, 64],
        "camera": {"position": [0.5, 2.5, 6], "target": [0, -0.3, 0]},
        "ambient": {"sky": [0.1, 0.15, 0.3], "ground": 0.05},
        "fog": {"mode": "exp2", "density": 0.07, "color": [0.3, 0.4, 0.5]},
        "values": {"mg_ReflectionProbe": {"faces": [0.1, 0.2, 0.3, 0.1, 0.2, 0.3]}},
        "shadow_map": {"size": 256, "splits": [6, 12]},
        "lights": [SUN, FILL, POINT, SPOT],
        "shots": shots,
    }
    project.write("scene.yaml", yaml.safe_dump(scene))
    result = project.run("preview", "--scene", "scene.yaml", "-t", target)
    assert result.stderr == ""  # a material that fell back to the forward path would get a note
    return {path.stem: np.load(path)[..., :3] for path in (project.folder / target).iterdir()}


@pytest.fixture(scope="module")
def pictures(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("paths"))
    for lighting, template in MODELS.items():
        project.write(f"{lighting}.mat.yaml", template.format(lighting=lighting))
    return {"glsl": draw(project, "glsl", None), "essl": draw(project, "essl", ON_ES)}


def share_that_differs(a, b):
    """Beyond 1%. A few pixels may: a position rebuilt from depth can cross a shadow's edge."""
    return (np.abs(a - b) > 0.01 * np.maximum(np.abs(a), 0.05)).any(axis=2).mean()


def test_paths_and_targets_agree(pictures):
    glsl = pictures["glsl"]
    pairs = {
        f"{name}: forward and {path}": (glsl[f"{name}-forward"], glsl[f"{name}-{path}"])
        for name, (_, paths) in SCENES.items()
        for path in paths.split()[1:]
    }
    pairs |= {f"{name}: GLSL and ESSL": (glsl[name], pictures["essl"][name]) for name in ON_ES}
    differences = {what: share_that_differs(*pair) for what, pair in pairs.items()}
    assert {what: share for what, share in differences.items() if share > 0.002} == {}

    # Agreement means something only if the scenes themselves come out different.
    for other in ("mixed", "rich", "baked"):
        assert share_that_differs(glsl["matte-forward"], glsl[f"{other}-forward"]) > 0.1
    assert glsl["ldr-forward"].max() == 1 < glsl["matte-forward"].max()
