"""The docs' `post` commands for fxc and dxc put bytecode in the pack."""

import json
import os
import re
import shlex

import numpy as np
import yaml

from support.packs import read_pack
from support.project import ROOT
from support.tiny import material
from support.windows import COVERING, DRIVER


def documented_recipes():
    blocks = [block for page in sorted(ROOT.glob("docs/*.md")) for block in re.findall(r"```yaml\n(.*?)```", page.read_text(), re.S)]
    (block,) = [block for block in blocks if "[fxc," in block]
    return {target: yaml.safe_load(block)["post"][target] for target in ("hlsl50", "hlsl60")}


def test_the_packs_hold_bytecode_that_draws(project, windows):
    for tool in ("fxc", "dxc"):
        project.write(f"bin/{tool}", f'#!/bin/sh\nexec {shlex.join(DRIVER)} {tool} "$@"\n').chmod(0o755)
    project.write("a.mat.yaml", material("o.Albedo = float3(0.25, 0.5, 0.75);"))
    project.write("matgen.yaml", json.dumps({"targets": "hlsl50 hlsl60", "emit": "pack", "post": documented_recipes()}))
    project.build(env={"PATH": f"{project.folder}/bin:{os.environ['PATH']}"})
    packed = {target: [bytes.fromhex(module["content"]) for module in read_pack(project.folder / f"matgen-out/{target}.pack")["materials"]["a"]["modules"]]
              for target in ("hlsl50", "hlsl60")}
    assert [code[:4] == b"DXBC" and b"DXIL" in code for code in packed["hlsl60"]] == [True, True]

    # Every block starts with an identity matrix: mg_ViewProjection and mg_ObjectToWorld.
    for block in project.output().interface["blocks"]:
        windows.block(block["slot"], np.pad(np.eye(4, dtype=np.float32), [(0, 60), (0, 0)]))
    windows.attribute(0, "POSITION", 0, COVERING)
    assert windows.draw(*packed["hlsl50"], 1, 1).ravel().tolist() == [0.25, 0.5, 0.75, 1]
