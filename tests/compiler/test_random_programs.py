"""Specialised random programs draw what a direct compile draws. MATGEN_PROGRAMS=10000 runs that many in each language."""

import os
import random
import subprocess

import pytest

from support import spirv
from support.programs.drawing import ProgramDraw, batches, differing, material
from support.programs.statements import Program
from support.project import find_modules, find_pass

COUNT, KEYWORDS = int(os.environ.get("MATGEN_PROGRAMS", 32)), ("A", "B")


def draw_with_glslc(draw, output, name, keywords):
    """The variant's own source, with its keywords as constants, through no pass of matgen's."""
    (variant,) = [v for v in find_pass(output.materials[name], "programs")["variants"] if set(v["keywords"]) == set(keywords)]
    source = next(output.folder.glob(f"source/{variant['id']}.frag.*"))
    fragment = source.with_suffix(".direct")
    # SPIRV-Cross loses what a loop's exit passes on, unless the header and its test are one block.
    merged = subprocess.check_output(["spirv-opt", "--merge-blocks", "-", "-o", "-"], input=spirv.glslc(source))
    fragment.write_bytes(subprocess.check_output(["spirv-cross", "-", "--version", "450", "--combined-samplers-inherit-bindings"], input=merged))
    vertex, _ = find_modules(output.materials[name], "programs", *keywords)
    return draw.draw(output.folder / vertex["files"]["glsl450"], fragment, [0])[0]


@pytest.mark.parametrize("language", ["hlsl", "glsl"])
def test_specialised_programs_draw_as_direct_compiles_do(project, language):
    """GLSL is held against Mesa's own compiler, which shares no code with matgen."""
    draw, wrong = ProgramDraw(), []
    for start in range(0, COUNT, 256):
        groups = batches([Program(seed, language == "hlsl", KEYWORDS, flow=0.35) for seed in range(start, min(start + 256, COUNT))])
        chosen = {name: random.Random(name).sample(KEYWORDS, random.Random(name).randint(0, 2)) for name in groups}
        for name, programs in groups.items():
            project.write(f"{start}/{name}.mat.yaml", material(programs))
        project.write("usage.txt", "matgen-usage 1\n" + "".join(f"{name}\tprograms\t{' '.join(sorted(on))}\n" for name, on in chosen.items()))
        project.build(start, "-t", "glsl450", "--emit", "files,source", "--usage", "usage.txt", "--no-cache", "-o", f"out{start}")
        output = project.output(f"out{start}")
        for name, programs in groups.items():
            direct = draw_with_glslc(draw, output, name, chosen[name]) if language == "hlsl" else draw.draw_glsl(project.folder, programs, chosen[name])
            wrong += [(program.seed, chosen[name]) for program in differing(programs, draw.draw_variant(output, name, chosen[name]), direct)]
    assert not wrong, str(wrong)
