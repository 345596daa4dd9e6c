"""libmatgen, through ctypes: the wait for one variant after an edit, and memory over many edits."""

import contextlib
import ctypes as c
import itertools
import os
import time
from pathlib import Path
from typing import Callable, Iterator

import projects
from rig import Rig, Row

EDITS, SETTLING_EDITS = 1000, 100
ROUNDS = 3  # times the usual number, as these are brief and noisy


class ProjectOptions(c.Structure):
    _fields_ = [("struct_size", c.c_size_t), ("path", c.c_char_p), ("profile", c.c_char_p), ("settings", c.c_char_p)]


class VariantOptions(c.Structure):
    _fields_ = [("struct_size", c.c_size_t), ("material", c.c_char_p), ("pass_name", c.c_char_p), ("keywords", c.c_char_p)]


Timing = Callable[[], float]


@contextlib.contextmanager
def editing(rig: Rig) -> Iterator[tuple[Timing, Timing]]:
    """Two functions that each make a new edit, and give the seconds until one variant, or the whole material, is built."""
    library, project, folder = c.CDLL(str(rig.matgen.with_name("libmatgen.so"))), c.c_void_p(), rig.fresh()
    folder.mkdir()
    options = ProjectOptions(c.sizeof(ProjectOptions), bytes(folder), None, b"targets: [glsl, hlsl, msl]")
    wanted = VariantOptions(c.sizeof(VariantOptions), b"a", b"forward_base", b"DIRECTIONAL SHADOWS_SCREEN LIGHTPROBE_SH FOG_EXP2")
    edits = itertools.count(1)

    def after_an_edit(request: Callable[[], object]) -> float:
        text = projects.material(0, next(edits)).encode()
        start = time.perf_counter()
        assert library.matgen_project_set_buffer(project, b"a.mat.yaml", text, c.c_size_t(len(text))) == 0 == request()
        return time.perf_counter() - start

    assert library.matgen_project_open(c.byref(options), c.byref(project), None) == 0
    try:
        yield (lambda: after_an_edit(lambda: library.matgen_project_variant(project, c.byref(wanted), None)),
               lambda: after_an_edit(lambda: library.matgen_project_build(project, None, None)))
    finally:
        library.matgen_project_close(project)


def own_megabytes(pid: int) -> float:
    """Of a process and all below it."""
    own = int(Path(f"/proc/{pid}/status").read_text().split("RssAnon:")[1].split()[0]) / 1e3
    return own + sum(own_megabytes(int(child)) for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split())


def library(rig: Rig) -> Iterator[Row]:
    site, edits = rig.site(rig.matgen, rig.fresh()), itertools.count(1)
    site.project.mkdir()

    def command() -> float:
        (site.project / "a.mat.yaml").write_text(projects.material(0, next(edits)))
        return site.build().seconds

    with editing(rig) as (variant, whole):
        whole()
        command()
        one, *others = rig.in_turn(variant, command, whole, rounds=ROUNDS * rig.rounds)
    for way, every in zip(("`matgen build`", "the library"), others):
        yield Row(f"After an edit: one variant from `libmatgen`, against all {projects.VARIANTS_PER_MATERIAL} from {way}",
                  f"{one} against {every}", f"{one.median / every.median:.0%} of the time")
    with editing(rig) as (variant, _):
        sizes = []
        for count in SETTLING_EDITS, EDITS:
            for _edit in range(count):
                variant()
            sizes.append(own_megabytes(os.getpid()))
        yield Row(f"`libmatgen`: memory of the host and its processes over {EDITS:,} such edits",
                  f"{sizes[0]:.1f} MB, then {sizes[1]:.1f} MB", f"{sizes[1] - sizes[0]:+.1f} MB")
