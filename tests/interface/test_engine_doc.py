"""docs/engine.md states the frozen interface, so its tables must be those of interface.json."""

import re

import pytest

from support.project import ROOT

PAGE = (ROOT / "docs/engine.md").read_text()
MATERIAL = """
    lighting: Lambert
    keywords: [fullforwardshadows, dithercrossfade]
    code: |
      struct Input { float3 worldPos; };
      void surf(Input IN, inout SurfaceOutput o) { o.Albedo = 1; }
    """


def table(heading):
    """The rows of the first table under a heading, as text without the code marks."""
    section = re.split(rf"^#+ {heading}\n", PAGE, flags=re.M)[1]
    lines = re.search(r"(^\|.*\n)+", section, flags=re.M).group().splitlines()
    return [[cell.strip() for cell in line.replace("`", "").split("|")[1:-1]] for line in lines[2:]]


def texts(*cells):
    return ["" if cell is None else str(cell) for cell in cells]


@pytest.fixture
def interface(project):
    project.write("a.mat.yaml", MATERIAL)
    project.build("--pass", "meta", "-t", "glsl")
    return project.output().interface


def test_blocks_and_their_members_are_as_documented(interface):
    blocks = interface["blocks"]
    assert [row[:4] for row in table("Uniform blocks")] == [
        texts(b["name"], b["slot"], b["set"], b["size"] or None) for b in blocks
    ]
    assert all(b["binding"] == b["slot"] for b in blocks)
    for block in filter(lambda b: b["members"], blocks):
        assert table(block["name"]) == [
            texts(m["name"], m["type"] + (f"[{m['count']}]" if "count" in m else ""), m["offset"], m["description"])
            for m in block["members"]
        ]


def test_textures_attributes_and_passes_are_as_documented(interface):
    assert table("Textures") == [
        texts(*(t[key] for key in ("name", "type", "slot", "set", "binding", "sampler", "description")))
        for t in interface["textures"]
    ]
    assert table("Vertex attributes") == [
        texts(a["name"], a["type"], a["location"], f"{a['semantic']}{a['semantic_index']}")
        for a in interface["attributes"]
    ]
    assert all(a["shader_name"] == "mg_" + a["name"] for a in interface["attributes"])
    assert table("Passes") == [
        texts(p["name"], p["path"], p["role"], ", ".join(p["render_targets"])) for p in interface["passes"]
    ]


def test_every_built_in_keyword_and_no_unknown_name_is_documented(interface):
    sets = re.findall(r"multi_compile: \[?([\w, ]+)", (ROOT / "schema/passes.yaml").read_text())
    assert {name for row in table("Keywords to set") for name in row[0].split(", ")} == set(re.findall(r"\w\w+", " ".join(sets)))
    names = {member["name"] for block in interface["blocks"] for member in block["members"]}
    names |= {resource["shader_name"] for resource in interface["textures"]}
    assert set(re.findall(r"\bmg_\w+", PAGE)) == names
