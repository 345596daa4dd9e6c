"""What the cases share: the two programs, fresh folders, and a way to time both in turn."""

import json
import os
import shutil
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Callable, Optional, Sequence

from measure import Command, Run, Series, run


@dataclass
class Row:
    case: str
    measured: str
    result: str


@dataclass
class Site:
    """One program with its own output and cache for a project."""

    program: Path
    project: Path
    output: Path
    cache: Path

    def command(self, *flags: str) -> Command:
        return [self.program, "build", "-t", "glsl,hlsl,msl", "--json", "-q", "-o", self.output, "--cache", self.cache, *flags]

    def build(self, *flags: str, cores: Optional[Sequence[int]] = None, memory: bool = False) -> Run:
        return run(self.command(*flags), self.project, cores, memory)

    def megabytes(self, pattern: str) -> float:
        return sum(path.stat().st_size for path in self.output.glob(pattern)) / 1e6


def result_of(done: Run) -> Any:
    return json.loads(done.output)


def against(case: str, ours: Series, theirs: Series, *, whose: str = "the release's") -> Row:
    ratio = theirs.median / ours.median
    return Row(case, f"{ours} against {whose} {theirs}", f"{ratio:.{2 if ratio < 10 else 0}f} times as fast")


@dataclass
class Rig:
    matgen: Path
    release: Path
    examples: Path
    work: Path
    rounds: int
    sample: int
    large: int
    cores: list[int] = field(default_factory=lambda: sorted(os.sched_getaffinity(0)))
    title: str = ""
    bars: list[tuple[str, float]] = field(default_factory=list)
    folders: int = 0

    def fresh(self) -> Path:
        """Nothing is deleted between timings, as that keeps the disk busy."""
        self.folders += 1
        return self.work / str(self.folders)

    def site(self, program: Path, project: Path) -> Site:
        return Site(program, project, self.fresh(), self.fresh())

    def copy_examples(self) -> Path:
        return Path(shutil.copytree(self.examples, self.fresh(), ignore=shutil.ignore_patterns("matgen-out", ".matgen")))

    def in_turn(self, *timings: Callable[[], float], rounds: int = 0) -> list[Series]:
        """Alternates between them, so that a change in the machine's speed reaches all alike."""
        turns = [[timing() for timing in timings] for _ in range(rounds or self.rounds)]
        return [Series(list(values)) for values in zip(*turns)]

    def cold(self, program: Path, project: Path, *flags: str, cores: Optional[Sequence[int]] = None) -> Callable[[], float]:
        return lambda: self.site(program, project).build(*flags, cores=cores).seconds

    def both_cold(self, project: Path, *flags: str, cores: Optional[Sequence[int]] = None, rounds: int = 0) -> list[Series]:
        return self.in_turn(*(self.cold(program, project, *flags, cores=cores) for program in (self.matgen, self.release)), rounds=rounds)
