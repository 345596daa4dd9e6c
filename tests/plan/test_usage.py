"""Usage files limit a build to the variants that a game asked for."""

import pytest

from support.variants import built, by_name, code, counts, material, messages, toggled, toggles

RECORDED = b"""# Recorded on the first level.
matgen-usage 1
Rock/Wet stone\tforward_base\tDIRECTIONAL SHADOWS_SCREEN WET
Rock/Wet stone\tforward_add\tSPOT
Rock/Wet stone\tmeta\t
"""
PLAYED = {"forward_base": 1, "forward_add": 1, "deferred": 0, "shadow_caster": 0, "meta": 1}
BOM = b"\xef\xbb\xbf"


@pytest.fixture
def stone(project):
    project.write("stone.mat.yaml", material(name="Rock/Wet stone", keywords=["nofog", *toggles(["WET"])], code=code("WET")))
    return project


def report(project, content, **options):
    project.write("played.txt", content)
    return project.json("report", "--usage", "played.txt", **options)


def test_a_build_has_only_the_listed_variants_and_says_which_passes_get_none(stone):
    stone.write("played.txt", RECORDED)
    result = stone.build("--usage", "played.txt", "-t", "glsl", "--emit", "files,pack")
    assert built(stone.output().material) == {
        "forward_base": {frozenset(["DIRECTIONAL", "SHADOWS_SCREEN", "WET"])},
        "forward_add": {frozenset(["SPOT"])},
        "deferred": set(),
        "shadow_caster": set(),
        "meta": {frozenset()},
    }
    (note,) = messages(result, "usage-unlisted")
    assert "deferred of 'Rock/Wet stone', shadow_caster of" in note
    stone.write("played.txt", RECORDED + b"Rock/Wet stone\tmeta\tWET\n")
    assert stone.build("--usage", "played.txt", "-t", "glsl")["variants"] == 4, "an edit is no stale hit"


@pytest.mark.parametrize("content", [
    BOM + RECORDED.replace(b"\n", b"\r\n"),
    (BOM + RECORDED) * 2,
    b"".join(sorted(RECORDED.splitlines(keepends=True))),
    RECORDED.replace(b"\t\n", b"\n\n \n").rstrip(),
    RECORDED.replace(b"DIRECTIONAL SHADOWS_SCREEN WET", b"WET  SHADOWS_SCREEN "),
    RECORDED.replace(b"SPOT", b"FOG_EXP LIGHTMAP_ON NOBODY_HAS_THIS SPOT").replace(b"forward_add", b"Forward_Add"),
], ids=["windows", "cat", "sort", "trimmed", "unsorted without the always-on keyword", "masked"])
def test_files_as_they_are_saved_and_merged_give_the_same_variants(stone, content):
    result = report(stone, content)
    assert counts(result["materials"][0]) == PLAYED and not messages(result, "usage-not-built")


def test_several_files_add_up_and_are_found_from_the_project_file(stone):
    stone.write("game/matgen.yaml", "materials: [..]\nusage: [runs/1.txt, runs/2.txt]\n")
    stone.write("game/runs/1.txt", RECORDED)
    stone.write("game/runs/2.txt", "matgen-usage 1\nRock/Wet stone\tforward_add\tSPOT\nRock/Wet stone\tforward_add\tPOINT\n")
    assert counts(stone.json("report", "game/matgen.yaml")["materials"][0]) == {**PLAYED, "forward_add": 2}


def test_an_unlisted_material_is_built_in_full_with_a_warning(stone):
    stone.write("new.mat.yaml", toggled("AB"))
    stone.write("hash.mat.yaml", toggled("AB", name="#1"))
    result = report(stone, RECORDED + b"#1\tmeta\tA\n")
    entries = by_name(result["materials"])
    assert (entries["new"]["variants"], entries["#1"]["variants"]) == (4, 1)
    assert messages(result, "usage-unlisted")[0].endswith("built in full: 'new'")


def test_lines_that_match_no_variant_warn_at_their_line(project):
    project.write("rock.mat.yaml", material(exclude=["SPOT"], keywords=["nometa"]))
    lines = ["rock\tforward_add\tSPOT", "rock\tshadow_caster\t", "rock\tdefered\t", "rock\tmeta\t", "rokc\tmeta\t"]
    result = report(project, "matgen-usage 1\n" + "\n".join(lines))
    found = {d["line"]: d["message"] for d in result["diagnostics"] if d["id"] == "usage-not-built"}
    expected = ["removed by rule 'exclude: SPOT'", "exactly one of SHADOWS_DEPTH, SHADOWS_CUBE",
                "did you mean 'deferred'", "no pass 'meta'", "did you mean 'rock'"]
    for line, part in enumerate(expected, 2):
        assert part in found[line]
    assert project.build("--usage", "played.txt", "-t", "glsl", "--emit", "files,pack")["variants"] == 0


def test_a_part_of_a_project_does_not_warn_of_the_rest(stone):
    stone.write("matgen.yaml", "usage: played.txt\n")
    stone.write("a.mat.yaml", toggled("AB"))
    stone.write("played.txt", RECORDED + b"a\tmeta\tB\na\tforward_add\tSPOT\n")
    result = stone.json("report", "a.mat.yaml", "--pass", "meta")
    assert (result["variants"], result["diagnostics"]) == (1, [])


@pytest.mark.parametrize("content, line, words", [
    (b"", 1, "matgen-usage 1"),
    (RECORDED.replace(b"matgen-usage 1\n", b""), 1, "matgen-usage 1"),
    (RECORDED.replace(b"usage 1", b"usage 2"), 2, "matgen-usage 1"),
    (RECORDED.replace(b"\t", b" "), 3, "tabs"),
    (RECORDED.replace(b"SCREEN WET", b"SCREEN,WET"), 3, "spaces"),
    (RECORDED.rstrip(b"\n") + b"matgen-usage 1\n", 5, "keywords"),
    (RECORDED.decode().encode("utf-16"), None, "UTF-8"),
], ids=["empty", "no header", "later version", "spaces", "commas", "cat without a line end", "utf-16"])
def test_a_bad_file_stops_the_build_at_its_line(stone, content, line, words):
    stone.write("played.txt", content)
    error = stone.error("--usage", "played.txt")
    assert error.get("line") == line and words in error["message"]
    assert not (stone.folder / "matgen-out").exists()


def test_a_missing_file_is_an_error(stone):
    assert "gone.txt" in stone.error("--usage", "gone.txt")["message"]


def test_as_many_other_variants_are_no_cache_hit(stone):
    for lines in (["SPOT"], ["POINT"], ["POINT WET"], ["SPOT", "POINT WET"], ["SPOT WET", "POINT"], ["SPOT"]):
        stone.write("played.txt", "matgen-usage 1\n" + "".join(f"Rock/Wet stone\tforward_add\t{line}\n" for line in lines))
        result = stone.build("--usage", "played.txt", "-t", "spirv")
        (added,) = (each for each in stone.output().material["passes"] if each["name"] == "forward_add")
        assert sorted(sorted(variant["keywords"]) for variant in added["variants"]) == sorted(line.split() for line in lines)
    assert result["compiled"] == 0
