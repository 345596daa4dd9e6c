"""Runs the built program on files in a temporary folder, and reads what it writes."""

import json
import os
import subprocess
import textwrap
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("MATGEN_BUILD", ROOT / "build"))
MATGEN = BUILD / "matgen"

# Options that leave forward_base with two variants (with and without SHADOWS_SCREEN), forward_add
# with five and shadow_caster with two, for tests that are not about the built-in keywords.
FEW = "noambient novertexlights nolightmap nofog noinstancing exclude_path:deferred"


def tree(folder):
    """Every file below the folder, by relative path, with its bytes."""
    folder = Path(folder)
    return {
        str(path.relative_to(folder)): path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file()
    }


class Output:
    """An output folder."""

    def __init__(self, folder):
        self.folder = Path(folder)
        self.manifest = self.json("manifest.json")
        self.interface = self.json("interface.json")
        self.materials = {m["name"]: self.json(m["file"]) for m in self.manifest["materials"]}

    def json(self, path):
        return json.loads((self.folder / path).read_text())

    @property
    def material(self):
        (only,) = self.materials.values()
        return only

    def text(self, module, target="glsl410"):
        return (self.folder / module["files"][target]).read_text()


def find_pass(material, name):
    (found,) = [p for p in material["passes"] if p["name"] == name]
    return found


def find_modules(material, pass_name, *keywords):
    """The vertex and fragment modules of one variant."""
    variants = find_pass(material, pass_name)["variants"]
    (variant,) = [v for v in variants if set(v["keywords"]) == set(keywords)]
    return material["modules"][variant["vertex"]], material["modules"][variant["fragment"]]


class Project:
    def __init__(self, folder):
        self.folder = Path(folder)

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else textwrap.dedent(content).lstrip("\n").encode())
        return path

    def environment(self, **extra):
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("MATGEN_")}
        return {**inherited, **extra}

    def run(self, *arguments, status=0, env=None):
        """Asserts the exit status unless it is None. A sanitizer's report always fails."""
        result = subprocess.run(
            [MATGEN, *map(str, arguments)],
            cwd=self.folder,
            env=self.environment(**(env or {})),
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=900,
        )
        assert "Sanitizer" not in result.stderr and "runtime error" not in result.stderr, result.stderr
        assert status is None or result.returncode == status, result.stderr
        return result

    def json(self, *arguments, **options):
        return json.loads(self.run(*arguments, "--json", **options).stdout)

    def build(self, *arguments, **options):
        """The result of `build --json`."""
        return self.json("build", *arguments, **options)

    def output(self, folder="matgen-out"):
        return Output(self.folder / folder)

    def error(self, *arguments):
        """The one error of a build that must fail."""
        diagnostics = self.build(*arguments, status=1)["diagnostics"]
        errors = [d for d in diagnostics if d["severity"] == "error"]
        assert len(errors) == 1, errors
        return errors[0]
