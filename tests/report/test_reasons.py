"""The text and JSON reports say why a pass or a keyword is absent, and when a count is incomplete."""

from support.project import FEW
from support.variants import toggled

ROCK = f"""
lighting: Lambert
keywords: {FEW}
passes: [forward_base, forward_add]
code: "struct Input {{ float2 uv; }}; void surf(Input IN, inout SurfaceOutput o) {{}}"
"""


def absent(project, *flags):
    (material,) = project.json("report", *flags)["materials"]
    return {row["name"]: (row["by"], row.get("file"), row.get("line")) for row in material["absent"]}


def test_an_absent_pass_names_the_list_that_left_it_out(project):
    project.write("rock.mat.yaml", ROCK)
    assert absent(project)["shadow_caster"] == ("the material's 'passes'", "rock.mat.yaml", 3)
    assert absent(project, "--pass", "forward_add")["forward_base"] == ("--pass", None, None)
    project.write("matgen.yaml", "targets: [glsl]\npasses: [forward_add, shadow_caster]\n")
    assert absent(project)["forward_base"] == ("the project's 'passes'", "matgen.yaml", 2)
    assert "forward_add" not in absent(project)
    assert "  shadow_caster: left out by the material's 'passes'\n" in project.run("report").stdout


def test_a_pass_that_is_no_default_says_so(project):
    project.write("rock.mat.yaml", ROCK.replace("[forward_base, forward_add]", "[default]"))
    assert absent(project)["forward_single"][0] == "default: no 'passes' names it"
    assert "deferred" not in absent(project), "an option dropped it"


def test_an_absent_keyword_names_what_took_it(project):
    project.write("rock.mat.yaml", ROCK + "exclude: [SPOT, POINT and SHADOWS_SCREEN]\n")
    (material,) = project.json("report", "--pass", "forward_add")["materials"]
    taken = {cut["by"]: cut["keywords"] for cut in material["passes"][0]["cuts"]}
    assert taken == {"option 'nofog'": ["FOG_EXP", "FOG_EXP2", "FOG_LINEAR"], "rule 'exclude: SPOT'": ["SPOT"]}
    assert "  forward_base, forward_add: no FOG_EXP, FOG_EXP2, FOG_LINEAR, by option 'nofog'\n" in project.run("report").stdout


def test_a_total_is_unmeasured_while_a_material_has_errors(project):
    project.write("matgen.yaml", "budgets: {total: {variants: 100}}\n")
    project.write("good.mat.yaml", toggled("A"))
    project.write("bad.mat.yaml", "lihgting: Lambert\n")
    report = project.json("report", status=1)
    assert report["failed"] == ["bad.mat.yaml"]
    assert [(row["result"], row["material"]) for row in report["budgets"]] == [("unmeasured", None)]
    assert "The counts are incomplete: bad.mat.yaml has errors." in project.run("report", status=1).stdout
