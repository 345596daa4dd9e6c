"""The folders keep the order of docs/architecture.md, and no files need each other in a circle."""

import graphlib
import re
import subprocess
from pathlib import Path

import pytest
from support.project import BUILD, ROOT

FOLDERS = re.findall(r"^\| `(\w+)/` \|", (ROOT / "docs/architecture.md").read_text(), re.M)
FILES = [
    path.relative_to(ROOT)
    for folder in FOLDERS
    for path in sorted((ROOT / folder).rglob("*"))
    if path.suffix in (".c", ".cpp", ".h")
]


def unit(path):
    """A header and its source file count as one."""
    return str(Path(path).with_suffix(""))


def includes():
    return {
        (unit(path), unit(name))
        for path in FILES
        for name in re.findall(r'^#include "(\w+/[^"]+)"', (ROOT / path).read_text(), re.M)
    }


def calls():
    """Which object file needs a symbol of which. Files for other systems have no object."""
    objects = [unit(path) + ".o" for path in FILES if path.suffix != ".h"]
    objects = [name for name in objects if (BUILD / "obj" / name).exists()]
    listing = subprocess.check_output(["nm", "-APg", *objects], cwd=BUILD / "obj", text=True)
    symbols = [line.replace(":", " ", 1).split()[:3] for line in listing.splitlines()]
    owners = {name: unit(file) for file, name, kind in symbols if kind in "TDRB" and not name.startswith(("_Zn", "_Zd"))}  # not new or delete
    return {(unit(file), owners[name]) for file, name, kind in symbols if kind == "U" and name in owners}


@pytest.fixture(scope="module")
def needs():
    included, called = includes(), calls()
    assert ("base/str", "base/arena") in included & called
    return {(user, used) for user, used in included | called if user != used}


def test_every_folder_of_the_program_has_a_place_in_the_order():
    with_code = {path.parent.name for path in ROOT.glob("*/*.c") if not path.is_relative_to(BUILD)}
    beside_the_program = {"bench", "fuzz", "packaging", "tools"}
    assert {name for name in with_code if not name.startswith("build")} - beside_the_program <= set(FOLDERS)


def test_a_folder_needs_only_folders_above_it(needs):
    def place(name):
        return FOLDERS.index(name.split("/")[0])

    assert sorted((user, used) for user, used in needs if place(used) > place(user)) == []


def test_the_compiler_needs_nothing_that_knows_of_materials(needs):
    used = {used.split("/")[0] for user, used in needs if user.startswith("compiler/")}
    assert used <= {"base", "interface", "compiler"}


def test_no_files_need_each_other_in_a_circle(needs):
    sorter = graphlib.TopologicalSorter()
    for user, used in sorted(needs):
        if {user, used} != {"generator/cg_call", "generator/cg_expression"}:  # one recursive descent
            sorter.add(user, used)
    try:
        sorter.prepare()
    except graphlib.CycleError as error:
        pytest.fail(" needs ".join(reversed(error.args[1])))
