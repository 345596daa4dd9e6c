"""The smallest materials, and ways to start and disturb a build, for tests of the cache."""

import contextlib
import json
import shutil
import sqlite3
import subprocess
import time
from pathlib import Path

from support.project import MATGEN, tree

# With the default options a material has one variant for each combination of its own keywords.
# They all share a vertex module, so N variants that differ in colour have N + 1 modules.


def material(body="o.Albedo = 0.5;", before="", keywords=(), head=""):
    sets = "".join(f"  - multi_compile: [{names}]\n" for names in keywords)
    code = f"{before}\nstruct Input {{ float2 uv_MainTex; }};\nvoid surf(Input IN, inout SurfaceOutput o) {{\n{body}\n}}"
    indented = "".join(f"  {line}\n" for line in code.split("\n"))
    return (
        f"{head}lighting: Unlit\npasses: [forward_base]\nkeywords:\n  - nofog\n  - noinstancing\n{sets}code: |\n{indented}"
    ).encode()


def glsl_material(*parts, **options):
    """Its code goes to shaderc as it is."""
    return material(*parts, head="language: glsl\n", **options).replace(b"float2", b"vec2")


def toggles(count, test="if", seed=0):
    """A material of 2^count variants that all differ; `test` is "if" or "#if"."""
    form = "if (K{0}) o.Albedo += {1};" if test == "if" else "#ifdef K{0}\no.Albedo += {1};\n#endif"
    lines = [form.format(i, f"sin(IN.uv_MainTex.x * {i + 2}.0)") for i in range(count)]
    body = "\n".join([f"o.Albedo = IN.uv_MainTex.y + {seed}.5;", *lines])
    return material(body, keywords=[f"_, K{i}" for i in range(count)])


def endless():
    """A material that inlines to 2^30 calls."""
    functions = [f"float f{i}(float x) {{ return f{i - 1}(x) + f{i - 1}(x + 1); }}" for i in range(1, 31)]
    before = "\n".join(["float f0(float x) { return sin(x); }", *functions])
    return material(
        "o.Albedo = f30(IN.uv_MainTex.x);\n#ifdef A\no.Albedo *= 2;\n#endif\n#ifdef B\no.Albedo *= 3;\n#endif",
        before,
        ["_, A", "_, B"],
    )


def work(result):
    return result["shaderc_calls"], result["compiled"], result["cross_compiled"]


def ids(result):
    return [d["id"] for d in result["diagnostics"]]


def clean_output(project, *arguments, **options):
    shutil.rmtree(project.folder / "clean", ignore_errors=True)
    project.build("--no-cache", "-o", "clean", *arguments, **options)
    return tree(project.folder / "clean")


def output(project, folder="matgen-out"):
    return tree(project.folder / folder)


def start(project, *arguments, env=None, **options):
    return subprocess.Popen(
        [MATGEN, *map(str, arguments), "--json"],
        cwd=project.folder,
        env=project.environment(**(env or {})),
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        **options,
    )


def finish(process, status=0):
    stdout, stderr = process.communicate(timeout=600)
    assert "Sanitizer" not in stderr and "runtime error" not in stderr, stderr
    assert process.returncode == status, stderr
    return json.loads(stdout) if stdout else None


def wait_until(condition):
    deadline = time.monotonic() + 300
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return result


def workers_of(process):
    return [int(pid) for pid in Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()]


def sql(project, statement, *values, cache=".matgen"):
    with contextlib.closing(sqlite3.connect(project.folder / cache / "cache.db", timeout=60)) as db, db:
        return db.execute(statement, values).fetchall()


def age_cache(project, days):
    sql(project, "UPDATE entries SET made = made - ?", days * 86400)
    sql(project, "UPDATE uses SET used = used - ?", days * 86400)
