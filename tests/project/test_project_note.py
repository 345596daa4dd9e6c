"""A material that is built without the project file above it."""

import pytest
from support.project import Project
from support.tiny import ids, material


@pytest.fixture
def game(project):
    project.write("game/matgen.yaml", "{targets: [spirv], defines: [SHADE=0.5]}")
    project.write("game/art/rocks/a.mat.yaml", material("o.Albedo = SHADE;"))
    return project


@pytest.mark.parametrize(
    "folder, paths, named",
    [
        ("game/art/rocks", ["a.mat.yaml"], "../../matgen.yaml"),
        ("game/art", [], "../matgen.yaml"),
        (".", ["game/art/rocks/a.mat.yaml"], "game/matgen.yaml"),
    ],
)
def test_the_note_names_the_project_and_its_advice_works(game, folder, paths, named):
    inside = Project(game.folder / folder)
    note, error = inside.build(*paths, status=1)["diagnostics"][:2]
    assert (note["id"], error["id"]) == ("project-unused", "compile")
    assert f"'{named}'" in note["message"]
    assert ids(inside.build(named, *paths)) == []


def test_no_note_when_there_is_no_project_or_it_is_in_use(game):
    assert ids(Project(game.folder / "game").build("art/rocks/a.mat.yaml")) == []
    (game.folder / "game/matgen.yaml").unlink()
    assert ids(game.build("game/art", "-D", "SHADE=0.5", "-t", "spirv")) == []
