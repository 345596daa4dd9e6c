"""The report with `late`: what `if` in place of `#if` would save, and modules apart from variants."""

import json

import pytest

from support import tiny

FLAGS = "-t", "glsl", "--late", "all"
START = "o.Albedo = IN.uv_MainTex.x;\n"


def branches(project, *flags):
    return project.json("report", *(flags or FLAGS))["materials"][0]["branches"]


def test_the_saving_is_what_the_change_gives(project):
    sets = ["_, A", "LOW, HIGH", "_, B"]
    tested = "#ifdef A\nfloat x = 2; o.Albedo *= x;\n#endif\n#if HIGH\no.Albedo += 1;\n#elif LOW\no.Albedo -= 1;\n#endif\nif (B) o.Albedo.r = 0;"
    text = project.write("a.mat.yaml", tiny.material(START + tested, keywords=sets)).read_text()
    lines = [text.split("\n").index(line) + 1 for line in ("  #if HIGH", "  #ifdef A")]
    assert sorted((b["keywords"], b["line"], b["saves"]) for b in branches(project)) == [(["A"], lines[1], None), (["LOW", "HIGH"], lines[0] + 2, None)]
    before = project.build(*FLAGS)["modules"]
    saves = {b["keywords"][0]: b["saves"] for b in branches(project)}
    table = project.run("report", *FLAGS).stdout
    assert f"{saves['A']} of {before}  A in a (a.mat.yaml:{lines[1]})" in table and f"8 variants and {before} modules in 1 material" in table
    assert branches(project, "-t", "glsl") == [] and [b["keywords"] for b in branches(project, "--late", "A,HIGH")] == [["A"]]
    project.write("a.mat.yaml", text.replace("#ifdef A", "if (A) {").replace("#endif", "}", 1))
    assert project.build(*FLAGS)["modules"] == before - saves["A"] == 3


@pytest.mark.parametrize("advised, before, body", [
    (True, "", "#if A\n{ float x = 1; o.Albedo *= x; }\n#else\nif (o.Albedo.r > 0) { return; }\n#endif\nfloat x = 2;"),
    (True, "float f(float x) {\n#ifndef A\nreturn x;\n#endif\nreturn 2; }", "o.Albedo *= f(3);"),
    (True, "#define N 2", "#if N == 1\no.Albedo = 1;\n#elif defined(A)\n#if N\no.Albedo *= 2;\n#endif\n#endif"),
    (False, "#ifdef A\nfloat f() { return 1; }\n#else\nfloat f() { return 2; }\n#endif", "o.Albedo *= f();"),
    (False, "struct S { float a;\n#ifdef A\nfloat b;\n#endif\n};", "#ifdef A\no.Albedo *= 2;\n#endif"),
    (False, "cbuffer C : register(b0) { float _A;\n#ifdef A\nfloat _B;\n#endif\n};", ""),
    (False, "", "#ifdef A\nfloat y, x = 1;\n#else\nfloat y, x = 2;\n#endif\no.Albedo *= x;"),
    (False, "", "o.Albedo *= 2\n#ifdef A\n+ 1\n#endif\n;"),
    (False, "", "#ifdef A\n#define N 2\n#else\n#define N 3\n#endif\no.Albedo *= N;"),
    (False, "", "#ifdef A\nif (o.Albedo.r > 0) {\n#else\n{\n#endif\no.Albedo = 2; }"),
])
def test_only_whole_statements_could_be_an_if(project, advised, before, body):
    project.write("a.mat.yaml", tiny.material(START + body, before, ["_, A"]))
    assert bool(branches(project)) == advised


def test_no_advice_where_the_keyword_would_still_change_the_attributes(project):
    project.write("a.mat.yaml", tiny.material("#ifdef A\no.Albedo = IN.uv_MainTex.x;\n#endif", keywords=["_, A"]))
    project.build(*FLAGS)
    assert branches(project) == []


def test_a_budget_of_modules_is_apart_from_that_of_variants(project):
    project.write("a.mat.yaml", tiny.toggles(3))
    project.write("matgen.yaml", json.dumps({"targets": "glsl", "budgets": {"total": {"variants": 8, "modules": 2}}}))
    assert tiny.ids(project.json("report", "--late", "all", status=3)) == ["budget-unmeasured"]
    assert project.build("--late", "all")["ok"]
    assert [(b["measure"], b["result"], b["measured"]) for b in project.json("report", "--late", "all")["budgets"]] == [
        ("variants", "within", "8 variants"), ("modules", "within", "2 modules")]
    (error,) = project.build(status=3)["diagnostics"]
    assert error["message"] == "the project has 9 modules, over its budget 'modules: 2'; most are in 'a' (9)"
