"""What people use instead: a ninja script around glslc and spirv-cross, and Filament's matc."""

import json
import os
import re
from pathlib import Path
from typing import Iterable

from measure import run

RULES = """\
rule spirv
  command = glslc -O $in -o $out
rule glsl
  command = spirv-cross $in --version 410 --no-420pack-extension --output $out
rule hlsl
  command = spirv-cross $in --hlsl --shader-model 50 --output $out
rule metal
  command = spirv-cross $in --msl --msl-version 20100 --output $out
"""
TARGETS = ("glsl", "hlsl", "metal")

FILAMENT_MATERIAL = """\
material {
    name : bench, shadingModel : lit, requires : [uv0],
    parameters : [{type : sampler2d, name : albedo}, {type : float, name : roughness}]
}
fragment {
    void material(inout MaterialInputs material) {
        prepareMaterial(material);
        material.baseColor = texture(materialParams_albedo, getUV0());
        material.roughness = materialParams.roughness;
    }
}
"""


def stage_sources(output: Path) -> tuple[list[list[Path]], list[list[Path]]]:
    """For an output with --emit source: the two files of each variant, and one file of each distinct module."""
    files = {path.name.rsplit(".", 1)[0]: path for path in (output / "source").iterdir()}
    variants: list[list[Path]] = []
    modules: dict[str, list[Path]] = {}
    for entry in json.loads((output / "manifest.json").read_text())["materials"]:
        material = json.loads((output / entry["file"]).read_text())
        for variant in (variant for each in material["passes"] for variant in each["variants"]):
            pair = [files[f"{variant['id']}.{stage}"] for stage in ("vert", "frag")]
            variants.append(pair)
            for stage, path in zip(("vertex", "fragment"), pair):
                modules.setdefault(material["modules"][variant[stage]]["id"], [path])
    return variants, list(modules.values())


def edges(sources: Iterable[str]) -> str:
    lines = []
    for number, source in enumerate(sources):
        lines.append(f"build o/{number}.spv: spirv {source}")
        lines += [f"build o/{number}.{target}: {target} o/{number}.spv" for target in TARGETS]
    return "\n".join(lines) + "\n"


def time_script(folder: Path, sources: list[Path], jobs: int) -> float:
    folder.mkdir()
    (folder / "build.ninja").write_text(RULES + edges(str(path).replace(" ", "$ ") for path in sources))
    return run(["ninja", "--quiet", f"-j{jobs}"], folder).seconds


def prepare_finished_graph(folder: Path, variants: int) -> None:
    """The usual script's graph with every file in place and up to date. The files are hard links and
    there is no .ninja_log to load, both of which make ninja's no-op faster than a real one."""
    for part in ("s", "o"):
        (folder / part).mkdir(parents=True)
    names = [f"s/{number}.hlsl" for number in range(2 * variants)]
    (folder / "build.ninja").write_text(re.sub(r"(command = .*)", r"\1\n  generator = 1", RULES) + edges(names))
    names += [f"o/{number}.{ending}" for number in range(2 * variants) for ending in ("spv", *TARGETS)]
    original = ""
    for number, name in enumerate(names):
        if number % 50000:
            os.link(original, f"{folder}/{name}")
        else:
            original = f"{folder}/{name}"
            Path(original).touch()
            os.utime(original, (1e9, 1e9))


def time_matc(folder: Path) -> tuple[float, int]:
    """Seconds, and the number of shaders that it wrote."""
    (folder / "bench.mat").write_text(FILAMENT_MATERIAL)
    seconds = run(["matc", "-a", "opengl", "-a", "metal", "-p", "desktop", "-o", "bench.filamat", "bench.mat"], folder).seconds
    return seconds, len(re.findall(r"^ +#\d+ ", run(["matinfo", "bench.filamat"], folder).output, re.M))
