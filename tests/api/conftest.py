"""`prefix` is an installation outside the checkout, and `library` its libmatgen through ctypes."""

import os
import subprocess

import pytest

from support import libmatgen
from support.project import BUILD, ROOT


@pytest.fixture(scope="session")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("library") / "my tools"
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("MAKE", "MFLAGS"))}
    command = ["make", "-s", "-o", "all", f"BUILD={os.path.relpath(BUILD, ROOT)}", "install", f"PREFIX={folder}", "MANUAL="]
    subprocess.run(command, cwd=ROOT, env=environment, check=True)
    return folder


@pytest.fixture(scope="session")
def library(prefix):
    return libmatgen.load(prefix / "lib/libmatgen.so")


@pytest.fixture(autouse=True)
def without_settings_of_the_environment(monkeypatch):
    for name in [name for name in os.environ if name.startswith("MATGEN_")]:
        monkeypatch.delenv(name)
