"""`matgen report`: sizes, the comparison with a baseline, budgets, and the text formats."""

import html.parser
import json
import os
import re
import shutil
import subprocess

import pytest
import yaml

from support.project import BUILD, ROOT, tree
from support.variants import by_name, code, material, messages, toggled, toggles

HOSTILE = [
    "<script>alert(1)</script>", "<img src=x onerror=alert(1)>", "a | b \\| c", "`tick` **bold** _it_",
    "[link](javascript:alert(1)) ![i](x)", "@team #12 www.example.com", "&lt; \"quoted\" %s {{data}}", "石 ü",
]


def save_baseline(project, *flags):
    project.write("before.json", project.run("report", "--json", "--no-budgets", *flags).stdout)


def test_a_report_compiles_nothing_and_writes_nothing(project):
    project.write("a.mat.yaml", toggled("A", code="this is not code, A"))
    before = tree(project.folder)
    report = project.json("report")
    assert (report["ok"], report["variants"], report["sizes"]) == (True, 2, None)
    assert tree(project.folder) == before and not (project.folder / ".matgen").exists()


def test_sizes_are_those_of_the_distinct_files_in_the_output(project):
    project.write("matgen.yaml", "targets: [glsl, spirv]\n")
    project.write("a.mat.yaml", toggled("AB", passes=["meta", "depth_only"]))
    project.write("b.mat.yaml", toggled("A"))
    result = project.build()
    report, output = project.json("report"), project.output()
    for target, ending in {"glsl410": "glsl", "spirv": "spv"}.items():
        assert report["sizes"]["bytes"][target] == sum(f.stat().st_size for f in output.folder.glob(f"shaders/*.{ending}"))
    assert report["sizes"]["modules"] == result["modules"] < sum(m["sizes"]["modules"] for m in report["materials"])
    modules, entry = output.materials["a"]["modules"], report["materials"][0]
    assert entry["sizes"]["instructions"] == sum(m["instructions"] for m in modules)
    assert entry["sizes"]["most_instructions"] == max(m["instructions"] for m in modules)
    assert entry["passes"][0]["sizes"]["modules"] == 1 + 4
    shutil.rmtree(output.folder)
    assert project.json("report")["sizes"] == report["sizes"], "the cache alone knows them"


def test_stale_sizes_are_never_shown(project):
    def known(*flags):
        return [entry["sizes"] is not None for entry in project.json("report", *flags)["materials"]]

    project.write("matgen.yaml", "targets: [glsl]\n")
    project.write("tint.hlsl", "#define TINT 1\n")
    project.write("played.txt", "matgen-usage 1\nb\tmeta\tB\n")
    project.write("a.mat.yaml", toggled("A", code='#include "tint.hlsl"\n' + code("A")))
    project.write("b.mat.yaml", toggled("B"))
    project.build()
    assert known() == [True, True]
    assert known("--usage", "played.txt") == [True, False]
    assert known("-D", "X") == known("-t", "msl") == [False, False]
    project.write("tint.hlsl", "#define TINT 2\n")
    assert known() == [False, True] and project.json("report")["sizes"] is None


def test_the_diff_names_the_keyword_pass_or_material_behind_each_change(project):
    def write(name, sets, **keys):
        project.write(f"{name}.mat.yaml", material(keywords=sets, code=code(*"ABC"), **keys))

    write("toggle", toggles("A")), write("value", [{"multi_compile": ["A", "B"]}]), write("same", [])
    write("rule", toggles("ABC"), exclude=["A and B"]), write("option", []), write("pass", ["nometa"]), write("gone", [])
    save_baseline(project)
    write("toggle", toggles("AB")), write("value", [{"multi_compile": ["A", "B", "C"]}]), write("new", [])
    write("rule", toggles("ABC")), write("option", ["noinstancing"]), write("pass", [])
    (project.folder / "gone.mat.yaml").unlink()
    report = project.json("report", "--baseline", "before.json")
    diff = report["diff"]
    assert {m["name"]: (m["after"] - m["before"], m["causes"]) for m in diff["materials"]} == {
        "toggle": (2 * 273, ["new keyword `B`"]),
        "value": (273, ["new keyword `C`"]),
        "rule": (2 * 273, ["+546 with `A`", "+546 with `B`"]),
        "option": (-(104 + 22 + 2), ["keyword `INSTANCING_ON` is gone"]),
        "pass": (1, ["new pass `meta`"]),
        "new": (277, ["new material"]),
        "gone": (-277, ["material is gone"]),
    }
    assert by_name(diff["materials"])["value"]["keywords"] == [{"name": "C", "before": 0, "after": 273}]
    assert diff["after"] - diff["before"] == sum(m["after"] - m["before"] for m in diff["materials"])
    assert "| `value`: new keyword `C` | 550 | 823 | +273 |" in project.run("report", "--markdown", "--baseline", "before.json").stdout


def test_a_baseline_is_read_as_windows_saves_it_too(project):
    project.write("a.mat.yaml", toggled("A"))
    saved = project.run("report", "--json").stdout.encode()
    project.write("a.mat.yaml", toggled("AB"))
    for content in [saved, b"\xef\xbb\xbf" + saved.replace(b"\n", b"\r\n")]:
        project.write("before.json", content)
        (entry,) = project.json("report", "--baseline", "before.json")["diff"]["materials"]
        assert (entry["before"], entry["after"], entry["causes"]) == (2, 4, ["new keyword `B`"])


@pytest.mark.parametrize("content", [None, b"", b"{\n \"format\": ", b'{"format": 1, "variants": 3, "materials": 1}',
                                     b'{"format": 2, "variants": 0, "materials": []}', "{}".encode("utf-16")])
def test_a_bad_baseline_is_an_error(project, content):
    project.write("a.mat.yaml", toggled("A"))
    if content is not None:
        project.write("before.json", content)
    for command in ["report", "build"]:
        assert len(messages(project.json(command, "--baseline", "before.json", status=1), "baseline")) == 1


@pytest.fixture
def budgeted(project):
    """Writes the budgets of a project that has 4 + 8 variants."""
    project.write("rock.mat.yaml", toggled("AB", name="Props/Rock"))
    project.write("hero.mat.yaml", toggled("ABC", name="Hero"))

    def write(budgets):
        project.write("matgen.yaml", f"targets: [glsl]\nbudgets: {budgets}\n")

    write("{}")
    return write


@pytest.mark.parametrize("budgets, words", [
    ("{total: {variants: 12}, each_material: {variants: 8}}", None),
    ("{each_material: {variants: 4}, materials: {Hero: {variants: 8}}}", None),
    ("{total: {variants: 11}}", "the project has 12 variants, over its budget 'variants: 11'; most are in 'Hero' (8)"),
    ("{each_material: {variants: 7}}", "'Hero' has 8 variants, over its budget 'variants: 7'; the sets that multiply most are [_, A] x2"),
    ("{each_material: {variants: 9}, materials: {Props/*: {variants: 3}}}", "'Props/Rock' has 4 variants"),
    ("{materials: {Heroe: {variants: 99}}}", "no material has such a name"),
    ("{total: {variant_growth: 10%}}", "there is no baseline"),
    ("{each_material: {byte_growth: 1 kB}}", "there is no baseline"),
])
def test_a_budget_that_is_exceeded_or_cannot_be_measured_fails_with_status_3(project, budgeted, budgets, words):
    budgeted(budgets)
    if words is None:
        assert {budget["result"] for budget in project.json("report")["budgets"]} == {"within"}
        return
    for command in ["report", "build"]:
        (error,) = project.json(command, status=3)["diagnostics"]
        assert words in error["message"] and (error["file"], error["line"]) == ("matgen.yaml", 2)
    assert not (project.folder / "matgen-out").exists()
    project.run("report", "--no-budgets")


def test_growth_is_measured_against_the_baseline_and_names_the_keyword(project, budgeted):
    save_baseline(project)
    project.write("rock.mat.yaml", toggled("ABD", name="Props/Rock"))
    for scope, within, over in [("total", "4", "3"), ("total", "33.4%", "33.3%"), ("each_material", "100%", "99%")]:
        budgeted(f"{{{scope}: {{variant_growth: {within}}}}}")
        project.run("report", "--baseline", "before.json")
        budgeted(f"{{baseline: before.json, {scope}: {{variant_growth: {over}}}}}")
        for command in ["report", "build"]:
            (message,) = messages(project.json(command, status=3), "budget")
            assert "+4 variants" in message and "'Props/Rock'" in message and "new keyword `D`" in message


def test_a_total_budget_counts_the_whole_project_when_a_part_is_built(project, budgeted):
    budgeted("{total: {variants: 11}}")
    for command in ["report", "build"]:
        assert "has 12 variants" in project.run(command, "rock.mat.yaml", status=3).stderr
    budgeted("{each_material: {variants: 7}}")
    save_baseline(project)
    assert project.json("report", "rock.mat.yaml", "--baseline", "before.json")["diff"]["materials"] == []


def test_byte_budgets_need_a_build_and_hold_to_the_byte(project, budgeted):
    budgeted("{total: {bytes: 1 MB}}")
    assert "have not been built" in messages(project.json("report", status=3), "budget-unmeasured")[0]
    save_baseline(project)
    project.build()
    size = project.json("report")["sizes"]["bytes"]["glsl410"]
    for limit, status in [(size, 0), (size - 1, 3), (f"{size / 1024} KiB", 0), (f"{(size - 1) / 1000}kB", 3)]:
        budgeted(f"{{total: {{bytes: {limit}}}}}")
        for command in ["report", "build"]:
            assert ("the largest is 'Hero'" in project.run(command, status=status).stderr) == (status == 3)
    project.build("--no-cache", status=3)

    budgeted("{baseline: before.json, total: {byte_growth: 0}}")
    assert "baseline has no bytes" in messages(project.json("report", status=3), "budget-unmeasured")[0]
    save_baseline(project)
    project.build()
    project.write("rock.mat.yaml", toggled("AB", name="Props/Rock", code=code("A", "B").replace("/ 64.0", "* IN.uv_MainTex.x")))
    assert "most of it in 'Props/Rock'" in messages(project.build(status=3), "budget")[0]
    assert project.json("report", status=3)["diff"]["materials"][0]["causes"] == ["same variants, other code"]


@pytest.mark.parametrize("budgets, words", [
    ("{totl: {variants: 1}}", "did you mean 'total'"),
    ("{total: {variant: 1}}", "did you mean 'variants'"),
    ("{total: 5}", "key: value"),
    ("{total: {variants: 10%}}", "such as 5000"),
    ("{total: {variants: -1}}", "such as 5000"),
    ("{total: {variants: '5,000'}}", "such as 5000"),
    ("{total: {variants: }}", "such as 5000"),
    ("{total: {bytes: 2 megs}}", "800 kB"),
])
def test_a_budget_that_is_misspelt_is_bad_input(project, budgeted, budgets, words):
    budgeted(budgets)
    error = project.error()
    assert words in error["message"] and error["line"] == 2


def test_a_broken_material_fails_the_report_of_the_others(project, budgeted):
    project.write("bad.mat.yaml", material(keywords=["noshader"]))
    report = project.json("report", status=1)
    assert (report["ok"], report["variants"]) == (False, 12)
    assert "bad.mat.yaml:3: unknown option" in project.run("report", "--markdown", status=1).stdout


def test_the_table_is_aligned_whatever_the_names_and_drives_no_terminal(project):
    project.write("a.mat.yaml", material(name="石" * 100))
    project.write("b.mat.yaml", 'name: "esc\\x9b2J"\n' + toggled([f"K{i}" for i in range(12)]))
    save_baseline(project)
    project.write("before.json", (project.folder / "before.json").read_text().replace("石", "\\u001b"))
    table = project.run("report", "--baseline", "before.json").stdout
    assert table.splitlines()[:4] == [
        "Declared  Options  Rules  Built  Material and pass",
        "   4,096    4,096  4,096  4,096  esc?2J",
        "   4,096    4,096  4,096  4,096    meta",
        "     277      277    277    277  " + "石" * 100,
    ]
    assert not re.search("[\x00-\x09\x0b-\x1f\x7f-\x9f]", table) and table.endswith("4,373 variants in 2 materials\n")
    assert project.run("report", "-q").stdout == ""


class Rendered(html.parser.HTMLParser):
    """Markdown as GitHub's own parser renders it, with raw HTML let through."""

    def __init__(self, markdown):
        super().__init__()
        self.tags, self.code, self.inside = set(), [], False
        command = ["cmark-gfm", "--unsafe", "-e", "table", "-e", "autolink", "-e", "strikethrough"]
        self.feed(subprocess.run(command, input=markdown, capture_output=True, encoding="utf-8", check=True).stdout)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.inside = tag == "code"

    def handle_endtag(self, tag):
        self.inside = False

    def handle_data(self, text):
        if self.inside:
            self.code.append(text)


def test_names_stay_text_in_markdown_and_json(project):
    project.write("matgen.yaml", "budgets: {total: {variants: 1, variant_growth: 0}, each_material: {variants: 1}}\n")
    project.write("before.json", json.dumps(
        {"format": 1, "variants": 1, "materials": [{"name": "x\n\n# <h1>heading", "variants": 1}]}))
    for i, name in enumerate(HOSTILE):
        project.write(f"<b>{i}`|.mat.yaml", toggled([f"K{i}"], name=name, skip=["TYPO"]))
    assert set(by_name(project.json("report", status=3)["materials"])) == set(HOSTILE)
    page = Rendered(project.run("report", "--markdown", "--baseline", "before.json", status=3).stdout)
    assert page.tags == set("h3 p strong table thead tbody tr th td code details summary".split())
    for name in HOSTILE:
        assert page.code.count(name) >= 4, "in budgets, the diff, the funnel and the sets"


def test_markdown_fits_a_comment_however_large_the_project(project):
    project.write("matgen.yaml", "budgets: {each_material: {variants: 1}}\n")
    project.write("before.json", '{"format": 1, "variants": 0, "materials": []}')
    for i in range(200):
        project.write(f"{i}.mat.yaml", toggled([f"K{i}"], name=f"{i}{'<' * 500}", skip=["TYPO"]))
    markdown = project.run("report", "--markdown", "--baseline", "before.json", status=3).stdout
    assert len(markdown) < 65536 and "and 180 more" in markdown and "400 variants (+400)" in markdown


@pytest.mark.parametrize("keywords, status, words", [("AB", 0, "Nothing has changed"), ("ABC", 3, "new keyword `C`")])
def test_the_documented_ci_job_comments_and_enforces_the_budgets(project, keywords, status, words):
    (budgets,) = re.findall(r"```yaml\n(.*?)```", (ROOT / "docs/reports.md").read_text(), re.S)
    workflow = (ROOT / "examples/ci/budgets.yml").read_text()
    for side, names in {"base": "AB", "head": keywords}.items():
        project.write(f"{side}/matgen.yaml", "targets: [glsl]\n" + budgets)
        project.write(f"{side}/hero.mat.yaml", toggled(names, name="Characters/Hero"))
    project.write("bin/gh", '#!/bin/sh\n[ -z "$6" ] && cp "$5" "comment-$3.md"\n').chmod(0o755)
    job = yaml.safe_load(workflow)["jobs"]["report"]
    path = f"{project.folder / 'bin'}:{BUILD}:{os.environ['PATH']}"
    environment = project.environment(PATH=path, NUMBER="7", GITHUB_STEP_SUMMARY="../summary.md", **job["env"])
    statuses = [
        subprocess.run(["sh", "-ec", step["run"]], cwd=project.folder / step.get("working-directory", ""), env=environment).returncode
        for step in job["steps"] if "run" in step
    ]
    comment = (project.folder / "comment-7.md").read_text()
    assert statuses == [0, status, 0] and words in comment and "unmeasured" not in comment
    assert (project.folder / "report.html").exists() and (project.folder / "summary.md").read_text() == comment
