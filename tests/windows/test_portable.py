"""base/ and the loader, compiled for Windows."""

import pytest

from support.packs import STONE
from support.portable import BASE_CHECKS, run
from support.project import BUILD


@pytest.mark.parametrize("name", BASE_CHECKS)
def test_base(name, tmp_path):
    run(["wine", BUILD / "windows/base_checks.exe", name], tmp_path)


def test_the_loader_reads_what_it_reads_natively(project):
    project.write("stone.mat.yaml", STONE)
    project.build("-t", "hlsl50,spirv", "--emit", "pack")
    for pack in ["matgen-out/hlsl50.pack", "matgen-out/spirv.pack"]:
        native = run([BUILD / "tests/loader_walk", pack, "frames"], project.folder)
        assert "CRACKED" in native and "module 0" in native and "corrupt" not in native
        assert run(["wine", BUILD / "windows/loader_walk.exe", pack, "frames"], project.folder) == native
