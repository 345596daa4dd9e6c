"""The code in docs/guide.md and docs/build-systems.md, run as it is printed."""

import os
import re
import subprocess

import pytest

from support.project import BUILD, ROOT
from support.rebuilding import MATERIAL, next_tick, tint, write_project

EXAMPLE = ROOT / "examples/opengl"


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (ROOT / "docs" / page).read_text(), re.M | re.S)


def test_the_guides_code_draws_a_mesh_lit_by_a_sun_and_a_lamp(project):
    material, settings = blocks("guide.md", "yaml")
    project.write("materials/rock.mat.yaml", material)
    project.write("matgen.yaml", settings)
    assert [material, settings] == [(EXAMPLE / name).read_text() for name in ("materials/rock.mat.yaml", "matgen.yaml")]
    assert project.build()["diagnostics"] == []
    project.write("main.c", (EXAMPLE / "main.c").read_bytes())
    (commands,) = [block for block in blocks("guide.md", "sh") if "main.c" in block]
    project.write("matgen_pack.h", (ROOT / "runtime/matgen_pack.h").read_bytes())
    pixel = subprocess.run(["sh", "-ec", commands], cwd=project.folder, env=project.environment(), stdout=subprocess.PIPE, check=True).stdout

    ambient, sun, lamp = 0.1, 0.6, (1 - (2 / 10) ** 4) ** 2 / 2**2
    expected = [0.5 * color * (ambient + sun + lamp) for color in (1, 0.5, 0.25)]
    assert list(map(float, pixel.split())) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize(
    "tool, file, compiling",
    [
        ("make", "Makefile", "game.o: game.c\n\ttouch game.o\n"),
        ("ninja", "build.ninja", "rule cc\n  command = touch game.o\n"),
    ],
    ids=["make", "ninja"],
)
def test_the_manuals_rules_compile_again_only_when_the_header_changes(project, tool, file, compiling):
    write_project(project)
    project.write("game.c", "")
    project.write(file, (compiling + blocks("build-systems.md", tool)[0]).encode())
    environment = project.environment(PATH=f"{BUILD}{os.pathsep}{os.environ['PATH']}", MAKEFLAGS="")

    def commands():
        log = subprocess.run([tool], cwd=project.folder, env=environment, capture_output=True, text=True, check=True)
        next_tick()
        return re.findall(r"matgen build|touch", log.stdout)

    assert commands() == ["matgen build", "touch"]
    assert commands() == []
    project.write("second/tint.hlsl", tint(0.25))
    assert commands() == ["matgen build"]
    assert commands() == []
    project.write("materials/a.mat.yaml", MATERIAL + "    properties: {_Gain: {type: float}}\n")
    assert commands() == ["matgen build", "touch"]
    assert commands() == []
