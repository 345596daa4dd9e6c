"""The cases that build generated projects."""

import functools
import itertools
import os
import shutil
from pathlib import Path
from typing import Iterator

import peers
import projects
from measure import Run, Series, run
from rig import Rig, Row, Site, against, result_of

PACK = ("--emit", "pack")
SHORT_ROUNDS, NO_OP_ROUNDS = 2, 11  # times the usual number


def generated(rig: Rig, variants: int) -> Path:
    project = rig.fresh()
    projects.write_project(project, variants)
    return project


def once(case: str, ours: Run, theirs: Run) -> Row:
    row = against(case, Series([ours.seconds]), Series([theirs.seconds]))
    return Row(case, row.measured, f"{row.result}, {ours.megabytes:.0f} MB against {theirs.megabytes:.0f} MB")


def growth(small: Run, large: Run) -> Row:
    few, many = (result_of(done)["variants"] for done in (small, large))
    return Row(f"{many:,} variants against {few:,}", f"{Series([large.seconds])} against {Series([small.seconds])}",
               f"{large.seconds / small.seconds * few / many:.2f} times the time for each variant")


def seconds(site: Site, *flags: str) -> float:
    return site.build(*flags).seconds


def packing(rig: Rig, sites: list[Site]) -> Row:
    """Each round starts from a copy of the cache as the cold build left it."""
    caches = [shutil.copytree(site.cache, rig.fresh()) for site in sites]
    peaks = [0.0, 0.0]

    def pack(which: int) -> float:
        site = sites[which]
        for old in site.output.glob("*.pack"):
            old.unlink()
        site.cache = shutil.copytree(caches[which], rig.fresh())
        os.sync()
        site.build()  # so that the system has the output folder in memory in every round
        done = site.build(*PACK, memory=True)
        peaks[which] = max(peaks[which], done.megabytes)
        return done.seconds

    row = against("Packing from the cache", *rig.in_turn(*(functools.partial(pack, which) for which in (0, 1))))
    return Row(row.case, row.measured, f"{row.result}, {peaks[0]:.0f} MB against {peaks[1]:.0f} MB")


def large(rig: Rig) -> Iterator[Row]:
    tenth = rig.site(rig.matgen, generated(rig, rig.large // 10)).build()
    sites = [rig.site(program, generated(rig, rig.large)) for program in (rig.matgen, rig.release)]
    first = [site.build(memory=True) for site in sites]
    counts = result_of(first[0])
    yield once(f"Cold build of {counts['variants']:,} variants ({counts['modules']:,} modules)", *first)
    yield growth(tenth, first[0])
    graph = rig.fresh()
    peers.prepare_finished_graph(graph, counts["variants"])
    os.sync()
    idle = rig.in_turn(*(functools.partial(seconds, site) for site in sites), rounds=NO_OP_ROUNDS * rig.rounds)
    yield against("Nothing changed", *idle)
    finished = run(["ninja"], graph)
    assert "no work to do" in finished.output
    yield against("The same, against ninja", idle[0], Series([finished.seconds]), whose="its")
    yield packing(rig, sites)
    os.sync()
    edits = itertools.count(1)

    def edit(site: Site) -> float:
        (site.project / "m0.mat.yaml").write_text(projects.material(0, next(edits)))
        return seconds(site, *PACK)

    ours, theirs, unchanged, alone = rig.in_turn(*(functools.partial(edit, site) for site in sites), functools.partial(seconds, sites[0], *PACK),
                                                 rig.cold(rig.matgen, sites[0].project, "m0.mat.yaml", *PACK), rounds=3 * rig.rounds)
    yield against("One material edited, with packs", ours, theirs)
    yield Row("The same, in parts", f"{unchanged} with nothing changed, {alone} for that material alone",
              f"the no-op plus {(ours.median - unchanged.median) / alone.median:.2f} times the material")
    lookups = sorted(float(run([rig.matgen.with_name("pack_lookup"), next(sites[0].output.glob("*.pack"))], rig.work).output.split()[0]) for _ in range(rig.rounds))
    yield Row("A look-up in a pack", f"{lookups[0]:.0f}–{lookups[-1]:.0f} ns", f"{lookups[len(lookups) // 2]:.0f} ns")


def cores(rig: Rig) -> Iterator[Row]:
    project = generated(rig, rig.large // 10)
    variants = len(list(project.glob("*.mat.yaml"))) * projects.VARIANTS_PER_MATERIAL
    one = rig.both_cold(project, cores=rig.cores[:1], rounds=1)
    yield against(f"Cold build of {variants:,} variants on one core", *one)
    every = rig.both_cold(project, rounds=SHORT_ROUNDS * rig.rounds)
    yield against(f"On {len(rig.cores)} cores", *every)
    yield against(f"On {len(rig.cores)} cores, with packs", *rig.both_cold(project, *PACK, rounds=SHORT_ROUNDS * rig.rounds))
    yield against(f"{len(rig.cores)} cores against one", every[0], one[0], whose="one core's")
    busy = [rig.site(program, project).build() for program in (rig.matgen, rig.release)]
    ours, theirs = (done.processor_seconds / done.seconds for done in busy)
    yield Row("Cores kept busy", f"{ours:.1f} against the release's {theirs:.1f}", f"{ours / len(rig.cores):.0%}")


def million(rig: Rig) -> Iterator[Row]:
    sites = [rig.site(rig.matgen, generated(rig, size)) for size in (rig.large, 10 * rig.large)]
    for site in sites:
        (site.project / "matgen.yaml").write_text(f"format: 1\nmax_variants: {20 * rig.large}\ncache: {{max_size: 0}}\n")
    for case, flags in (("Cold build", ()), ("Nothing changed", ()), ("Packing from the cache", PACK)):
        small, big = (site.build(*flags, memory=True) for site in sites)
        row = growth(small, big)
        yield Row(f"{case}, {row.case}", row.measured, f"{row.result}, {big.megabytes:.0f} MB against {small.megabytes:.0f} MB")
