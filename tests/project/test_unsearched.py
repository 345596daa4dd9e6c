"""What the search for materials leaves out."""

from support.tiny import material


def test_the_default_folder_of_shaders_is_not_searched_for_materials(project):
    project.write("a.mat.yaml", material())
    project.write("matgen-out/shaders/b.mat.yaml", material())
    project.write("art/shaders/c.mat.yaml", material())
    assert [m["name"] for m in project.json("report")["materials"]] == ["a", "c"]
