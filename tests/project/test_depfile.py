"""--depfile, as Make and Ninja read it."""

import os
import shutil
import subprocess
import threading

import pytest

from support.project import MATGEN
from support.rebuilding import POST_FILES, add_post_step, mark_post_file, marks_in_pack
from support.rebuilding import BORROWER, LENDER, MATERIAL, fragment_text, next_tick, tint, write_project

RULES = {
    "make": ("Makefile", "out/m.d.stamp:\n\t{command}\n-include out/m.d\n"),
    "ninja": ("build.ninja", "rule matgen\n  command = {command}\n  depfile = out/m.d\nbuild out/m.d.stamp: matgen\n"),
}


class Tool:
    def __init__(self, project, name, folder, program=MATGEN):
        self.project, self.name = project, name
        file, rule = RULES[name]
        command = f"'{program}' build '{folder}' -o out --depfile out/m.d".replace("$", "$$")
        project.write(file, rule.format(command=command).encode())

    def builds(self, succeeds=True):
        """Runs the tool, and says whether it ran matgen."""
        environment = self.project.environment(MAKEFLAGS="")
        result = subprocess.run([self.name], cwd=self.project.folder, env=environment, capture_output=True, text=True)
        assert (result.returncode == 0) == succeeds, result.stdout + result.stderr
        self.log = result.stdout + result.stderr
        next_tick()
        return "--depfile" in result.stdout

    def builds_once(self):
        return self.builds() and not self.builds()


@pytest.fixture(params=RULES)
def tool_name(request):
    return request.param


def test_each_kind_of_change_builds_once(project, tool_name):
    folder = "my game $1 #2 a:b [é] (copy)"
    write_project(project, folder)
    project.write(f"{folder}/materials/old (1)/notes.txt", "")
    tool = Tool(project, tool_name, folder)
    assert tool.builds_once()

    project.write(f"{folder}/second/tint.hlsl", tint(0.25))
    assert tool.builds_once() and "0.25" in fragment_text(project.output("out"))

    manifest_time = (project.folder / "out/manifest.json").stat().st_mtime_ns
    project.write(f"{folder}/second/tint.hlsl", "// A comment changes no output.\n" + tint(0.25))
    assert tool.builds_once()
    assert (project.folder / "out/manifest.json").stat().st_mtime_ns == manifest_time

    hiding = project.write(f"{folder}/first/tint.hlsl", tint(0.375))
    assert tool.builds_once() and "0.375" in fragment_text(project.output("out"))
    hiding.unlink()
    assert tool.builds_once() and "0.25" in fragment_text(project.output("out"))

    added = project.write(f"{folder}/materials/old (1)/b.mat.yaml", MATERIAL)
    assert tool.builds_once() and list(project.output("out").materials) == ["a", "b"]
    shutil.rmtree(added.parent)
    assert tool.builds_once() and list(project.output("out").materials) == ["a"]

    shutil.rmtree(project.folder / "out")
    assert tool.builds_once()

    project.write(f"{folder}/second/unused.hlsl", "")
    assert not tool.builds()


def test_a_new_matgen_builds(project, tool_name):
    write_project(project)
    program = shutil.copy(MATGEN, project.folder)
    tool = Tool(project, tool_name, ".", program)
    assert tool.builds_once()
    os.utime(program)
    assert tool.builds_once()


def test_a_fallback_that_appears_outside_the_chosen_materials_builds(project, tool_name):
    write_project(project)
    project.write("materials/chosen/a.mat.yaml", BORROWER)
    (project.folder / "materials/a.mat.yaml").unlink()
    tool = Tool(project, tool_name, "materials/chosen")
    assert tool.builds_once()
    project.write("materials/lender.mat.yaml", LENDER)
    assert tool.builds_once() and "0.4375" in fragment_text(project.output("out"))


def test_a_project_file_that_appears_builds(project):
    project.write("materials/a.mat.yaml", MATERIAL)
    project.write("materials/tint.hlsl", "#ifndef TINT\n#define TINT 0.125\n#endif\n")
    tool = Tool(project, "make", "materials")
    assert tool.builds_once()
    project.write("matgen.yaml", "{targets: [glsl], defines: [TINT=0.25]}")
    assert tool.builds_once() and "0.25" in fragment_text(project.output("out"))


def test_each_file_that_settings_or_materials_name_is_listed(project):
    write_project(project)
    project.write("matgen.yaml", "{materials: [materials], include_dirs: [second], targets: [spirv], pass_files: [p.yaml], usage: u.txt}")
    project.write("p.yaml", "passes: {mask: {role: depth, source: mask.hlsl, outputs: []}}")
    project.write("mask.hlsl", "")
    project.write("u.txt", "matgen-usage 1\n")
    project.write("parent.yaml", "{lighting: Unlit, passes: [forward_base], keywords: [nofog, noinstancing], source: a.hlsl}")
    project.write("a.hlsl", MATERIAL.split("code: |")[1])
    project.write("materials/a.mat.yaml", "extends: ../parent.yaml")
    for build in "cold", "from the cache":
        project.build("--depfile", "m.d")
        listed = {os.path.normpath(word) for word in (project.folder / "m.d").read_text().split()}
        assert listed >= set("matgen.yaml p.yaml mask.hlsl u.txt parent.yaml a.hlsl second/tint.hlsl".split()), build


def test_a_failed_build_is_tried_again_though_it_updated_other_materials(project, tool_name):
    write_project(project)
    tool = Tool(project, tool_name, ".")
    assert tool.builds_once()
    project.write("materials/good.mat.yaml", MATERIAL)
    bad = project.write("materials/bad.mat.yaml", "code: [")
    assert tool.builds(succeeds=False) and "good" in project.output("out").materials
    assert tool.builds(succeeds=False)
    bad.unlink()
    assert tool.builds_once()


def test_a_project_in_the_tools_own_folder_settles(project, tool_name):
    project.write("a.mat.yaml", MATERIAL)
    project.write("tint.hlsl", tint(0.125))
    tool = Tool(project, tool_name, ".")
    assert tool.builds()
    assert ("[depfile]" in tool.log) == (tool_name == "ninja")
    assert not tool.builds()
    project.write("tint.hlsl", tint(0.25))
    assert tool.builds_once()


def test_a_path_that_a_depfile_cannot_name_builds_every_time(project, tool_name):
    write_project(project)
    project.write("materials/a=b;c.mat.yaml", MATERIAL)
    tool = Tool(project, tool_name, ".")
    assert tool.builds() and tool.builds()
    assert "cannot name 'materials/a=b;c.mat.yaml'" in tool.log


@pytest.mark.parametrize(
    "name, text", [("second/tint.hlsl", tint(0.25)), ("materials/b.mat.yaml", MATERIAL)], ids=["edited", "added"]
)
def test_a_save_during_the_build_leaves_no_stamp(project, name, text):
    write_project(project)
    # matgen writes the stamp after it has read everything. A pipe there holds it until the save.
    stamp = project.folder / "m.d.stamp"
    os.mkfifo(stamp)
    build = threading.Thread(target=project.run, args=["build", "--depfile", "m.d"], daemon=True)
    build.start()
    while build.is_alive() and not (project.folder / "m.d").exists():
        next_tick()
    assert build.is_alive()
    project.write(name, text)
    stamp.read_bytes()
    build.join()
    assert not stamp.exists()


def test_a_post_tool_and_each_of_its_files_build_once(project, tool_name):
    write_project(project)
    add_post_step(project)
    tool = Tool(project, tool_name, ".")
    assert tool.builds_once()
    for count, name in enumerate(POST_FILES, 1):
        mark_post_file(project, name)
        assert tool.builds_once() and marks_in_pack(project, "out") == count, name


def test_a_material_that_is_added_beside_others_in_the_output_folder_builds_once(project, tool_name):
    project.write("matgen.yaml", "{materials: [out], targets: glsl}")
    project.write("out/tint.hlsl", tint(0.25))
    project.write("out/a.mat.yaml", MATERIAL)
    tool = Tool(project, tool_name, ".")
    assert tool.builds_once()
    project.write("out/b.mat.yaml", MATERIAL)
    assert tool.builds_once() and list(project.output("out").materials) == ["a", "b"]
