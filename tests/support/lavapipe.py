"""Runs an engine on Mesa's software Vulkan under the validation layer, and holds its picture against the preview's."""

import json
import re
import subprocess
from pathlib import Path

import numpy as np

from support.project import BUILD

# The scene of examples/sdl3, without its objects.
YARD = {
    "format": 1, "preset": "empty", "size": [640, 400], "samples": 1, "path": "single",
    "camera": {"position": [1, 4, 7], "target": [0, 0, 0], "fov": 35, "near": 0.1, "far": 100},
    "background": [0.02, 0.03, 0.05, 1], "ambient": [0.08, 0.09, 0.12], "shadow_map": {"size": 1024, "splits": [12]},
    "lights": [
        {"direction": [0.6, -0.64, -0.48], "color": [1, 0.95, 0.85], "shadows": "hard"},
        {"type": "point", "position": [0, 0.8, 0], "color": [1.5, 0.7, 0.2], "range": 6},
    ],
}
BEADS = [
    {
        "position": [2.2 * np.cos(turn), 0.6 + 0.35 * np.sin(3 * turn), 2.2 * np.sin(turn)],
        "scale": 0.23,
        "values": {"_Color": [0.5 + 0.5 * np.cos(turn), 0.2, 0.5 + 0.5 * np.sin(turn), 1]},
    }
    for turn in np.arange(30) / 30 * 2 * np.pi
]


def run_engine(project, program, *arguments, given=None):
    (driver,) = Path("/usr/share/vulkan/icd.d").glob("lvp_icd*.json")
    environment = project.environment(
        VK_ICD_FILENAMES=str(driver),
        VK_INSTANCE_LAYERS="VK_LAYER_KHRONOS_validation",
        VK_LOADER_DEBUG="layer",
        XDG_RUNTIME_DIR=str(project.folder),
    )
    return subprocess.run([BUILD / "engines" / program, *arguments], cwd=project.folder, env=environment, input=given, capture_output=True, text=True)


def validated(result):
    """What the engine and the layer printed. The loader may chatter, and SDL miss a surface that it does not need."""
    said = [line for line in result.stderr.splitlines() if not re.match(r"\[Vulkan Loader\]|LAYER|DRIVER|INFO|DEBUG|.*VK_EXT_headless_surface|\s*$", line)]
    assert result.returncode == 0 and not said, result.stdout[-3000:] + "\n".join(said)
    assert 'Inserted device layer "VK_LAYER_KHRONOS_validation"' in result.stderr
    return result.stdout


def as_srgb(linear):
    linear = linear[..., :3].astype(float).clip(0, 1)
    return 255 * np.where(linear <= 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055)


def preview(project, scene, *arguments):
    project.write("scene.yaml", json.dumps(scene))
    project.run("preview", *arguments, "--scene", "scene.yaml", "-o", "preview.npy")
    return as_srgb(np.load(project.folder / "preview.npy"))


def assert_alike(picture, reference):
    """Two steps of 255 are allowed everywhere, and more on a few edges of triangles and shadows."""
    assert reference.std() > 20
    error = np.abs(picture - reference).max(axis=2)
    assert (error > 2).mean() < 0.0005 and error.mean() < 0.75, ((error > 2).mean(), error.mean())
