"""The cases that build the release's examples."""

import itertools
import random
from dataclasses import replace
from pathlib import Path
from typing import Callable, Iterator

import distant
import peers
from measure import Series
from rig import Rig, Row, against, result_of

PACK = ("--emit", "pack")


def against_release(rig: Rig) -> Iterator[Row]:
    project = rig.copy_examples()
    ours, theirs = sites = [rig.site(program, project) for program in (rig.matgen, rig.release)]
    first = [site.build(memory=True) for site in sites]
    counts = result_of(first[0])
    yield against(f"Cold build ({counts['variants']:,} variants, {counts['modules']:,} modules)", *rig.both_cold(project))
    yield against("The same, with packs", *rig.both_cold(project, *PACK))
    yield Row("Peak memory", f"{first[0].megabytes:.0f} MB against the release's {first[1].megabytes:.0f} MB", f"{first[0].megabytes / first[1].megabytes:.2f} times")
    for site in sites:
        site.build("--emit", "files,pack")
    for case, pattern in (("Size of the shaders", "shaders/*"), ("Size of the packs", "*.pack")):
        sizes = [site.megabytes(pattern) for site in sites]
        yield Row(case, f"{sizes[0]:.3g} MB against the release's {sizes[1]:.3g} MB", f"{sizes[0] / sizes[1]:.2f} times")
    warm = rig.in_turn(lambda: replace(ours, output=rig.fresh()).build(*PACK).seconds, lambda: replace(theirs, output=rig.fresh()).build(*PACK).seconds)
    yield against("Warm cache and no output, with packs", *warm)


def script_inputs(rig: Rig, project: Path) -> tuple[list[list[Path]], list[list[Path]]]:
    """From the release, so that a script's work stays the same whatever matgen generates now."""
    site = rig.site(rig.release, project)
    site.build("--emit", "source")
    return peers.stage_sources(site.output)


def sampled_script(rig: Rig, units: list[list[Path]]) -> Callable[[], float]:
    """Each call times another part of a shuffle of the units, and scales that to all of them."""
    shuffled = itertools.cycle(random.Random(1).sample(units, len(units)))

    def timing() -> float:
        paths = [path for unit in itertools.islice(shuffled, rig.sample) for path in unit]
        return peers.time_script(rig.fresh(), paths, len(rig.cores)) * len(units) / rig.sample

    return timing


def against_peers(rig: Rig) -> Iterator[Row]:
    project = rig.copy_examples()
    variants, modules = script_inputs(rig, project)
    ours, usual, careful = rig.in_turn(rig.cold(rig.matgen, project), sampled_script(rig, variants), sampled_script(rig, modules))
    yield against(f"Cold build, against the usual script (samples of {rig.sample} variants)", ours, usual, whose="its")
    yield against(f"Against the careful script (samples of {rig.sample} modules)", ours, careful, whose="its")
    rig.title = f"Building the examples: {len(variants):,} variants to GLSL, HLSL and MSL"
    rig.bars = [("the usual script", usual.median), ("the careful script", careful.median), ("matgen, cold", ours.median)]
    site = rig.site(rig.matgen, project)
    site.build()
    files = len(list(site.output.glob("shaders/*")))
    matc = [peers.time_matc(rig.work) for _ in range(rig.rounds)]
    yield against(f"For each shader written ({files:,}), against matc ({matc[0][1]})", Series([seconds / files for seconds in ours.values]),
                  Series([seconds / shaders for seconds, shaders in matc]), whose="its")


def whole_script(rig: Rig) -> Iterator[Row]:
    project = rig.copy_examples()
    variants, _ = script_inputs(rig, project)
    ours, scaled = rig.in_turn(rig.cold(rig.matgen, project), sampled_script(rig, variants))
    whole = Series([peers.time_script(rig.fresh(), [path for unit in variants for path in unit], len(rig.cores))])
    yield against(f"Cold build, against the usual script on all {len(variants):,} variants", ours, whole, whose="its")
    yield Row(f"That script's time, scaled from samples of {rig.sample}", str(scaled), f"{scaled.median / whole.median:.2f} times the whole")


def remote(rig: Rig) -> Iterator[Row]:
    project = rig.copy_examples()
    with distant.serving(0.1) as (url, requests):
        (project / "shared.yaml").write_text((project / "matgen.yaml").read_text() + f"cache: {{remote: '{url}'}}\n")
        rig.site(rig.matgen, project).build("shared.yaml")

        def from_remote() -> float:
            requests.clear()
            done = rig.site(rig.matgen, project).build("shared.yaml")
            assert not result_of(done)["compiled"] and not result_of(done)["diagnostics"]
            return done.seconds

        warm, cold = rig.in_turn(from_remote, rig.cold(rig.matgen, project))
    yield against(f"From a warm remote 100 ms away, with no local cache ({len(requests)} requests)", warm, cold, whose="a cold build's")
