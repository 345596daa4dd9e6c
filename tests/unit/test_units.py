"""Runs the cmocka programs of tests/unit/."""

import subprocess

import pytest

from support.project import BUILD, ROOT


@pytest.mark.parametrize("name", sorted(p.stem for p in (ROOT / "tests/unit").glob("test_*.c")))
def test_unit_program(name, tmp_path):
    result = subprocess.run([BUILD / "tests" / name], cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
