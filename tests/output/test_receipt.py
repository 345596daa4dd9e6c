"""A build does not read output that is as it was left, and yet misses no edit, however coarse the clock."""

import ctypes
import os
import subprocess
import time

import pytest

from support.packs import plain
from support.project import ROOT
from support.tiny import clean_output, output


class Clock:
    """It stands still, but for one tick."""

    def __init__(self, library):
        asan = os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0"
        self.env = {"LD_PRELOAD": str(library), "ASAN_OPTIONS": asan, "TICK_NS": str(2**62)}

    def tick(self):
        time.sleep(0.05)
        self.env["TICK_NS"] = str(time.time_ns())
        time.sleep(0.05)


@pytest.fixture
def clock(project, tmp_path_factory):
    library = tmp_path_factory.mktemp("clock") / "coarse_clock.so"
    subprocess.run(["cc", "-D_GNU_SOURCE", "-shared", "-fPIC", "-o", library, ROOT / "tests/output/coarse_clock.c"], check=True)
    project.write("matgen.yaml", "targets: glsl")
    project.write("a.mat.yaml", plain("a", 0.25, "tags: {Queue: first}"))
    project.write("b.mat.yaml", plain("b", 0.75))
    clock = Clock(library)
    project.build(env=clock.env)
    return clock


def edit_output_of_a(project):
    """Each file keeps its size, and the JSON stays a valid material."""
    edited = 0
    for path in (project.folder / "matgen-out").glob("*/*"):
        old = path.read_bytes()
        new = old.replace(b'"first"', b'"other"').replace(b"0.25", b"0.99")
        edited += new != old and bool(path.write_bytes(new))
    assert edited == 2


def build_b_in_the_next_tick(project, clock, *paths):
    clock.tick()
    project.write("b.mat.yaml", plain("b", 0.5))
    project.build(*paths, env=clock.env)


def test_an_edit_in_the_tick_of_the_build_is_undone(project, clock):
    project.build(env=clock.env)
    edit_output_of_a(project)
    assert project.build(env=clock.env)["files_written"] == 2
    assert output(project) == clean_output(project)


def test_such_an_edit_is_not_hidden_by_a_later_build_of_another_material(project, clock):
    edit_output_of_a(project)
    build_b_in_the_next_tick(project, clock, "b.mat.yaml")
    project.build(env=clock.env)
    assert output(project) == clean_output(project)


def test_an_edit_after_the_clock_has_gone_on_is_undone(project, clock):
    build_b_in_the_next_tick(project, clock)
    edit_output_of_a(project)
    assert project.build(env=clock.env)["files_written"] == 2
    assert output(project) == clean_output(project)


def test_files_of_an_earlier_tick_are_not_read(project, clock):
    """Only a clock that goes back can show that."""
    build_b_in_the_next_tick(project, clock)
    edit_output_of_a(project)
    clock.tick()
    assert project.build(env=clock.env)["files_written"] == 0


def touch_shaders(project):
    for path in (project.folder / "matgen-out/shaders").iterdir():
        path.touch()
        time.sleep(0.02)


def test_an_edit_in_the_tick_of_a_copy_is_undone(project, clock):
    clock.tick()
    touch_shaders(project)
    for _ in range(3):
        project.build(env=clock.env)
    for path in (project.folder / "matgen-out/shaders").iterdir():
        path.write_bytes(path.read_bytes().replace(b"0.25", b"0.99"))
    assert project.build(env=clock.env)["files_written"] == 1
    assert output(project) == clean_output(project)


def count_shaders_read(project):
    libc, in_access = ctypes.CDLL(None), 1
    with open(libc.inotify_init1(os.O_NONBLOCK), "rb", buffering=0) as events:
        assert libc.inotify_add_watch(events.fileno(), bytes(project.folder / "matgen-out/shaders"), in_access) > 0
        assert project.build()["files_written"] == 0
        return (events.read(1 << 16) or b"").count(b".glsl")


def test_shaders_that_a_copy_left_newer_than_their_json_are_not_read_for_ever(project):
    project.write("matgen.yaml", "targets: glsl")
    for index in range(4):
        project.write(f"m{index}.mat.yaml", plain(f"m{index}", index + 0.5))
    project.build()
    time.sleep(0.05)
    touch_shaders(project)
    first, _, third = (count_shaders_read(project) for _ in range(3))
    assert (first, third) == (5, 1)  # no time that it met is later than that of the last one
