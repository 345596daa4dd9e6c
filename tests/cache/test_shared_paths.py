"""Projects that share a cache, and to which one path means different files."""

import shutil

import pytest
from support.tiny import clean_output, ids, material, output, work

FLAT = "void mg_fragment() { mg_target0 = float4(VALUE, 0, 0, 1); }\n"


def value(number):
    return f"#define VALUE {number}\n"


def make(project, folder, include):
    project.write(f"{folder}/matgen.yaml", "targets: [glsl]\n")
    project.write(f"{folder}/a.mat.yaml", material("o.Albedo = VALUE;", f'#include "{include}"'))


def build(project, folder, *arguments):
    """Through the shared cache, by absolute paths. It must equal a clean build."""
    arguments = [project.folder / folder, "-j1", *arguments]
    result = project.build(*arguments, "--cache", "shared", "-o", "out", "--explain")
    assert output(project, "out") == clean_output(project, *arguments)
    return result


def test_a_file_of_the_project_that_was_found_through_an_include_folder(project):
    make(project, "top/old", "old/tint.hlsl")
    project.write("top/old/tint.hlsl", value(0.25))
    shutil.copytree(project.folder / "top/old", project.folder / "top/new")
    build(project, "top/old", "-I", project.folder / "top")
    project.write("top/old/tint.hlsl", value(0.75))
    assert build(project, "top/new", "-I", project.folder / "top")["compiled"] == 1


@pytest.mark.parametrize("include", ["Assets/tint.hlsl", "Assets/TINT.hlsl", "Packages/kit/tint.hlsl"])
def test_a_file_that_was_found_above_the_project(project, include):
    for game, number in ("one", 0.25), ("two", 0.75):
        make(project, f"{game}/art", include)
        project.write(f"{game}/{include.replace('TINT', 'tint')}", value(number))
        build(project, f"{game}/art")


def test_a_file_that_hides_one_from_a_folder_that_both_name(project):
    """The projects lie at different depths, so the search upward passes other folders."""
    project.write("Assets/tint.hlsl", value(0.25))
    project.write("far/down/Assets/tint.hlsl", value(0.75))
    for folder in "near", "far/down/deep":
        make(project, folder, "Assets/tint.hlsl")
        build(project, folder)


def test_equal_headers_whose_own_includes_differ(project):
    for game, number in ("one", 0.25), ("two", 0.75):
        make(project, f"{game}/art", "Assets/outer.hlsl")
        project.write(f"{game}/Assets/outer.hlsl", '#include "inner.hlsl"\n')
        project.write(f"{game}/Assets/inner.hlsl", value(number))
        build(project, f"{game}/art")


def test_an_absolute_include_that_a_macro_spells(project):
    make(project, "old", "inner.hlsl")
    project.write("old/inner.hlsl", "#include TINT\n")
    project.write("old/tint.hlsl", value(0.25))
    shutil.copytree(project.folder / "old", project.folder / "new")
    define = f'TINT="{project.folder}/old/tint.hlsl"'
    build(project, "old", "-D", define)
    project.write("old/tint.hlsl", value(0.75))
    build(project, "new", "-D", define)


def test_an_equal_checkout_elsewhere_is_a_hit_and_is_warned_at_its_own_files(project):
    for game in "one", "two/deeper":
        make(project, f"{game}/art", "Assets/tint.hlsl")
        project.write(f"{game}/Assets/tint.hlsl", "#warning old\n" + value(0.25))
    build(project, "one/art")
    result = build(project, "two/deeper/art")
    assert work(result) == (0, 0, 0) and "explain" not in ids(result)
    assert [d["file"] for d in result["diagnostics"]] == [str(project.folder / "two/deeper/Assets/tint.hlsl")]


def test_a_pass_file_and_what_its_source_includes(project):
    passes = "passes: {flat: {role: meta, source: flat.hlsl, outputs: [%s]}}"
    for game, number in ("one", 0.25), ("two", 0.75):
        project.write(f"{game}/art/matgen.yaml", "{targets: [glsl], pass_files: [passes.yaml]}")
        project.write(f"{game}/art/passes.yaml", passes % "color")
        project.write(f"{game}/art/flat.hlsl", '#include "Assets/tint.hlsl"\n' + FLAT)
        project.write(f"{game}/art/a.mat.yaml", material().replace(b"forward_base", b"flat"))
        project.write(f"{game}/Assets/tint.hlsl", value(number))
        assert build(project, f"{game}/art")["compiled"]
    assert ids(build(project, "two/art")) == []
    project.write("two/art/passes.yaml", passes % "glow")
    assert ids(build(project, "two/art")) == ["explain"]
