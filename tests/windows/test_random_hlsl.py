"""Random HLSL draws through matgen what it draws through fxc, and fxc takes what matgen makes of it."""

import os

import pytest

from support.programs.direct3d import Direct3DDraw
from support.programs.drawing import ProgramDraw, batches, differing, material
from support.programs.statements import Program
from support.programs.verdicts import Judge
from support.windows import Refused

CHUNK = 100


def pytest_generate_tests(metafunc):
    """fxc refuses one program in thirty, so that 10,400 leave 10,000 to compare."""
    if "start" in metafunc.fixturenames:
        metafunc.parametrize("start", range(0, 10400 if metafunc.config.option.all else CHUNK, CHUNK))


@pytest.fixture(scope="module")
def gl():
    return ProgramDraw()


def drawn_by_fxc(direct3d, programs):
    """Each group that fxc takes, with its picture. It refuses a few, mostly for loops that it cannot unroll."""
    try:
        return [(programs, direct3d.draw_source(programs, ["/Od"]))]
    except Refused:
        return [found for program in programs for found in drawn_by_fxc(direct3d, [program])] if len(programs) > 1 else []


def test_values_are_those_of_fxc(project, windows, gl, start):
    direct3d = Direct3DDraw(windows, gl)
    expected = [found for programs in batches([Program(seed, for_fxc=True) for seed in range(start, start + CHUNK)], 5).values() for found in drawn_by_fxc(direct3d, programs)]
    for i, (programs, _) in enumerate(expected):
        project.write(f"m{i}.mat.yaml", material(programs))
    project.build("-t", "glsl450", "--no-cache")
    output = project.output()
    wrong = [program for i, (programs, theirs) in enumerate(expected) for program in differing(programs, gl.draw_variant(output, f"m{i}"), theirs)]
    verdicts = {program.seed: Judge(project, direct3d, gl).explain(program) for program in wrong}
    compared = sum(len(programs) for programs, _ in expected)
    print(f"\nfrom {start}: {compared} compared; differences: {verdicts}")
    assert all(verdicts.values()) and compared - len(verdicts) > 0.9 * CHUNK, verdicts


def test_fxc_draws_matgens_hlsl_as_opengl_draws_its_glsl(project, windows, gl):
    """These programs also have the jumps that fxc gets wrong when it reads them itself."""
    groups = batches([Program(seed, flow=0.35) for seed in range(int(os.environ.get("MATGEN_PROGRAMS", 40)))], 2)
    for name, programs in groups.items():
        project.write(f"{name}.mat.yaml", material(programs))
    project.build("-t", "glsl450,hlsl50", "--no-cache")
    output, direct3d, wrong = project.output(), Direct3DDraw(windows, gl), []
    for name, programs in groups.items():
        try:
            wrong += [program.seed for program in differing(programs, direct3d.draw_variant(output, name), gl.draw_variant(output, name))]
        except Refused as error:
            wrong.append((name, [line for line in str(error).splitlines() if "error" in line]))
    assert not wrong, str(wrong)
