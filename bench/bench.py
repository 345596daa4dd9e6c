"""Measures matgen beside its last release and its peers, on the same cores. docs/performance.md explains the cases."""

import argparse
import json
import os
import tempfile
import time
from pathlib import Path
from typing import Callable, Iterator

import cases_examples
import cases_large
import cases_late
import cases_library
import cases_small
import page
from measure import machine
from rig import Rig, Row

ROOT = Path(__file__).resolve().parents[1]
CASES: dict[str, Callable[[Rig], Iterator[Row]]] = {
    "examples": cases_examples.against_release,
    "peers": cases_examples.against_peers,
    "script": cases_examples.whole_script,
    "remote": cases_examples.remote,
    "late": cases_late.late,
    "small": cases_small.one_material,
    "watch": cases_small.watch,
    "library": cases_library.library,
    "counting": cases_small.counting,
    "limits": cases_small.limits,
    "large": cases_large.large,
    "cores": cases_large.cores,
    "million": cases_large.million,
}
ON_REQUEST = ("script", "large", "cores", "million")


def measure(arguments: argparse.Namespace) -> Iterator[tuple[str, str]]:
    """Each case's name and its text for the page, anew after each row, so that a run that is cut short keeps what it has."""
    for name in arguments.cases or [name for name in CASES if name not in ON_REQUEST]:
        start = time.monotonic()
        with tempfile.TemporaryDirectory(prefix="matgen-bench-", dir=arguments.work) as work:
            rig = Rig(arguments.matgen.resolve(), arguments.release.resolve(), arguments.examples, Path(work).resolve(), arguments.rounds, arguments.sample, arguments.large)
            rows = []
            for row in CASES[name](rig):
                print(f"{name}: {row.case}: {row.measured}: {row.result}", flush=True)
                rows.append(row)
                yield name, page.table(f"On {machine()}", rows)
            if rig.bars:
                yield page.CHART, page.chart(rig.title, rig.bars)
        print(f"{name} took {time.monotonic() - start:.0f} s", flush=True)


def use_kit(arguments: argparse.Namespace) -> None:
    kit = arguments.kit.resolve()
    arguments.matgen, arguments.release, arguments.examples = kit / "bin/matgen", kit / "bin/matgen-release", kit / "examples"
    for variable, folder in (("PATH", "bin"), ("LD_LIBRARY_PATH", "lib")):
        os.environ[variable] = os.pathsep.join(filter(None, [str(kit / folder), os.environ.get(variable)]))


def read_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", help=f"of {', '.join(CASES)}; the default is all but {', '.join(ON_REQUEST)}")
    parser.add_argument("--matgen", type=Path, default=ROOT / "build/matgen")
    parser.add_argument("--release", type=Path, default=ROOT / "build/release/build/matgen")
    parser.add_argument("--examples", type=Path, default=ROOT / "build/release/examples", help="the release's")
    parser.add_argument("--kit", type=Path, metavar="FOLDER", help="take those three, and the peers, from what `make bench-kit` made")
    parser.add_argument("--cores", type=int, metavar="N", help="use only so many")
    parser.add_argument("--work", type=Path, metavar="FOLDER", help="build below this, and not in the temporary folder")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--sample", type=int, default=100, help="variants or modules that a script compiles in each round")
    parser.add_argument("--large", type=int, default=100000, help="variants in the large project; `cores` takes a tenth, and `million` ten times as many")
    parser.add_argument("--save", type=Path, metavar="FILE", help="write the results here, and leave docs/ as it is")
    parser.add_argument("--load", type=Path, nargs="+", metavar="FILE", help="measure nothing, and put saved results into docs/")
    arguments = parser.parse_args()
    if unknown := set(arguments.cases) - set(CASES):
        parser.error(f"no such case: {', '.join(sorted(unknown))}")
    return arguments


def main() -> None:
    arguments = read_arguments()
    if arguments.kit:
        use_kit(arguments)
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[: arguments.cores])
    results: dict[str, str] = {}
    saved = [result for path in arguments.load or () for result in json.loads(path.read_text()).items()]
    for name, text in saved if arguments.load else measure(arguments):
        results[name] = text
        if arguments.save:
            arguments.save.write_text(json.dumps(results, indent=1))
        else:
            page.update(ROOT / "docs", name, text)
    print(*(f"\n{text}" for name, text in results.items() if name != page.CHART), sep="\n")


if __name__ == "__main__":
    main()
