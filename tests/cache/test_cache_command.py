"""`matgen cache`, and the project's `cache` key."""

import shutil

import pytest

from support.project import Project
from support.tiny import age_cache, ids, material, sql, toggles, work

NOTHING = (0, 0, 0)


@pytest.fixture(scope="module")
def aged(tmp_path_factory):
    """'a', 'b' and 'c' were built 30, 20 and 10 days ago."""
    project = Project(tmp_path_factory.mktemp("aged"))
    project.write("matgen.yaml", "targets: [glsl]\n")
    for seed, name in enumerate("abc"):
        project.write(f"{name}.mat.yaml", toggles(5, seed=seed))
        project.build(f"{name}.mat.yaml")
        age_cache(project, 10)
    return project


@pytest.fixture
def warm(aged, tmp_path):
    return Project(shutil.copytree(aged.folder, tmp_path / "project"))


def compiled(project, name):
    return project.build(f"{name}.mat.yaml", "-o", f"out-{name}")["compiled"]


def test_stats_count_the_entries_and_the_file(warm, project):
    stats = warm.json("cache", "stats")
    assert stats["entries"] == sql(warm, "SELECT count(*) FROM entries")[0][0]
    assert (stats["size"], stats["max_size"]) == ((warm.folder / ".matgen/cache.db").stat().st_size, 5 * 10**9)
    assert project.json("cache", "stats", "--project", "project")["entries"] == stats["entries"]
    assert project.json("cache", "stats")["entries"] == 0
    assert not (project.folder / ".matgen").exists()


def test_a_build_that_does_nothing_keeps_its_modules_alive(warm):
    rows = sql(warm, "SELECT * FROM entries WHERE length(data) > 100")  # all but the memos
    assert warm.build("a.mat.yaml")["files_written"] == 0
    assert set(rows) <= set(sql(warm, "SELECT * FROM entries"))
    assert warm.json("cache", "gc", "--max-age", "15d")["removed"] > 2 * 32
    with open(warm.folder / "a.mat.yaml", "a") as file:
        file.write("# This misses the first level.\n")
    assert [compiled(warm, name) for name in "acb"] == [0, 0, 32]


def test_a_check_keeps_its_modules_alive(warm):
    warm.run("check", "a.mat.yaml")
    warm.run("cache", "gc", "--max-age", "1d")
    assert work(warm.json("check", "a.mat.yaml")) == NOTHING


def test_gc_to_a_size_removes_the_least_recently_used(warm):
    warm.build("a.mat.yaml")
    limit = warm.json("cache", "stats")["size"] * 9 // 10
    assert warm.json("cache", "gc", "--max-size", limit)["size"] <= limit
    assert (warm.folder / ".matgen/cache.db").stat().st_size <= limit
    assert [compiled(warm, name) > 0 for name in "acb"] == [False, False, True]


def test_a_build_past_max_size_shrinks_the_cache(warm):
    limit = warm.json("cache", "stats")["size"]
    warm.write("matgen.yaml", f"targets: [glsl]\ncache: {{max_size: {limit // 1024} KiB}}\n")
    warm.write("d.mat.yaml", toggles(5, seed=3))
    assert ids(warm.build("d.mat.yaml")) == []
    assert (warm.folder / ".matgen/cache.db").stat().st_size <= limit
    assert compiled(warm, "d") == 0
    result = warm.build("a.mat.yaml", "-o", "new", env={"MATGEN_CACHE_MAX_SIZE": "50kB"})
    assert (result["compiled"], ids(result)) == (32, ["cache-size"])


def test_verify_finds_damage_and_repair_keeps_the_rest(warm):
    entries = warm.json("cache", "verify")["entries"]
    sql(warm, "UPDATE entries SET data = substr(data, 2) WHERE rowid IN (5, 6)")
    result = warm.json("cache", "verify", status=4)
    assert (result["ok"], result["damaged"], ids(result)) == (False, 2, ["cache-damaged"])
    assert warm.json("cache", "merge", ".matgen", "--cache", "copy")["added"] == entries - 2
    assert warm.json("cache", "verify", "--repair")["entries"] == entries - 2
    assert warm.json("cache", "verify")["damaged"] == 0


def test_merge_names_a_missing_cache_and_takes_the_others(warm):
    result = warm.json("cache", "merge", "absent", ".matgen/cache.db", "new", "--cache", "new", status=1)
    assert (ids(result), result["added"]) == (["read"], warm.json("cache", "stats")["entries"])
    assert work(warm.build("--cache", "new")) == NOTHING


def test_the_flag_beats_the_environment_which_beats_the_project(project):
    project.write("game/matgen.yaml", "cache: {folder: own}\n")
    project.write("game/a.mat.yaml", material())
    env = {"MATGEN_CACHE": "50% ?#x"}
    for flags, variables, folder in (["--cache", "flag"], env, "flag"), ([], env, "50% ?#x"), ([], {}, "game/own"):
        assert project.build("game", *flags, env=variables)["compiled"] == 2
        assert (project.folder / folder / "cache.db").stat().st_size
    assert project.build("game", "--no-cache")["compiled"] == 2


@pytest.mark.parametrize(
    "setting, error",
    [
        ("max_sise: 1GB", "unknown-key"),
        ("max_size: 5 parsecs", "wrong-type"),
        ("max_size: -1", "wrong-type"),
        ("remote: 'file:///secret'", "wrong-type"),
        ("remote: 'http://me:secret@127.0.0.1'", "wrong-type"),
        ("remote_timeout: 0", "wrong-type"),
    ],
)
def test_a_bad_setting_is_an_error_at_its_line(project, setting, error):
    project.write("matgen.yaml", f"cache:\n  {setting}\n")
    project.write("a.mat.yaml", material())
    diagnostic = project.error()
    assert (diagnostic["id"], diagnostic["line"]) == (error, 2)
    assert "secret" not in diagnostic["message"]


@pytest.mark.parametrize("words", ["", "clean", "merge", "stats here", "stats --repair", "gc --max-age 30"])
def test_bad_usage(project, words):
    assert "error" in project.run("cache", *words.split(), status=2).stderr
