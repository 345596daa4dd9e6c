"""The manual's links lead somewhere, and its reference tables are those of the data that they describe.

Keys and words come from the JSON Schemas, which tests/schema/test_schemas.py holds to the readers."""

import json
import re

import pytest
import yaml

from support.project import ROOT

PAGES = sorted([ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("runtime/*.md"), *ROOT.glob("examples/**/README.md")])
SCHEMAS = {name: json.loads((ROOT / f"schema/{name}.schema.json").read_text()) for name in ("material", "project", "passes", "bindings")}
PASSES = yaml.safe_load((ROOT / "schema/passes.yaml").read_text())
SURFACE = """
    code: |
      struct Input { float3 worldPos; };
      void surf(Input IN, inout SurfaceOutput o) {
      %s
      }
    """


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.M | re.S)


def anchors(page):
    return {re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-") for title in re.findall(r"^#+ (.*)", prose(page), re.M)}


def section(page, heading):
    return re.split(r"^#+ ", re.split(rf"^#+ {re.escape(heading)}\n", prose(ROOT / "docs" / page), flags=re.M)[1], flags=re.M)[0]


def table(page, heading, index=0):
    lines = re.findall(r"(?:^\|.*\n)+", section(page, heading), re.M)[index].splitlines()[2:]
    return [[cell.strip() for cell in re.split(r"(?<!\\)\|", line)[1:-1]] for line in lines]


def names(*cells):
    """The first word of each piece of code."""
    return {re.match(r"[\w-]*", code).group() for cell in cells for code in re.findall(r"`(.+?)`", cell)}


def column(rows, index=0):
    return names(*(row[index] for row in rows))


def node(path):
    schema, *steps = path.split("/")
    found = SCHEMAS[schema]
    for step in steps:
        found = found[step]
    return found


def keys(found):
    return set(found.get("properties", ())).union(*map(keys, found.get("anyOf", ())))


def words(found):
    return set(found.get("examples", ())).union(*map(words, found.get("anyOf", ())))


def flags(project, command):
    """Each flag of a command's help, as the set of its spellings."""
    lines = re.findall(r"^ +(?:(-\w), )?(--[\w-]+)", project.run(command, "--help").stdout, re.M)
    return [set(filter(None, spellings)) for spellings in lines]


def commands(project):
    return re.findall(r"^  (\w+)  ", project.run("--help").stdout, re.M)


def test_every_link_leads_to_a_file_and_a_heading():
    broken = []
    for page in PAGES:
        for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", prose(page)):
            file, _, anchor = link.partition("#")
            target = page.parent / file if file else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.relative_to(ROOT)}: {link}")
    assert broken == []


def test_the_readme_leads_to_every_page():
    linked = set(re.findall(r"\]\(docs/([\w-]+\.md)", (ROOT / "README.md").read_text()))
    assert linked == {page.name for page in ROOT.glob("docs/*.md")}


@pytest.mark.parametrize(
    "page, heading, index, path",
    [
        ("materials.md", "Keys", 0, "material"),
        ("materials.md", "Properties", 0, "material/definitions/properties/additionalProperties"),
        ("materials.md", "State", 0, "material/definitions/state"),
        ("projects.md", "Projects", 0, "project"),
        ("bindings.md", "A layout file", 0, "bindings"),
        ("bindings.md", "A layout file", 1, "bindings/definitions/kind"),
        ("cache.md", "Settings", 0, "project/definitions/cache"),
        ("reports.md", "Budgets", 0, "project/definitions/budgets"),
        ("reports.md", "Budgets", 1, "project/definitions/budget"),
        ("passes.md", "A project's `pass_files`", 0, "passes/definitions/pass"),
    ],
)
def test_a_table_of_keys_has_those_of_the_schema(page, heading, index, path):
    assert column(table(page, heading, index)) == keys(node(path))


def test_options_types_models_and_targets_are_those_of_the_schema():
    options = node("material/definitions/keywords")["anyOf"][0]
    documented = column(table("materials.md", "Options")) | column(table("variants.md", "Keyword sets"))
    assert documented == words(options) | keys(options)
    types = names(dict(table("materials.md", "Properties"))["`type`"]) - {"i", "u"}
    types |= {scalar + name for name in types if name.startswith(("texture", "cubemap")) for scalar in "iu"}
    assert types == words(node("material/definitions/type"))
    assert column(table("lighting.md", "Models")) == words(node("material/properties/lighting"))
    targets = table("projects.md", "Targets")
    assert column(targets) | column(targets, 1) | column(targets, 2) == words(node("project/properties/targets")["anyOf"][0])


def test_an_option_removes_the_keywords_that_its_row_names():
    for option, effect in table("materials.md", "Options"):
        if re.search(r"[Rr]emoves `", effect):
            removed = {name for name in names(effect) if name.isupper()}
            assert removed == set(PASSES["options"][option.strip("`")]["remove"]), option


def test_built_in_passes_have_the_documented_counts_and_defaults(project):
    project.write("a.mat.yaml", f"\n    lighting: Lambert\n    passes: [{', '.join(PASSES['passes'])}]" + SURFACE % "")
    counted = {each["name"]: each["variants"] for each in project.json("report")["materials"][0]["passes"]}
    rows = [row for row in table("passes.md", "Built-in passes") if row[0].startswith("`")]
    assert {row[0].strip("`"): (int(row[2].replace(",", "")), row[3] == "yes") for row in rows} == {
        name: (counted[name], each.get("default", False)) for name, each in PASSES["passes"].items()
    }


def test_every_command_and_flag_is_documented_and_no_other(project):
    assert {row[0].split()[1].strip("`") for row in table("commands.md", "Commands")} == set(commands(project))
    manual = "".join(page.read_text() for page in ROOT.glob("docs/*.md"))
    mentioned = set(re.findall(r"(?<![\w-])--?[a-zA-Z][\w-]*", manual))
    known = {command: flags(project, command) for command in commands(project)}
    assert [(command, flag) for command in known for flag in known[command] if not flag & mentioned] == []
    for command, page, heading, index in [("build", "projects.md", "Projects", 1), ("report", "reports.md", "Reports and budgets", 0), ("preview", "preview.md", "Flags", 0)]:
        assert column(table(page, heading), index) <= set().union(*known[command])


def test_if_and_the_preprocessor_give_a_keyword_the_same_shader(project):
    tests = {"if": "if (K)\n      %s", "hash_if": "#if K\n      %s\n      #endif", "ifdef": "#ifdef K\n      %s\n      #endif"}
    for name, test in tests.items():
        head = "\n    lighting: Unlit\n    keywords: [nofog, noinstancing, shader_feature: K]"
        project.write(f"{name}.mat.yaml", head + SURFACE % (test % "o.Albedo = 0.25;"))
    project.build("--pass", "forward_base", "-t", "glsl")
    first, *others = (
        [material["modules"][variant["fragment"]]["id"] for variant in material["passes"][0]["variants"]]
        for material in project.output().materials.values()
    )
    assert len(set(first)) == 2 and others == [first, first]
