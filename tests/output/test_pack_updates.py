"""After an edit, a pack is made from the old one."""

import shutil

from support.hashes import xxh3_128
from support.packs import read_pack
from support.tiny import material, output, sql, toggles

FLAGS = "-j3", "-t", "glsl,spirv", "--emit", "pack"
# The first eight lend samples to the dictionary.
NAMES = sorted((f"m{i}" for i in range(11)), key=lambda name: xxh3_128(name.encode()))


def assert_as_from_nothing(project):
    project.build(*FLAGS)
    shutil.rmtree(project.folder / "other", ignore_errors=True)
    project.build(*FLAGS, "-o", "other", "--cache", ".other")
    assert output(project) == output(project, "other")


def write_materials(project):
    for seed, name in enumerate(NAMES):
        project.write(f"{name}.mat.yaml", toggles(1, seed=seed))
    project.build(*FLAGS)


def test_an_updated_pack_equals_one_made_from_nothing(project):
    write_materials(project)
    for name, text in (
        (NAMES[8], toggles(2, seed=20)),  # more modules and a new keyword, so later ids move
        (NAMES[9], toggles(1, seed=0)),  # the modules of another
        (NAMES[8], material()),  # the keyword goes
        (NAMES[0], toggles(1, seed=21)),  # another dictionary
    ):
        project.write(f"{name}.mat.yaml", text)
        assert_as_from_nothing(project)
    (project.folder / f"{NAMES[10]}.mat.yaml").unlink()
    assert_as_from_nothing(project)


def test_nothing_is_copied_from_a_pack_that_was_tampered_with(project):
    write_materials(project)
    pack = project.folder / "matgen-out/glsl410.pack"
    data = bytearray(pack.read_bytes())
    data[-20] ^= 1
    pack.write_bytes(data)
    project.write(f"{NAMES[8]}.mat.yaml", toggles(1, seed=20))
    assert_as_from_nothing(project)


def test_the_other_materials_come_from_the_old_pack_and_not_the_cache(project):
    write_materials(project)
    sql(project, "UPDATE uses SET used = 1")
    project.write(f"{NAMES[8]}.mat.yaml", toggles(1, seed=20))
    project.build(*FLAGS)
    # For each target: every other material's frames, and the section of the two that lend no samples.
    assert sql(project, "SELECT count(*) FROM uses WHERE used = 1")[0][0] >= 2 * (10 + 2)


def test_a_pack_that_grows_large_and_shrinks_again_equals_one_made_from_nothing(project):
    """From 128 materials, frames are made in another way, even where the dictionary stays the same."""
    names = sorted((f"m{i}" for i in range(128)), key=lambda name: xxh3_128(name.encode()))
    for seed, name in enumerate(names[:-1]):
        project.write(f"{name}.mat.yaml", toggles(3, seed=seed) if 8 <= seed < 24 else material())
    project.build(*FLAGS)
    small = output(project)
    project.write(f"{names[-1]}.mat.yaml", material())
    assert_as_from_nothing(project)
    for packed in read_pack(project.folder / "matgen-out/glsl410.pack")["materials"].values():
        assert all(xxh3_128(bytes.fromhex(module["content"])) == module["hash"] for module in packed["modules"])
    project.build(*FLAGS, "-j1", "-o", "serial", "--no-cache")
    assert output(project) == output(project, "serial")
    (project.folder / f"{names[-1]}.mat.yaml").unlink()
    project.build(*FLAGS)
    assert output(project) == small
