"""The cases with one material: waiting times, and inputs that must stay cheap."""

import contextlib
import itertools
import json
import random
import subprocess
import time
from pathlib import Path
from typing import Any, Callable, Iterator

import projects
import refusals
from measure import Series, run
from rig import Rig, Row, against, result_of

SHORT_ROUNDS = 3  # times the usual number, as these are brief and noisy


def with_material(rig: Rig, text: str) -> Path:
    project = rig.fresh()
    project.mkdir()
    (project / "a.mat.yaml").write_text(text)
    return project


def one_material(rig: Rig) -> Iterator[Row]:
    for text in (projects.SMALL, projects.material(0)):
        project = with_material(rig, text)
        variants = result_of(rig.site(rig.matgen, project).build())["variants"]
        yield against(f"Cold build of one material of {variants} variants", *rig.both_cold(project, rounds=SHORT_ROUNDS * rig.rounds))


@contextlib.contextmanager
def watching(rig: Rig, program: Path) -> Iterator[Callable[[], float]]:
    """Yields a function that saves a new edit, and gives the seconds until its build is reported."""
    site = rig.site(program, with_material(rig, projects.material(0)))
    edits, pauses = itertools.count(1), random.Random(1)
    with subprocess.Popen(site.command("--watch"), cwd=site.project, stdout=subprocess.PIPE, text=True) as process:

        def next_result() -> Any:
            text = ""
            for line in process.stdout or ():
                text += line
                if line.startswith("}"):
                    break
            return json.loads(text)

        def save_and_wait() -> float:
            time.sleep(pauses.uniform(0.2, 0.4))  # a save comes at any moment between two looks
            start = time.perf_counter()
            (site.project / "a.mat.yaml").write_text(projects.material(0, next(edits)))
            result = next_result()
            assert result["ok"] and result["compiled"]
            return time.perf_counter() - start

        try:
            next_result()
            yield save_and_wait
        finally:
            process.terminate()


def watch(rig: Rig) -> Iterator[Row]:
    with watching(rig, rig.matgen) as ours, watching(rig, rig.release) as theirs:
        yield against(f"With `--watch`, from saving a material of {projects.VARIANTS_PER_MATERIAL} variants to its output",
                      *rig.in_turn(ours, theirs, rounds=SHORT_ROUNDS * rig.rounds))


def counting(rig: Rig) -> Iterator[Row]:
    for case, text, command, expected in (
        ("Counting 40 toggles chained by rules (`report`)", projects.chained_toggles(), ["report"], 267914296),
        ("Listing and building the 100 variants that rules leave of 2^30", projects.hundred_survivors(), ["build", "--no-cache", "-j1"], 100),
    ):
        project = with_material(rig, text)
        runs = [run([rig.matgen, *command, "--json"], project, watch_memory=True) for _ in range(rig.rounds)]
        assert result_of(runs[0])["variants"] == expected
        yield Row(case, str(Series([done.seconds for done in runs])), f"{max(done.megabytes for done in runs):.0f} MB")


def limits(rig: Rig) -> Iterator[Row]:
    for case, (few, many) in refusals.include_growth(rig.matgen).items():
        yield Row(f"8,000 includes against 1,000: {case}", f"{Series([many])} against {Series([few])}", f"{many / few:.1f} times")
    peaks = refusals.refusal_memory(rig.matgen)
    worst = max(peaks, key=peaks.__getitem__)
    yield Row(f"Refusing {len(peaks)} inputs that pass a limit", f"the worst: {worst}", f"{peaks[worst]:.0f} MB")
