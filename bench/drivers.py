"""What late keywords cost an engine: a driver's time for a variant, against the same variant specialised.

It needs only Python, and the loaders of EGL and Vulkan. Give it two output folders of one project, with the targets
glsl410 and spirv, the first built with `--late all`.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import time
from pathlib import Path
from typing import Any, Iterator

import driver_gl
import driver_vulkan
import page
from driver_input import Program, Stage
from measure import Series
from rig import Row

APIS: dict[str, tuple[str, str, Any]] = {
    "gl": ("Compiling and linking a variant in OpenGL", "glsl410", driver_gl.Driver),
    "vulkan": ("Creating a variant's pipeline in Vulkan", "spirv", driver_vulkan.Driver),
}
NO_CACHES = {"__GL_SHADER_DISK_CACHE": "0", "MESA_SHADER_CACHE_DISABLE": "true"}


def sample(output: Path, target: str, count: int) -> Iterator[Program]:
    """The same random variants, whichever way the folder was built."""
    manifest, interface = (json.loads((output / name).read_text()) for name in ("manifest.json", "interface.json"))
    materials = [json.loads((output / entry["file"]).read_text()) for entry in manifest["materials"]]
    variants = [(material, variant) for material in materials for each in material["passes"] for variant in each["variants"]]
    for material, variant in random.Random(1).sample(variants, min(count, len(variants))):
        modules = [material["modules"][variant[stage]] for stage in ("vertex", "fragment")]
        bindings = [material["bindings"][index] for module in modules for index in module["bindings"]]
        yield Program(
            [Stage(output / module["files"][target], [name in variant["keywords"] for name in module.get("constants", [])]) for module in modules],
            {(b["targets"]["spirv"]["set"], b["targets"]["spirv"]["binding"]): b["kind"] for b in bindings if "targets" in b},
            [attribute["location"] for attribute in interface["attributes"] if attribute["name"] in modules[0]["attributes"]],
            modules[1]["render_targets"])


def time_here(api: str, output: Path, count: int) -> tuple[str, float]:
    """The driver's name, and the mean seconds for a variant. The first is not counted, as it starts the compiler."""
    _, target, open_driver = APIS[api]
    driver, (first, *programs) = open_driver(), sample(output, target, count + 1)
    driver.prepare(first)()
    steps = [driver.prepare(program) for program in programs]
    start = time.perf_counter()
    for step in steps:
        step()
    return driver.name, (time.perf_counter() - start) / len(steps)


def time_apart(api: str, output: Path, count: int) -> tuple[str, float]:
    """In a new process, so that the driver remembers nothing."""
    code = f"import drivers, json, pathlib; print(json.dumps(drivers.time_here({api!r}, pathlib.Path({str(output.resolve())!r}), {count})))"
    done = subprocess.run([sys.executable, "-c", code], cwd=Path(__file__).parent, env={**os.environ, **NO_CACHES}, stdout=subprocess.PIPE, check=True)
    name, seconds = json.loads(done.stdout)
    return name, seconds


def compare(api: str, late: Path, specialised: Path, count: int, rounds: int) -> Row:
    turns = [[time_apart(api, output, count) for output in (late, specialised)] for _ in range(rounds)]
    ours, theirs = (Series([seconds for _, seconds in side]) for side in zip(*turns))
    return Row(f"{APIS[api][0]}: {turns[0][0][0]}", f"{ours} against {theirs} specialised", f"{ours.median / theirs.median:.2f} times as long")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("late", type=Path)
    parser.add_argument("specialised", type=Path)
    parser.add_argument("--sample", type=int, default=100, help="variants in each round")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--save", type=Path, metavar="FILE", help="also write the table here, for bench.py --load")
    arguments = parser.parse_args()
    rows = []
    for api in APIS:
        try:
            rows.append(compare(api, arguments.late, arguments.specialised, arguments.sample, arguments.rounds))
        except subprocess.CalledProcessError:
            print(f"{api} was not measured", file=sys.stderr)
    table = page.table("On a GPU", rows)
    print(table)
    if arguments.save:
        arguments.save.write_text(json.dumps({"gpu": table}))
    sys.exit(len(rows) != len(APIS))


if __name__ == "__main__":
    main()
