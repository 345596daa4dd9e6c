"""examples/sdl3 on SDL's GPU API in its debug mode, against `matgen preview` on OpenGL."""

import numpy as np
from PIL import Image

from support.lavapipe import BEADS, YARD, assert_alike, preview, run_engine, validated
from support.project import BUILD, ROOT

EXAMPLE, PACK = ROOT / "examples/sdl3", BUILD / "engines/sdl3/spirv.pack"


def test_its_picture_matches_the_preview(project):
    assert validated(run_engine(project, "sdl3-example", PACK, "picture.png")) == ""
    tiles = {"pixels": [[0.6 if (x + y) % 2 else 0.2 for x in range(8)] for y in range(8)], "filter": "nearest"}
    objects = [{"material": "ground", "mesh": "plane", "scale": 3, "values": {"_MainTex": tiles}}, {"material": "bead", "instances": BEADS}]
    picture = np.asarray(Image.open(project.folder / "picture.png").convert("RGB"), dtype=float)
    assert_alike(picture, preview(project, {**YARD, "objects": objects}, EXAMPLE, "--cache", "cache"))


def test_it_refuses_a_pack_that_it_cannot_draw(project):
    project.build(EXAMPLE, "--bindings", "default", "--pass", "shadow_caster", "-o", "other", "--cache", "cache")
    project.write("short.pack", PACK.read_bytes()[:-8])
    for pack, message in ("other/spirv.pack", "not the SPIR-V of the matgen.h"), ("short.pack", "truncated"), ("none", "none: "):
        result = run_engine(project, "sdl3-example", pack, "picture.png")
        assert result.returncode == 1 and message in result.stderr
