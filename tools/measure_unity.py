#!/usr/bin/env python3
"""Measures what share of a folder's Unity shaders matgen builds.

A shader passes when `matgen check` takes it for GLSL, HLSL and MSL, and its GLSL links in Mesa.
With --fxc, Microsoft's fxc must also compile its HLSL.
Each file is tried alone, since repositories repeat shader names.
"""

import argparse
import collections
import json
import os
import re
import select
import subprocess
import sys
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
COMMENT = re.compile(rb'"[^"\r\n]*"|//[^\r\n]*|/\*.*?\*/', re.DOTALL)
PRAGMA = re.compile(rb"#[ \t]*pragma[ \t]+(surface|vertex|fragment)\b")
# Linking every variant would take hours. What is left still has each pass, each of the shader's
# own keywords, each kind of light, and shadows on and off.
SKIPPED_FOR_LINKING = (
    "FOG_LINEAR,FOG_EXP,FOG_EXP2,INSTANCING_ON,LIGHTMAP_ON,DYNAMICLIGHTMAP_ON,VERTEXLIGHT_ON,"
    "UNITY_HDR_ON,SHADOWS_SOFT,DIRECTIONAL_COOKIE,POINT_COOKIE"
)
SKIPPED_WHEN_QUICK = SKIPPED_FOR_LINKING + ",SPOT,DIRLIGHTMAP_COMBINED,SHADOWS_SHADOWMASK,LIGHTMAP_SHADOW_MIXING"
# Each is a process of its own, so that a fault in the driver is counted and does not end the run.
# It answers a line that names two files with a line that is empty or holds the error.
JUDGES = {
    "link": """
import sys
from pathlib import Path
from support.gl import Linker
linker = Linker(es=False)
for line in sys.stdin:
    try:
        linker.link(*map(Path, line.rstrip("\\n").split("\\t")))
        print(flush=True)
    except AssertionError as error:
        print(" ".join(str(error).split(": ", 1)[-1].split()) or "no link", flush=True)
""",
    "fxc": """
import sys, tempfile
from pathlib import Path
from support.windows import Refused, Windows
with tempfile.TemporaryDirectory() as folder, Windows(folder, float(sys.argv[1])) as windows:
    for line in sys.stdin:
        try:
            for path, profile in zip(line.rstrip("\\n").split("\\t"), ["vs_5_0", "ps_5_0"]):
                windows.compile(Path(path).read_text(), profile)
            print(flush=True)
        except Refused as error:
            lines = [each for each in str(error).splitlines() if "error" in each] or [repr(error)]
            print(lines[0].split("): ", 1)[-1], flush=True)
""",
}
RUNNING = threading.local()  # each thread's judges, by stage


@dataclass
class Failure(Exception):
    stage: str  # "check", "build", "link", "fxc", "crash" or "hang"
    message: str
    place: str = ""

    @property
    def kind(self) -> str:
        """The message without what differs from one shader to the next."""
        return f"{self.stage}: " + re.sub(r"\d+", "N", re.sub(r"'[^']*'", "'_'", self.message))


def kind_of(file: Path) -> str | None:
    pragmas = set(PRAGMA.findall(COMMENT.sub(b" ", file.read_bytes())))
    return "surface" if b"surface" in pragmas else "hand-written" if pragmas else None


def find_shaders(paths: list[Path], kind: str) -> list[Path]:
    files = [file for path in paths for file in (sorted(path.rglob("*")) if path.is_dir() else [path])]
    return [file for file in files if file.suffix.lower() == ".shader" and file.is_file() and kind_of(file) == kind]


def run_matgen(options: argparse.Namespace, folder: Path, *arguments: str | Path) -> None:
    command = [options.matgen, *arguments, "--json", "-q", "-j", "1", "--cache", folder / "cache"]
    command += [word for include in options.include for word in ("-I", include)]
    try:
        done = subprocess.run(command, cwd=folder, capture_output=True, timeout=options.timeout)
    except subprocess.TimeoutExpired:
        raise Failure("hang", "no result within the time limit") from None
    if done.returncode == 0:
        return
    if done.returncode < 0 or not done.stdout:
        raise Failure("crash", f"status {done.returncode}")
    error = next(d for d in json.loads(done.stdout)["diagnostics"] if d["severity"] == "error")
    stage = "crash" if "crash" in error["id"] else "hang" if "time" in error["id"] else str(arguments[0])
    raise Failure(stage, f"{error['message']} [{error['id']}]", f"{Path(error.get('file') or '').name}:{error.get('line')}")


def sample_pairs(output: Path, target: str, most: int) -> list[str]:
    """Of each pass, up to `most` distinct vertex and fragment pairs, spread over its variants."""
    (entry,) = json.loads((output / "manifest.json").read_bytes())["materials"]
    material: dict[str, Any] = json.loads((output / entry["file"]).read_bytes())
    files = [str(output / module["files"][target]) for module in material["modules"]]
    chosen = []
    for each_pass in material["passes"]:
        pairs = list(dict.fromkeys(f"{files[v['vertex']]}\t{files[v['fragment']]}" for v in each_pass["variants"]))
        count = min(most, len(pairs))
        chosen += [pairs[len(pairs) - 1 - i * len(pairs) // count] for i in range(count)]
    return chosen


def judge(options: argparse.Namespace, stage: str, pairs: list[str]) -> None:
    process: subprocess.Popen[bytes] | None = getattr(RUNNING, stage, None)
    if not process or process.poll() is not None:
        command = [sys.executable, "-B", "-c", JUDGES[stage], str(options.timeout)]
        process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env={**os.environ, "PYTHONPATH": str(ROOT / "tests")})
        setattr(RUNNING, stage, process)
    assert process.stdin and process.stdout
    for pair in pairs:
        process.stdin.write(os.fsencode(pair) + b"\n")
        process.stdin.flush()
        in_time = select.select([process.stdout], [], [], options.timeout)[0]
        answer = process.stdout.readline() if in_time else b""
        if not answer:
            process.kill()
            status = process.wait()
            raise Failure(stage, f"status {status}" if in_time else "no result within the time limit")
        if answer.strip():
            raise Failure(stage, answer.decode(errors="replace").strip())


def build_sample(options: argparse.Namespace, folder: Path, shader: Path, targets: str, skipped: str) -> None:
    try:
        run_matgen(options, folder, "build", shader, "-t", targets, "-o", "out", "--skip", skipped)
    except Failure as failure:
        if not failure.message.endswith("[empty-pass]"):  # its own keywords are among the skipped
            raise
        run_matgen(options, folder, "build", shader, "-t", targets, "-o", "out")


def measure(options: argparse.Namespace, shader: Path) -> Failure | None:
    with tempfile.TemporaryDirectory() as name:
        folder, path = Path(name), shader.resolve()
        try:
            if options.quick:
                build_sample(options, folder, path, "glsl,hlsl,msl", SKIPPED_WHEN_QUICK)
            else:
                run_matgen(options, folder, "check", path, "-t", "glsl,hlsl,msl")
                build_sample(options, folder, path, "glsl,hlsl" if options.fxc else "glsl", SKIPPED_FOR_LINKING)
            if options.links:
                judge(options, "link", sample_pairs(folder / "out", "glsl410", options.links))
            if options.fxc:
                judge(options, "fxc", sample_pairs(folder / "out", "hlsl50", 1)[: options.fxc])
        except Failure as failure:
            return failure
    return None


def report(results: dict[Path, Failure | None], shader_kind: str) -> None:
    kinds = collections.defaultdict(list)
    for shader, failure in results.items():
        if failure:
            kinds[failure.kind].append(f"{shader}: {failure.place} {failure.message}")
    for kind, lines in sorted(kinds.items(), key=lambda item: -len(item[1])):
        print(f"{len(lines)} x {kind}", *lines, sep="\n    ")
    stages = collections.Counter(failure.stage if failure else "pass" for failure in results.values())
    print(
        f"{stages['pass']} of {len(results)} {shader_kind} shaders pass ({stages['pass'] / len(results):.1%}); "
        f"crashes: {stages['crash']}, hangs: {stages['hang']}"
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+", type=Path, metavar="PATH", help="a folder or a .shader file")
    parser.add_argument("--matgen", type=lambda text: Path(text).resolve(), default=ROOT / "build/matgen")
    parser.add_argument("--kind", choices=["surface", "hand-written"], default="surface", help="the shaders to try (default: surface)")
    parser.add_argument("-I", "--include", type=lambda text: Path(text).resolve(), action="append", default=[], metavar="DIR", help="passed to matgen")
    parser.add_argument("--quick", action="store_true", help="build only a sample of the built-in keywords' variants")
    parser.add_argument("-j", "--jobs", type=int, default=os.cpu_count(), help="shaders tried at once")
    parser.add_argument("--links", type=int, default=4, help="programs linked for each pass (default: 4)")
    parser.add_argument("--fxc", type=int, default=0, metavar="N", help="give fxc one program of each of the first N passes; run through tests/windows/with-wine.sh")
    parser.add_argument("--timeout", type=float, default=300, help="seconds after which a step counts as a hang")
    parser.add_argument("--passing", type=Path, metavar="FILE", help="list the shaders that pass in FILE")
    options = parser.parse_args()
    for path in [options.matgen, *options.paths]:
        if not path.exists():
            parser.error(f"'{path}' does not exist")
    shaders = find_shaders(options.paths, options.kind)
    if not shaders:
        parser.error(f"there are no {options.kind} shaders there")
    with ThreadPoolExecutor(options.jobs) as pool:
        results = dict(zip(shaders, pool.map(lambda shader: measure(options, shader), shaders)))
    report(results, options.kind)
    if options.passing:
        options.passing.write_bytes(b"".join(bytes(path) + b"\n" for path, failure in results.items() if not failure))
    return int(any(failure and failure.stage in ("crash", "hang") for failure in results.values()))


if __name__ == "__main__":
    sys.exit(main())
