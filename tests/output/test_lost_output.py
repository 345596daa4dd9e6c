"""Output goes only when the user has surely removed its material, and a failing build spoils none."""

import fcntl
import json
import os
import shutil

import pytest

from support.faults import LATIN_1_FILE, NAMELESS, SURFACE_SHADER, build, messages
from support.packs import plain, read_pack
from support.project import Project, tree
from support.rebuilding import LENDER
from support.shaderlab import hand_written, shader, surface
from support.tiny import finish, start

NAMES = ["Unity/Wood", "a", "b", "borrower", "deep", "lender", "linked"]
BORROWER = plain("borrower", extra="fallback: lender").replace("forward_base", "shadow_caster")


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("lost"))
    project.write("matgen.yaml", "{targets: glsl, emit: [files, pack, header], passes: [forward_base, shadow_caster]}")
    for path, text in {
        "a.mat.yaml": plain("a", 0.25),
        "b.mat.yaml": plain("b", 0.75),
        "sub/deep.mat.yaml": plain("deep"),
        ".share/linked.mat.yaml": plain("linked"),
        "wood.shader": SURFACE_SHADER,
        "lender.mat.yaml": LENDER,
        "borrower.mat.yaml": BORROWER,
    }.items():
        project.write(path, text)
    (project.folder / "share").symlink_to(".share")
    project.build()
    assert list(project.output().materials) == NAMES
    return project


@pytest.fixture
def out(built, project):
    shutil.copytree(built.folder, project.folder, symlinks=True, dirs_exist_ok=True)
    return project.folder / "matgen-out"


def fails_and_changes_nothing(project, *arguments, status=1):
    """Twice, for the first failure must not use the evidence up. Gives the errors."""
    before = tree(project.folder / "matgen-out")
    for _ in range(2):
        found, result = build(project, *arguments)
        assert (found, tree(project.folder / "matgen-out")) == (status, before), result["diagnostics"]
    return messages(result)


@pytest.mark.parametrize("mode", [0o000, 0o300, 0o600])
def test_a_folder_that_cannot_be_read_keeps_its_materials(project, out, mode):
    (project.folder / "sub").chmod(mode)
    ((_, message),) = fails_and_changes_nothing(project)
    assert "'sub" in message and "Permission denied" in message


@pytest.mark.parametrize("materials", ["['.']", "['*.mat.yaml', '*.shader', 'sub/*', 'share/*.mat.yaml']"])
@pytest.mark.parametrize("target", ["unmounted", "share"])
def test_a_link_that_leads_nowhere_keeps_its_materials(project, out, target, materials):
    project.write("matgen.yaml", (project.folder / "matgen.yaml").read_text().replace("{", f"{{materials: {materials}, "))
    (project.folder / "share").unlink()
    (project.folder / "share").symlink_to(target)
    ((error, message),) = fails_and_changes_nothing(project)
    assert error == "kept-output" and "'linked'" in message and "'share' cannot be read" in message


def test_a_project_file_that_leads_nowhere_is_not_taken_for_none(project, out):
    (project.folder / "matgen.yaml").unlink()
    (project.folder / "matgen.yaml").symlink_to("unmounted")
    for paths in [], ["."]:
        assert [error for error, _ in fails_and_changes_nothing(project, *paths)] == ["read"]


def test_a_doubt_is_no_error_until_a_material_is_missing_and_deleting_the_json_settles_it(project, out):
    (project.folder / "lost+found").mkdir(0)
    status, result = build(project)
    assert (status, messages(result, "warning")) == (0, [("read", "cannot search 'lost+found': Permission denied")])
    (project.folder / "b.mat.yaml").unlink()
    ((_, message),) = fails_and_changes_nothing(project)
    assert "delete 'matgen-out/materials/b.json'" in message
    (out / "materials/b.json").unlink()
    assert build(project)[0] == 0 and "b" not in project.output().materials


def test_a_shader_that_is_cut_anywhere_keeps_its_output(project, out):
    before = tree(out)
    for length in range(SURFACE_SHADER.index("#pragma surface") + len("#pragma surface") + 2):
        project.write("wood.shader", SURFACE_SHADER[:length].encode())
        status, result = build(project)
        assert (status, tree(out)) == (1, before) and "wood.shader" in json.dumps(result), length


@pytest.mark.parametrize(
    "text",
    [
        SURFACE_SHADER.replace("#pragma surface", "#pragma surfce"),
        shader(hand_written() + surface(), name="Unity/Wood").split("#pragma surface")[0],
        "\0" * len(SURFACE_SHADER),
    ],
    ids=["misspelt", "cut after another pass", "zeroed"],
)
def test_a_shader_that_loses_its_surface_by_accident_keeps_its_output(project, out, text):
    project.write("wood.shader", text)
    assert [error for error, _ in fails_and_changes_nothing(project)] == ["kept-output"]


def test_whole_shaders_of_other_kinds_hold_no_removal_up(project, out):
    project.write("wood.shader", shader(hand_written(), name="Unity/Wood"))
    project.write("grab.shader", shader("GrabPass { }\n", name="Grab"))
    (project.folder / "b.mat.yaml").unlink()
    project.build()
    assert set(NAMES) - set(project.output().materials) == {"Unity/Wood", "b"}


MANIFESTS = {
    "empty": lambda text: "",
    "cut": lambda text: text[: len(text) // 2],
    "no list": lambda text: "{}",
    "other name": lambda text: text.replace('"b"', '"c"'),
    "older": lambda text: json.dumps({**json.loads(text), "materials": []}),
    "gone": None,
}


@pytest.mark.parametrize("damage", MANIFESTS)
def test_a_damaged_manifest_loses_nothing(project, out, damage):
    good, manifest = tree(out), out / "manifest.json"
    manifest.write_text(MANIFESTS[damage](manifest.read_text())) if MANIFESTS[damage] else manifest.unlink()
    result = project.build("a.mat.yaml")
    assert tree(out) == good
    assert [d["id"] for d in result["diagnostics"]] == ([] if damage == "older" else ["kept-output"])


JSONS = {
    "cut": lambda path: path.write_bytes(path.read_bytes()[:-40]),
    "no modules": lambda path: path.write_text(json.dumps({**json.loads(path.read_text()), "modules": []})),
    "other name": lambda path: path.write_text(path.read_text().replace('"b"', '"c"')),
    "later format": lambda path: path.write_text(path.read_text().replace('"format": 1', '"format": 2')),
    "gone": lambda path: path.unlink(),
    "cut, as is the manifest": lambda path: [file.write_text("{") for file in (path, path.parent.parent / "manifest.json")],
}


@pytest.mark.parametrize("damage", JSONS)
def test_a_damaged_json_stops_a_partial_build_from_dropping_its_material(project, out, damage):
    good = tree(out)
    JSONS[damage](out / "materials/b.json")
    ((error, message),) = fails_and_changes_nothing(project, "a.mat.yaml", status=4)
    assert error == "kept-output" and "materials/b.json" in message
    project.build("b.mat.yaml")
    assert tree(out) == good


def test_a_json_that_names_the_wrong_shader_does_not_get_the_right_one_removed(project, out):
    shader_file = project.output().materials["b"]["modules"][1]["files"]["glsl410"]
    path = out / "materials/b.json"
    path.write_text(path.read_text().replace(shader_file, f"shaders/{'0' * 32}.frag.glsl"))
    pack = (out / "glsl410.pack").read_bytes()
    assert build(project, "a.mat.yaml")[0] == 4
    assert (out / shader_file).exists() and (out / "glsl410.pack").read_bytes() == pack


def test_a_name_that_is_not_utf8_is_kept_and_is_removed_with_its_file(project, out):
    good = tree(out)
    files = [project.write(name, NAMELESS) for name in (LATIN_1_FILE, os.fsdecode(b"caf\xe8.mat.yaml"))]
    project.build()
    both = tree(out)
    assert len(both) == len(good) + 2
    for lost in "glsl410.pack", "matgen.h", "manifest.json":
        (out / lost).unlink()
        project.build("a.mat.yaml", "--no-cache")
        assert tree(out) == both
    for file in files:
        file.unlink()
    project.build()
    assert tree(out) == good


def test_such_a_name_is_kept_from_a_release_that_did_not_store_its_bytes(project, out):
    project.write(LATIN_1_FILE, NAMELESS)
    project.build()
    (path,) = out.glob("materials/caf*")
    old = json.loads(path.read_text())
    assert old.pop("name_bytes") == list(b"caf\xe9")
    path.write_text(json.dumps(old))
    project.build("a.mat.yaml")
    assert "caf?" in project.output().materials and "caf?" in read_pack(out / "glsl410.pack")["materials"]


@pytest.mark.parametrize("folder", [".", "art"])
def test_the_output_folder_may_hold_materials(project, folder):
    for name, place in {"a": "art", "b": "art/materials", "c": "art/shaders", "d": "elsewhere"}.items():
        project.write(f"{place}/{name}.mat.yaml", plain(name))
    for output in folder, folder, "other":
        project.build("-t", "glsl", "-o", output)
        assert list(project.output(output).materials) == list("abcd")
    assert len(list(project.folder.rglob("*.mat.yaml"))) == 4


@pytest.mark.parametrize("file", ["0.mat.yaml", "z.mat.yaml"])
def test_a_second_material_of_one_name_replaces_nothing(project, out, file):
    project.write(file, plain("b", 0.125))
    assert [error for error, _ in fails_and_changes_nothing(project)] == ["repeated-name"]
    project.write("b.mat.yaml", plain("b") + "]")
    assert [error for error, _ in fails_and_changes_nothing(project)] == ["yaml"]


LENDERS = {
    "does not parse": {"lender.mat.yaml": "passes: ["},
    "has a wrong key": {"lender.mat.yaml": LENDER + "    lightning: 1\n"},
    "is empty, under another file name": {"lender.mat.yaml": None, "moved.mat.yaml": ""},
    "has a twin": {"twin.mat.yaml": plain("lender")},
    "is cut short": {"lender.mat.yaml": None, "lender.shader": 'Shader "lender" {\nSubShader {'},
}


@pytest.mark.parametrize("fault", LENDERS)
@pytest.mark.parametrize("paths", [[], ["borrower.mat.yaml"]])
def test_a_fallback_that_cannot_be_read_does_not_change_its_borrower(project, out, fault, paths):
    for path, text in LENDERS[fault].items():
        (project.folder / path).unlink() if text is None else project.write(path, text)
    assert "fallback" in [error for error, _ in fails_and_changes_nothing(project, *paths)]


def test_nor_does_one_that_was_never_built_itself(project, out):
    shutil.rmtree(out)
    (project.folder / "lender.mat.yaml").unlink()
    project.write("moved.mat.yaml", LENDER + "    name: 'lender' # lends\n")
    project.build("borrower.mat.yaml")
    project.write("moved.mat.yaml", LENDER + "    name: 'lender' # lends\n    ]")
    assert [error for error, _ in fails_and_changes_nothing(project, "borrower.mat.yaml")] == ["fallback"]


def test_a_broken_file_holds_up_only_those_that_would_borrow_from_it(project, out):
    project.write("lender.mat.yaml", "passes: [")
    project.write("a.mat.yaml", plain("a", extra="fallback: lender"))  # it has no shadow caster
    project.write("borrower.mat.yaml", BORROWER.replace("lender", "Diffuse"))
    assert project.build("a.mat.yaml", "borrower.mat.yaml")["materials"] == 2


def test_a_material_that_is_renamed_and_does_not_compile_keeps_its_old_output(project, out):
    project.write("b.mat.yaml", plain("renamed", "oops"))
    assert len(fails_and_changes_nothing(project)) == 1


def test_a_failing_build_removes_no_pack_or_header(project, out):
    project.write("b.mat.yaml", plain("b", "oops"))
    project.build("--emit", "files", status=1)
    assert (out / "glsl410.pack").exists() and (out / "matgen.h").exists()


@pytest.mark.parametrize("locked", ["matgen-out", ".matgen/cache.lock"])
def test_a_build_says_that_it_waits_for_a_lock(project, out, locked):
    assert (project.folder / locked).exists()
    lock = os.open(project.folder / locked, os.O_RDONLY)
    fcntl.flock(lock, fcntl.LOCK_EX)
    project.write("a.mat.yaml", plain("a", 0.125))
    before, process = tree(out), start(project, "build")
    try:
        line = process.stderr.readline()
        assert "[waiting]" in line and f"'{locked}'" in line
        assert process.poll() is None and tree(out) == before
    finally:
        os.close(lock)
    assert finish(process)["compiled"] == 1
