"""A cached step lasts until its own code changes."""

import re
import shutil
import subprocess
from collections import defaultdict

import pytest
from support import project as project_module
from support.project import BUILD, MATGEN, ROOT
from support.tiny import output, toggles, work


def run(*command, **options):
    return subprocess.run(command, check=True, capture_output=True, text=True, **options).stdout


def read_steps(text):
    """By step, its libraries and its files."""
    lines = [line.split() for line in text.splitlines()]
    return {step: (set(re.findall(r",([^=]+)", libraries)), set(files)) for step, libraries, *files in lines}


def digests(folder, steps):
    return dict(re.findall(r'{"(\w+)", "(\w+)"}', run("sh", ROOT / "tools/identity.sh", input=steps, cwd=folder)))


@pytest.fixture(scope="module")
def steps():
    return (BUILD / "steps.txt").read_text()


def test_a_step_reaches_all_that_the_compiler_and_the_linker_give_it(steps):
    objects = {}
    for path in (BUILD / "obj").rglob("*.d"):
        source, *headers = path.read_text().replace("\\\n", " ").splitlines()[0].split()[1:]
        if (ROOT / source).exists():
            objects[source] = path.with_suffix(".o"), {h for h in headers if not h.startswith("/")}
    reached = set().union(*(files for _, files in read_steps(steps).values()))
    in_library = set(run("ar", "t", BUILD / "libcore.a").split())
    source_of = {str(o): source for source, (o, _) in objects.items() if o.name in in_library}
    needs, definers = defaultdict(set), defaultdict(set)
    for line in run("nm", "-APg", *source_of).splitlines():
        path, name, kind = line.split()[:3]
        if kind == "U":
            needs[source_of[path[:-1]]].add(name)
        elif kind in "TDRB":
            definers[name].add(source_of[path[:-1]])
    assert "compiler/cross.c" in reached and definers["cross_compile"] == {"compiler/cross.c"}
    for step, (_, files) in read_steps(steps).items():
        for source in files & objects.keys():
            assert objects[source][1] <= files, (step, source)
            for name in needs[source] & definers.keys():
                assert definers[name] & files, (step, source, name)


def test_the_compilers_steps_hold_their_own_libraries(steps):
    libraries = {step: found for step, (found, _) in read_steps(steps).items()}
    assert {"shaderc", "spirv-tools"} <= libraries["job_run_compile"]
    assert "spirv_cross" in libraries["job_run_cross"]
    assert "spirv_cross" not in libraries["job_run_compile"] | libraries["job_run_specialise"]
    assert "shaderc" not in libraries["job_run_cross"] | libraries["job_run_specialise"]


def test_no_step_reaches_reports_or_the_command_line(steps):
    for step, (_, files) in read_steps(steps).items():
        assert not [file for file in files if file.startswith(("report/", "cli/", "preview/"))], step


def test_the_compilers_steps_reach_nothing_of_materials_or_output(steps):
    for step in "job_run_compile", "job_run_specialise", "job_run_cross":
        assert {file.split("/")[0] for file in read_steps(steps)[step][1]} <= {"base", "interface", "compiler"}, step


# An edit, and whether the next build runs shaderc, specialises and cross-compiles.
EDITS = {
    "report/text.c": None,
    "generator/shaders/lighting/brdf.hlsl": (False, False, False),
    "schema/passes.yaml": (False, False, False),
    "schema/material.c": (False, False, False),
    "compiler/frontend.c": (True, False, False),
    "compiler/job_specialise.c": (False, True, False),
    "compiler/cross.c": (False, False, True),
    "base/arena.h": (True, True, True),
}


def test_a_new_matgen_repeats_just_the_steps_whose_code_changed(project, steps, tmp_path_factory, monkeypatch):
    """The new matgen is this one with the identities that the build gives after the edit."""
    elsewhere = tmp_path_factory.mktemp("sources")
    for file in set(EDITS).union(*(files for _, files in read_steps(steps).values())):
        (elsewhere / file).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / file, elsewhere / file)
    before, program = digests(elsewhere, steps), MATGEN.read_bytes()
    project.write("a.mat.yaml", toggles(1))
    project.build("-j1", "-t", "glsl")
    built = output(project)
    monkeypatch.setattr(project_module, "MATGEN", shutil.copy(MATGEN, elsewhere))
    for file, repeated in EDITS.items():
        (elsewhere / file).write_bytes((ROOT / file).read_bytes() + b"\n")
        edited = program
        for step, digest in digests(elsewhere, steps).items():
            assert before[step].encode() in program
            edited = edited.replace(before[step].encode(), digest.encode())
        shutil.copy(ROOT / file, elsewhere / file)
        (elsewhere / "matgen").write_bytes(edited)
        result = project.build("-j1", "-t", "glsl", "--explain")
        assert tuple(map(bool, work(result))) == (repeated or (False, False, False)), file
        assert len(result["diagnostics"]) == bool(repeated), file
        assert output(project) == built


def test_what_counts_as_reaching(project):
    sources = {
        "a/step.c": """
            #include "a/step.h"
            #include <zed/zed.h>
            _Static_assert(1, "");
            static int shadowed(void) { return 0; }
            int step(void)
            {
                int unseen = shadowed(); /* in_comment();
                in_comment(); */
                puts("in_string() /* \\""); return by_pointer == THROUGH('"') + EMBEDDED_FILES;
            }
            """,
        "a/step.h": """
            int declared(void), shadowed(void);
            #define THROUGH(x) \\
                by_macro(x)
            static inline int helper(void)
            {
                return TABLE[0];
            }
            """,
        "a/unseen.h": "int unseen(void);\n",
        "b/caller.c": '#include "a/unseen.h"\nHash key(void) { return STEP_KEY(\n    step, "kind", 0); }\n',
        "c/asserts.c": '_Static_assert(1, "");\n',
        "c/TABLE.c": "const int TABLE[] = {1};\n",
        "c/by_macro.c": "__attribute__((cold)) int by_macro(int x)\n{\n    return by_call();\n}\n",
    }
    for name in "by_call by_pointer declared shadowed unseen in_comment in_string".split():
        sources[f"c/{name}.c"] = f"int {name}(void)\n{{\n}}\n"
    for name, text in sources.items():
        project.write(name, text)
    arguments = [name for name in sources if name.endswith(".c")] + ["embedded:", "a/data.txt", "b/data.txt"]
    text = run("awk", "-f", ROOT / "tools/reach.awk", "-v", "libraries=zed=1 other=2", *arguments, cwd=project.folder)
    files = "a/step.c a/step.h a/data.txt c/TABLE.c c/by_macro.c c/by_call.c c/by_pointer.c"
    assert read_steps(text) == {"step": ({"zed"}, set(files.split()))}
