"""The JSON Schemas that editors use stay in step with the loader."""

import json
import re

import jsonschema
import pytest
import yaml

from support.project import ROOT

SCHEMAS = {name: json.loads((ROOT / f"schema/{name}.schema.json").read_text()) for name in ("material", "project", "passes", "bindings")}
CODE = "code: 'struct Input { float x; }; void surf(Input i, inout SurfaceOutputStandard o) {}'\n"


def source(name):
    return (ROOT / name).read_text().replace("\\\n", "")


def loader_words(file, name):
    """The words of a C string constant or macro, which may be built from others."""
    body = re.search(rf"\b{name}\[\] =([^;]*);|#define {name}\b(.*)", source(file))
    words = set()
    for text, macro in re.findall(r'"([^"]*)"|(\w+)', body[1] or body[2]):
        words |= loader_words(file, macro) if macro else set(text.split())
    return words


def schema_at(path):
    name, *steps = path.split("/")
    node = SCHEMAS[name]
    for step in steps:
        node = node[int(step)] if isinstance(node, list) else node[step]
    return node


@pytest.mark.parametrize("path, file, constant", [
    ("material", "schema/material.c", "MATERIAL_KEYS"),
    ("material/definitions/lod", "schema/material.c", "LOD_KEYS"),
    ("material/definitions/layer", "schema/material.c", "LAYER_KEYS"),
    ("material/definitions/pass", "schema/material.c", "PASS_ENTRY_KEYS"),
    ("material/definitions/instance", "schema/instance.c", "INSTANCE_KEYS"),
    ("material/definitions/state", "schema/state.c", "STATE_KEYS"),
    ("material/definitions/state/properties/stencil", "schema/state.c", "STENCIL_KEYS"),
    ("material/definitions/properties/additionalProperties/anyOf/1", "schema/property.c", "PROPERTY_KEYS"),
    ("project", "schema/project.c", "PROJECT_KEYS"),
    ("project/definitions/profile", "schema/project.c", "PROFILE_KEYS"),
    ("project/definitions/globals/additionalProperties/anyOf/1", "schema/property.c", "GLOBAL_KEYS"),
    ("project/definitions/budgets", "schema/budgets.c", "BUDGETS_KEYS"),
    ("project/definitions/budget", "schema/budgets.h", "MEASURE_KEYS"),
    ("project/definitions/cache/anyOf/1", "schema/cache_settings.c", "CACHE_KEYS"),
    ("project/definitions/block", "schema/blocks.c", "BLOCK_KEYS"),
    ("bindings", "schema/bindings.c", "LAYOUT_KEYS"),
    ("bindings/properties/kinds", "interface/resources.h", "RESOURCE_KINDS"),
    ("passes", "schema/passes.c", "FILE_KEYS"),
    ("passes/definitions/pass", "schema/passes.c", "PASS_KEYS"),
    ("passes/definitions/group", "schema/passes.c", "GROUP_KEYS"),
    ("passes/definitions/effect", "schema/passes.c", "EFFECT_KEYS"),
])
def test_schema_has_the_loaders_keys(path, file, constant):
    assert set(schema_at(path)["properties"]) == loader_words(file, constant)


def test_schema_has_the_loaders_options_types_targets_and_models():
    plain, valued = schema_at("material/definitions/keywords/anyOf/0/anyOf")
    options = set(re.findall(r'\{"(\w+)", ARGUMENT_(?!REFUSED)', source("schema/options.c")))
    assert set(plain["examples"]) | set(valued["properties"]) == options | loader_words("schema/options.c", "SET_KINDS")
    table = source("interface/types.c")
    types = re.findall(r'NUMBER\("(\w+)".*false', table) + re.findall(r'(?:TEXTURE|STORED)\("(\w\w+)"', table)
    types += [scalar + name for name in re.findall(r'TEXTURES\("(\w+)"', table) for scalar in ("", "i", "u")]
    assert set(schema_at("material/definitions/type/examples")) == set(types) == set(schema_at("project/definitions/type/examples"))
    targets = re.findall(r'\{"([\w-]+)", (?:NULL|"(\w+)"),', source("interface/target.c"))
    assert set(schema_at("project/properties/targets/anyOf/0/anyOf/0/examples")) == {n for pair in targets for n in pair if n}
    assert set(schema_at("material/properties/lighting/examples")) == set(re.findall(r'\{"(\w+)",', source("schema/lighting.c")))


def test_the_projects_own_files_are_valid():
    files = [(path, "material") for path in [*ROOT.glob("examples/**/*.mat.yaml"), *ROOT.glob("cli/**/*.mat.yaml")]]
    files += [(path, "project") for path in [*ROOT.glob("examples/**/matgen.yaml"), ROOT / "cli/starter/matgen.yaml"]]
    files.append((ROOT / "schema/passes.yaml", "passes"))
    files += [(path, "bindings") for path in ROOT.glob("interface/bindings/*.yaml")]
    assert len(files) > 10
    for path, kind in files:
        jsonschema.validate(yaml.safe_load(path.read_text()), SCHEMAS[kind])


@pytest.mark.parametrize("text, valid", [
    ("keywords: [noambient, 'alphatest:_Cutoff', exclude_path: [deferred, PREPASS], multi_compile: [_, A]]\n", True),
    ("properties: {_A: float, _B: {type: Color, default: [1, 0, 0], instanced: true}}\n", True),
    ("state: {cull: off, blend: [SrcAlpha, One], stencil: {ref: 1}}\n", True),
    ("lods: [{lod: 100, lighting: Lit}]\ninstances: {plain: }\n", True),
    ("format: 2\n", False),
    ("colour: red\n", False),
    ("language: cg\n", False),
    ("lod: high\n", False),
    ("keywords: [exclude_path: defferred]\n", False),
    ("properties: {_A: {type: float5}}\n", False),
    ("properties: {_A: {type: float, range: [1]}}\n", False),
    ("properties: {not a name: float}\n", False),
    ("lods: [{lighting: Lit}]\n", False),
    ("passes: [{state: {cull: off}}]\n", False),
])
def test_schema_and_loader_agree(project, text, valid):
    project.write("a.mat.yaml", text + CODE)
    assert jsonschema.Draft7Validator(SCHEMAS["material"]).is_valid(yaml.safe_load(text + CODE)) == valid
    project.run("report", status=0 if valid else 1)
