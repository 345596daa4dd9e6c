"""libmatgen.dll, with tests/api/stand_in.c for its host and its server."""

import re
import subprocess

from support.libmatgen import FUNCTIONS
from support.portable import run
from support.project import BUILD

FOLDER = BUILD / "windows/library"


def test_the_dll_outlasts_its_servers_and_shows_none_of_their_output(tmp_path):
    result = subprocess.run(["wine", FOLDER / "matgen.exe"], cwd=tmp_path, capture_output=True, encoding="utf-8", timeout=300)
    assert (result.returncode, result.stderr) == (0, "")
    assert result.stdout == "Z:" + str(tmp_path / "my gäme").replace("/", "\\") + "\n"


def test_the_dll_exports_the_headers_functions_and_needs_only_the_system(tmp_path):
    tables = run(["x86_64-w64-mingw32-objdump", "-p", FOLDER / "libmatgen.dll"], tmp_path)
    assert set(re.findall(r"^\t\[ *\d+\] (\w+)$", tables, re.M)) == {f"matgen_{name}" for name in FUNCTIONS}
    assert set(re.findall(r"DLL Name: (\S+)", tables)) == {"KERNEL32.dll", "msvcrt.dll"}
