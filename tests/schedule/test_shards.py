"""`build --shard`: fair shares that merge into the bytes of a single build."""

import os
import re
import subprocess

import pytest
import yaml

from support.project import BUILD, ROOT
from support.tiny import clean_output, material, output, toggles, work

LIT = """
    lighting: Lambert
    keywords: [fullforwardshadows]
    code: |
      struct Input { float2 uv_MainTex; };
      void surf(Input IN, inout SurfaceOutput o) { o.Albedo = IN.uv_MainTex.x; }
"""

PROJECTS = {
    "one lit material": {"lit": LIT},
    "one material of many sources": {"tests": toggles(6, "#if")},
    "many small materials": {f"m{i}": toggles(i % 2, seed=i) for i in range(80)},
    "one large among small": {"large": toggles(7), **{f"m{i}": toggles(1, seed=i + 1) for i in range(12)}},
}


@pytest.mark.parametrize("name", PROJECTS)
def test_four_shards_share_the_work_and_merge_into_a_single_build(project, name):
    project.write("matgen.yaml", "targets: [spirv]\n")
    for file, text in PROJECTS[name].items():
        project.write(f"{file}.mat.yaml", text)
    shards = [project.build("--shard", f"{i}/4", "--cache", f"shard{i}", "-j", 1 + i % 2) for i in (1, 2, 3, 4)]
    assert not (project.folder / "matgen-out").exists()
    project.run("cache", "merge", *(f"shard{i}" for i in (1, 2, 3, 4)))
    whole = project.build()
    assert work(whole) == (0, 0, 0)
    assert output(project) == clean_output(project)
    assert sum(shard["variants"] for shard in shards) == whole["variants"]
    for measure in "compiled", "shaderc_calls":
        amounts = [shard[measure] for shard in shards]
        assert max(amounts) <= 1.3 * sum(amounts) / 4, (measure, amounts)
    assert max(shard["compiled"] for shard in shards) < 0.4 * whole["modules"]


def test_a_share_does_not_depend_on_what_the_cache_holds(project):
    project.write("matgen.yaml", "targets: [spirv]\n")
    for seed, name in enumerate("abc"):
        project.write(f"{name}.mat.yaml", toggles(3, "#if", seed))
    project.build("a.mat.yaml", "--cache", "second")
    project.build("--shard", "1/2", "--cache", "first")
    project.build("--shard", "2/2", "--cache", "second")
    project.run("cache", "merge", "first", "second")
    assert work(project.build()) == (0, 0, 0)


def test_a_shard_with_nothing_to_do_succeeds_and_leaves_a_cache(project):
    project.write("a.mat.yaml", material())
    assert [project.build("--shard", f"{i}/3", "--cache", i)["variants"] for i in (1, 2, 3)] == [1, 0, 0]
    project.run("cache", "merge", 1, 2, 3)


def test_a_shard_reports_errors_in_its_share(project):
    project.write("a.mat.yaml", material("o.Albedo = absent;"))
    assert project.error("--shard", "1/2")["id"] == "compile"


@pytest.mark.parametrize("words", ["0/4", "5/4", "1", "1/4x", "a/b", "1/-4", "1/2 --no-cache", "1/2 --watch"])
def test_bad_usage(project, words):
    assert "--shard" in project.run("build", "--shard", *words.split(), status=2).stderr


def github_jobs(workflow):
    assert workflow["jobs"]["shard"]["continue-on-error"] and workflow["jobs"]["assemble"]["if"] == "${{ !cancelled() }}"
    shard, assemble = ([s["run"] for s in job["steps"] if "run" in s] for job in workflow["jobs"].values())
    numbers = workflow["jobs"]["shard"]["strategy"]["matrix"]["shard"]
    for number in numbers:
        lines = [line.replace("${{ matrix.shard }}", str(number)) for line in shard]
        lines = [line.replace("${{ strategy.job-total }}", str(len(numbers))) for line in lines]
        yield [*lines, f"mkdir -p shards/shard-{number}", f"cp matgen-cache/cache.db shards/shard-{number}"]
    yield assemble


def gitlab_jobs(pipeline):
    assert pipeline["shard"]["allow_failure"]
    count = pipeline["shard"]["parallel"]
    for number in range(1, count + 1):
        yield [f"CI_NODE_INDEX={number} CI_NODE_TOTAL={count}", *pipeline["shard"]["script"]]
    yield pipeline["assemble"]["script"]


@pytest.mark.parametrize("file, jobs", [("github.yml", github_jobs), ("gitlab.yml", gitlab_jobs)])
def test_a_recipes_last_job_compiles_just_what_lost_shards_left(project, file, jobs):
    project.write("a.mat.yaml", toggles(3))
    env = project.environment()
    env["PATH"] = f"{BUILD}:{env['PATH']}"

    def compiled(lines):
        script = "\n".join(["rm -rf matgen-cache matgen-out", *lines])
        printed = subprocess.check_output(["sh", "-ec", script], cwd=project.folder, env=env, text=True)
        return int(re.search(r"\((\d+) compiled", printed)[1])

    *shards, assemble = jobs(yaml.safe_load((ROOT / "examples/ci" / file).read_text()))
    assert compiled(assemble) == 9, "all are lost"
    expected = output(project)
    for lines in shards[1:]:
        compiled(lines)
    assert (compiled(assemble), output(project)) == (2, expected), "one is lost"
    compiled(shards[0])
    assert (compiled(assemble), output(project)) == (0, expected)
    os.truncate(min(project.folder.glob("shards/**/*.db")), 5000)
    assert (compiled(assemble), output(project)) == (2, expected), "one was cut off"
