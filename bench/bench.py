"""Measures matgen beside its peers, in one run on the same cores. docs/performance.md explains the cases."""

import argparse
import json
import os
import random
import shutil
import tempfile
from pathlib import Path
from typing import Any, Optional, Sequence

import distant
import page
import peers
import projects
import refusals
from measure import Command, Run, Series, machine, run
from page import Row

ROOT = Path(__file__).resolve().parents[1]


class Bench:
    def __init__(self, build: Path, work: Path, rounds: int, sample: int) -> None:
        self.build, self.work, self.rounds, self.sample = build, work, rounds, sample
        self.cores = sorted(os.sched_getaffinity(0))
        self.rows: list[Row] = []
        self.bars: list[tuple[str, float]] = []
        self.title = ""
        self.folders = 0

    def add(self, case: str, measured: str, result: str, aim: str, met: bool) -> None:
        """The page gets the figures. The aim is only printed, for whoever runs the benchmark."""
        self.rows.append(Row(case, measured, result))
        print(f"{case}: {measured}: {result} (aim: {aim}){'' if met else ' MISSED'}", flush=True)

    def fresh(self) -> Path:
        """Nothing is deleted between timings, as that keeps the disk busy."""
        self.folders += 1
        return self.work / str(self.folders)

    def matgen(self, project: Path, output: Path, cache: Path, *flags: str, cores: Optional[Sequence[int]] = None, memory: bool = False) -> tuple[Run, Any]:
        command: Command = [self.build / "matgen", "build", "-t", "glsl,hlsl,msl", "--json", "-q", "-o", output, "--cache", cache, *flags]
        done = run(command, project, cores, memory)
        return done, json.loads(done.output)

    def cold(self, project: Path, *flags: str, cores: Optional[Sequence[int]] = None) -> float:
        return self.matgen(project, self.fresh(), self.fresh(), *flags, cores=cores)[0].seconds

    def script(self, units: list[list[Path]], turn: int) -> float:
        """Seconds for all the units, from this round's share of a shuffle of them."""
        share = random.Random(1).sample(units, len(units))[turn :: self.rounds][: self.sample or None]
        return peers.time_script(self.fresh(), [path for unit in share for path in unit], len(self.cores)) * len(units) / len(share)

    def against_scripts(self, name: str, project: Path) -> Series:
        sources = self.fresh()
        self.matgen(project, sources, self.fresh(), "--emit", "source")
        variants, modules = peers.stage_sources(sources)
        ours, usual, careful = Series(), Series(), Series()
        for turn in range(self.rounds):
            ours.values.append(self.cold(project))
            usual.values.append(self.script(variants, turn))
            careful.values.append(self.script(modules, turn))
        subject = f"Cold build of {name} ({len(variants):,} variants, {len(modules):,} modules)"
        for case, peer, series, aim in ((subject, "usual", usual, 30), ("The same", "careful", careful, 10)):
            ratio = series.median / ours.median
            self.add(f"{case}, against the {peer} script", f"{ours} against {series}", f"{ratio:.0f} times faster", f"{aim} times", ratio >= aim)
        if not self.bars:
            self.title = f"Building {name}: {len(variants):,} variants to GLSL, HLSL and MSL"
            self.bars = [("the usual script", usual.median), ("the careful script", careful.median), ("matgen, cold", ours.median)]
        return ours

    def examples(self) -> None:
        project = self.fresh()
        shutil.copytree(ROOT / "examples", project, ignore=shutil.ignore_patterns("matgen-out", ".matgen"))
        ours = self.against_scripts("the examples", project)
        one, two, packed, warm, matc = Series(), Series(), Series(), Series(), Series()
        calls = shaders = 0
        for _ in range(self.rounds):
            one.values.append(self.cold(project, cores=self.cores[:1]))
            two.values.append(self.cold(project, cores=self.cores[:2]))
            cache, packs = self.fresh(), self.fresh()
            packed.values.append(self.matgen(project, self.fresh(), cache, "--emit", "pack")[0].seconds)
            done, result = self.matgen(project, packs, cache, "--emit", "pack")
            warm.values.append(done.seconds)
            calls += result["shaderc_calls"]
            seconds, shaders = peers.time_matc(self.work)
            matc.values.append(seconds)
        loose = self.fresh()
        done, result = self.matgen(project, loose, self.fresh(), memory=True)
        files = list((loose / "shaders").iterdir())
        ratio = matc.median / shaders / (ours.median / len(files))
        self.add("Per emitted shader, against matc", f"{1e3 * ours.median / len(files):.2f} ms ({len(files):,} files) against {1e3 * matc.median / shaders:.0f} ms ({shaders} shaders in {matc})",
                 f"{ratio:.0f} times faster", "faster", ratio > 1)
        ratio = packed.median / warm.median
        self.add("Warm cache and no output, with packs", f"{warm} against {packed} cold", f"{ratio:.0f} times faster, {calls} shaderc calls", "20 times, none", ratio >= 20 and not calls)
        self.bars.append(("matgen, warm cache", warm.median))
        ratio = one.median / two.median
        self.add("Two cores against one", f"{two} against {one}", f"{ratio:.2f} times", "1.8 times", ratio >= 1.8)
        self.add("Peak memory on the examples", "all processes", f"{done.megabytes:.0f} MB", "under 300 MB", done.megabytes < 300)
        sizes = [sum(path.stat().st_size for path in paths) / 1e6 for paths in (packs.rglob("*.pack"), files)]
        self.add("Packs against loose shaders", f"{sizes[0]:.2f} MB against {sizes[1]:.1f} MB", f"1/{sizes[1] / sizes[0]:.0f}", "1/10", sizes[0] * 10 <= sizes[1])

    def remote(self) -> None:
        project = self.fresh()
        shutil.copytree(ROOT / "examples", project, ignore=shutil.ignore_patterns("matgen-out", ".matgen"))
        cold, warm = Series(), Series()
        with distant.serving(0.1) as (url, requests):
            (project / "shared.yaml").write_text((project / "matgen.yaml").read_text() + f"cache: {{remote: '{url}'}}\n")
            self.cold(project, "shared.yaml")
            for _ in range(self.rounds):
                cold.values.append(self.cold(project))
                requests.clear()
                done, result = self.matgen(project, self.fresh(), self.fresh(), "shared.yaml")
                assert not result["compiled"] and not result["diagnostics"]
                warm.values.append(done.seconds)
        ratio = cold.median / warm.median
        self.add("The examples from a warm remote 100 ms away, with no local cache", f"{warm} against {cold} cold",
                 f"{ratio:.1f} times faster, {len(requests)} requests", "2 times", ratio >= 2)

    def large(self, size: int) -> None:
        small, project, output, cache = self.fresh(), self.fresh(), self.fresh(), self.fresh()
        projects.write_project(small, size // 10)
        projects.write_project(project, size)
        tenth = self.against_scripts("a generated project", small)
        done, result = self.matgen(project, output, cache, memory=True)
        variants = f"{result['variants']:,} variants"
        scale = result["variants"] / projects.VARIANTS_PER_MATERIAL / len(list(small.glob("*.mat.yaml")))
        ratio = done.seconds / tenth.median * 10 / scale
        self.add(f"Ten times the project ({variants}, {scale:.2f} times as many)", f"{Series([done.seconds])} against {tenth}",
                 f"{ratio:.1f} times the time for ten times the variants, {done.megabytes:.0f} MB", "11 times, under 500 MB", ratio <= 11 and done.megabytes < 500)
        graph = self.fresh()
        peers.prepare_finished_graph(graph, result["variants"])
        os.sync()
        idle, ninja, alone, edited = Series(), Series(), Series(), Series()
        for turn in range(self.rounds):
            idle.values.append(self.matgen(project, output, cache)[0].seconds)
            finished = run(["ninja"], graph)
            assert "no work to do" in finished.output
            ninja.values.append(finished.seconds)
            (project / "m0.mat.yaml").write_text(projects.material(0, edit=turn + 1))
            alone.values.append(self.cold(project, "m0.mat.yaml"))
            edited.values.append(self.matgen(project, output, cache)[0].seconds)
        self.add(f"Nothing changed, {variants}", f"{idle} against ninja's {ninja}", f"{ninja.median / idle.median:.1f} times faster", "faster", idle.median < ninja.median)
        ratio = edited.median / (alone.median + idle.median)
        self.add(f"One material edited among {variants}", f"{edited} against {alone} alone, plus the no-op", f"{ratio:.2f} times", "within 1.3 times", ratio <= 1.3)
        done, _ = self.matgen(project, output, cache, "--emit", "pack", memory=True)
        self.add(f"Packing {variants} from the cache", str(Series([done.seconds])), f"{done.megabytes:.0f} MB", "under 500 MB", done.megabytes < 500)
        nanoseconds = sorted(float(run([self.build / "pack_lookup", next(output.rglob("*.pack"))], project).output.split()[0]) for _ in range(self.rounds))
        middle = nanoseconds[len(nanoseconds) // 2]
        self.add(f"A pack look-up among {variants}", f"{nanoseconds[0]:.0f}–{nanoseconds[-1]:.0f} ns", f"{middle:.0f} ns", "under 200 ns", middle < 200)

    def counting(self) -> None:
        for case, text, command, expected in (
            ("Counting 40 toggles chained by rules (`report`)", projects.chained_toggles(), ["report"], 267914296),
            ("Listing and building the 100 variants that rules leave of 2^30", projects.hundred_survivors(), ["build", "--no-cache", "-j1"], 100),
        ):
            project = self.fresh()
            project.mkdir()
            (project / "a.mat.yaml").write_text(text)
            runs = [run([self.build / "matgen", *command, "--json"], project, watch_memory=True) for _ in range(self.rounds)]
            assert json.loads(runs[0].output)["variants"] == expected
            series, megabytes = Series([done.seconds for done in runs]), max(done.megabytes for done in runs)
            self.add(case, str(series), f"{megabytes:.0f} MB", "under 1 s and 50 MB", series.median < 1 and megabytes < 50)

    def limits(self) -> None:
        for case, (few, many) in refusals.include_growth(self.build / "matgen").items():
            self.add(f"8,000 includes against 1,000: {case}", f"{Series([many])} against {Series([few])}", f"{many / few:.1f} times", "at most 8 times", many <= 8 * few)
        peaks = refusals.refusal_memory(self.build / "matgen")
        worst = max(peaks, key=peaks.__getitem__)
        self.add(f"Refusing {len(peaks)} inputs that pass a limit", f"the worst: {worst}", f"{peaks[worst]:.0f} MB", "under 300 MB", peaks[worst] < 300)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="the folder that holds matgen")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--sample", type=int, default=100, help="variants or modules that a script compiles in each round; 0 shares out all of them")
    parser.add_argument("--large", type=int, default=100000, help="variants in the large project")
    parser.add_argument("--dry", action="store_true", help="leave docs/ as it is")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="matgen-bench-") as work:
        bench = Bench(arguments.build.resolve(), Path(work), arguments.rounds, arguments.sample)
        bench.examples()
        bench.remote()
        bench.counting()
        bench.limits()
        bench.large(arguments.large)
        share = f"a different random sample of {arguments.sample} variants or modules" if arguments.sample else "a random share of the variants or modules, which together cover them all"
        method = f"Measured on {machine()}. Times are medians of {arguments.rounds} rounds, with the range in brackets. In each round a script compiles {share}, and its time is scaled to the whole."
        if not arguments.dry:
            page.update(ROOT / "docs/performance.md", f"{method}\n\n{page.table(bench.rows)}")
            (ROOT / "docs/images/performance.svg").write_text(page.chart(bench.title, bench.bars))


if __name__ == "__main__":
    main()
