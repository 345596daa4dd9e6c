"""The release's examples with `--late all`: what the build gains, and what the engine pays."""

from typing import Iterator

import drivers
from rig import Rig, Row, against, result_of

LATE = ("--late", "all")


def late(rig: Rig) -> Iterator[Row]:
    project = rig.copy_examples()
    ours, theirs = rig.site(rig.matgen, project), rig.site(rig.release, project)
    new, old = result_of(ours.build("--emit", "pack", *LATE)), result_of(theirs.build("--emit", "pack"))
    assert new["variants"] == old["variants"]
    yield against(f"Cold build with `--late all` ({new['variants']:,} variants)", *rig.in_turn(rig.cold(rig.matgen, project, *LATE), rig.cold(rig.release, project)))
    yield Row("Modules", f"{new['modules']:,} against the release's {old['modules']:,}", f"1/{old['modules'] / new['modules']:.0f}")
    sizes = [site.megabytes("*.pack") for site in (ours, theirs)]
    yield Row("Size of the packs", f"{sizes[0]:.3g} MB against the release's {sizes[1]:.3g} MB", f"{sizes[0] / sizes[1]:.2f} times")
    specialised = rig.site(rig.matgen, project)
    ours.build("-t", "spirv", *LATE)
    specialised.build("-t", "spirv")
    for api in drivers.APIS:
        yield drivers.compare(api, ours.output, specialised.output, rig.sample, rig.rounds)
