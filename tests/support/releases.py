"""What each release gave for a small project, in tests/releases/sets/<number>-<commit>/.

project/        the inputs, with commands.txt and the client engine.c
results/N.json  the exit status and the JSON of the Nth command; and the picture of the scene
output/, cache/, imported/    as the commands left them, but for output/shaders/, which is in shaders.tar.xz
names.json      every flag, diagnostic id, and key or word of a JSON Schema
matgen_pack.h   the loader

`make release-set` runs this file to add one. Nothing edits a set after that.
"""

import json
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from support.project import ROOT, Project

FOLDER = ROOT / "tests/releases/sets"
SETS = sorted(FOLDER.glob("[0-9]*"))
STORED = ["results", "output", "cache", "imported"]


def call(matgen, folder, *arguments):
    return subprocess.run([matgen, *arguments], cwd=folder, env=Project(folder).environment(), capture_output=True, text=True)


def run_commands(matgen, folder):
    """Runs the project's commands in `folder`, and writes what they gave to results/."""
    (folder / "results").mkdir(exist_ok=True)
    lines = [line for line in (folder / "commands.txt").read_text().splitlines() if not line.startswith("#")]
    for number, line in enumerate(lines, 1):
        done = call(matgen, folder, *line.split())
        assert "Sanitizer" not in done.stderr and "runtime error" not in done.stderr, done.stderr
        result = {"command": line, "status": done.returncode, **(json.loads(done.stdout) if "--json" in line else {})}
        (folder / f"results/{number}.json").write_text(json.dumps(result) + "\n")


def flags(matgen):
    """Such as `build --output VALUE` and `build -o VALUE`."""
    for command in re.findall(r"^  (\w+)  +[A-Z]", call(matgen, ROOT, "--help").stdout, re.M):
        text = call(matgen, ROOT, command, "--help").stdout
        for short, long, value in re.findall(r"^  (?:(-\w),|   ) (--[\w-]+)( \S)?", text, re.M):
            yield from (f"{command} {flag}{' VALUE' if value else ''}" for flag in (short, long) if flag)


def diagnostic_ids(checkout):
    table = checkout / "base/diag_table.h"
    if table.exists():
        return re.findall(r'^DIAGNOSTIC\(\w+, "(.+?)"', table.read_text(), re.M)
    # The first release lists them in its manual alone: in the first column, and in a closing list of notes.
    manual = (checkout / "docs/diagnostics.md").read_text()
    return re.findall(r"`(.+?)`", " ".join(re.findall(r"^(?:\| |Notes \()(`[^|)]+)", manual, re.M)))


def schema_words(node):
    if isinstance(node, dict):
        yield from node.get("properties", {})
        yield from (word for word in node.get("enum", []) if isinstance(word, str))
        node = [child for key, value in node.items() for child in (value.values() if key == "properties" else [value])]
    for child in node if isinstance(node, list) else []:
        yield from schema_words(child)


def names(checkout, matgen):
    schemas = {path.name: schema_words(json.loads(path.read_text())) for path in checkout.glob("schema/*.schema.json")}
    found = {"flags": flags(matgen), "diagnostics": diagnostic_ids(checkout), **schemas}
    return {kind: sorted(set(found[kind])) for kind in sorted(found)}


def archive_shaders(folder):
    with tarfile.open(folder / "shaders.tar.xz", "w:xz") as archive:
        for path in sorted(folder.glob("output/shaders/*")):
            member = tarfile.TarInfo(str(path.relative_to(folder)))  # no owner and no time
            member.size = path.stat().st_size
            with path.open("rb") as file:
                archive.addfile(member, file)
    shutil.rmtree(folder / "output/shaders")


def add(checkout, matgen, project=None):
    def git(*arguments):
        return subprocess.check_output(["git", "-C", checkout, *arguments], text=True).strip()

    if git("status", "--porcelain", "--untracked-files=no"):
        sys.exit("A set stands for a commit: commit or undo your changes first.")
    commit = git("rev-parse", "--short=7", "HEAD")
    if any(stored.name.endswith(commit) for stored in SETS):
        sys.exit(f"There is a set for {commit} already.")
    project = project or SETS[-1] / "project"
    new = FOLDER / f"{len(SETS) + 1:02}-{commit}"
    with tempfile.TemporaryDirectory() as temporary:
        folder = shutil.copytree(project, Path(temporary) / "project")
        run_commands(matgen, folder)
        shutil.copytree(project, new / "project")
        for name in STORED:
            shutil.copytree(folder / name, new / name, ignore=shutil.ignore_patterns("*.lock"))
    archive_shaders(new)
    shutil.copyfile(checkout / "runtime/matgen_pack.h", new / "matgen_pack.h")
    (new / "names.json").write_text(json.dumps(names(checkout, matgen), indent=0) + "\n")
    print(f"Added {new.relative_to(ROOT)}")


if __name__ == "__main__":
    add(*map(Path, sys.argv[1:]))
