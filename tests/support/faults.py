"""Materials in places that can go wrong, and a way to build that root's rights do not rescue."""

import json
import os
import subprocess

from support.packs import plain
from support.project import MATGEN
from support.shaderlab import shader

# Without these two rights, modes bind root as they do any owner.
AS_OWNER = ["setpriv", "--inh-caps=-all", "--bounding-set=-dac_override,-dac_read_search"] if os.getuid() == 0 else []
LATIN_1_FILE = os.fsdecode(b"caf\xe9.mat.yaml")
NAMELESS = plain("x").split("\n", 1)[1]
SURFACE_SHADER = "// A comment, {with braces}.\n" + shader(name="Unity/Wood")


def build(project, *arguments):
    """The status and the result."""
    command = [*AS_OWNER, MATGEN, "build", "-j1", "--json", *arguments]
    run = subprocess.run(command, cwd=project.folder, env=project.environment(), capture_output=True, timeout=900)
    assert run.returncode in (0, 1, 4) and b"Sanitizer" not in run.stderr and b"runtime error" not in run.stderr, run.stderr
    return run.returncode, json.loads(run.stdout)


def messages(result, severity="error"):
    return [(d["id"], d["message"]) for d in result["diagnostics"] if d["severity"] == severity]
