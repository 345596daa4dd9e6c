"""Times commands, and watches their memory."""

import os
import platform
import re
import resource
import statistics
import subprocess
import tempfile
import threading
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Optional, Sequence, Union

Command = Sequence[Union[str, Path]]
TIME = Path("/usr/bin/time")


@dataclass
class Run:
    seconds: float
    megabytes: float
    output: str
    processor_seconds: float


@dataclass
class Series:
    """Repeated timings of one thing, in seconds."""

    values: list[float] = field(default_factory=list)

    @property
    def median(self) -> float:
        return statistics.median(self.values)

    def __str__(self) -> str:
        unit, scale = ("ms", 1e3) if self.median < 1 else ("s", 1.0)
        low, middle, high = (f"{float(f'{value * scale:.3g}'):g}" for value in (min(self.values), self.median, max(self.values)))
        return f"{middle} {unit} ({low}–{high})" if len(self.values) > 1 else f"{middle} {unit}"


def note_peaks(pid: int, peaks: dict[int, int]) -> None:
    """Records the peak resident kilobytes of a process and its children. Not every kernel keeps the peak."""
    try:
        sizes = re.findall(r"^Vm(?:HWM|RSS):\s*(\d+)", Path(f"/proc/{pid}/status").read_text(), re.M)
        peaks[pid] = max([peaks.get(pid, 0), *map(int, sizes)])
        for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split():
            note_peaks(int(child), peaks)
    except OSError:
        return


def processor_seconds() -> float:
    """Of all children that have ended."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run(command: Command, folder: Path, cores: Optional[Sequence[int]] = None, watch_memory: bool = False, expected_status: int = 0) -> Run:
    """Memory is the sum of each process's own peak, so shared pages count once for each of them.
    GNU time, where there is one, catches a peak that comes between two looks."""
    allowed = os.sched_getaffinity(0)
    peaks: dict[int, int] = {}
    done = threading.Event()
    with tempfile.TemporaryFile("w+") as output, tempfile.NamedTemporaryFile("r") as peak:
        timed: Command = [TIME, "-q", "-f", "%M", "-o", peak.name] if watch_memory and TIME.exists() else []
        os.sched_setaffinity(0, cores or allowed)
        spent, start = processor_seconds(), time.perf_counter()
        process = subprocess.Popen([*timed, *command], cwd=folder, stdout=output)
        os.sched_setaffinity(0, allowed)

        def watch() -> None:
            while watch_memory and not done.wait(0.25):
                note_peaks(process.pid, peaks)

        watcher = threading.Thread(target=watch)
        watcher.start()
        status = process.wait()
        seconds = time.perf_counter() - start
        done.set()
        watcher.join()
        if status != expected_status:
            raise SystemExit(f"failed with status {status}: {' '.join(map(str, command))}")
        output.seek(0)
        return Run(seconds, max(sum(peaks.values()), int(peak.read() or 0)) / 1024, output.read(), processor_seconds() - spent)


def machine() -> str:
    model = re.search(r"^model name\s*: (?!unknown)(.+)", Path("/proc/cpuinfo").read_text(), re.M)
    return f"{len(os.sched_getaffinity(0))} cores of {model[1].strip() if model else platform.machine()}, Linux {platform.release().split('-')[0]}"
