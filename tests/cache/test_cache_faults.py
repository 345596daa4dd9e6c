"""After each fault the next build succeeds, and equals a clean one byte for byte."""

import fcntl
import os
import pty
import random
import re
import resource
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path

import pytest

from support.project import MATGEN, Project
from support.tiny import (
    clean_output,
    endless,
    finish,
    glsl_material,
    ids,
    material,
    output,
    sql,
    start,
    toggles,
    wait_until,
    work,
    workers_of,
)

MODULES = 2**4 + 1


@pytest.fixture(scope="module")
def reference(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("reference"))
    project.write("matgen.yaml", "targets: [glsl]\n")
    project.write("a.mat.yaml", toggles(4))
    project.build()
    return project


@pytest.fixture
def cold(reference, project):
    for name in "matgen.yaml", "a.mat.yaml":
        shutil.copy(reference.folder / name, project.folder)
    return project


@pytest.fixture
def database(reference, cold):
    """The file of a warm cache, in a project without output."""
    return shutil.copytree(reference.folder / ".matgen", cold.folder / ".matgen") / "cache.db"


def assert_healed(project, reference):
    assert output(project) == output(reference)
    result = project.build("-o", "again")
    assert (work(result), ids(result)) == ((0, 0, 0), [])
    assert output(project, "again") == output(reference)


def is_gone(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2].startswith("Z")
    except OSError:
        return True


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGINT, signal.SIGTERM])
def test_a_stopped_build_keeps_its_finished_modules(reference, cold, number):
    cold.write("z.mat.yaml", endless())
    process = start(cold, "build", "-j", 6)
    wait_until(lambda: (cold.folder / "matgen-out/materials/a.json").exists())
    if number == signal.SIGKILL:
        wait_until(lambda: sql(cold, "SELECT count(*) FROM uses")[0][0] >= 2)
    workers = workers_of(process)
    process.send_signal(number)
    finish(process, -number)
    wait_until(lambda: all(map(is_gone, workers)))
    (cold.folder / "z.mat.yaml").unlink()
    assert work(cold.build()) == (0, 0, 0)
    assert_healed(cold, reference)


def test_a_kill_at_any_moment_leaves_nothing_wrong(reference, cold):
    """The moments are fractions of the time that a whole build takes here and now."""
    seconds = cold.build("--no-cache", "-o", "timed")["seconds"]
    for moment in 0.02, 0.05, 0.1, 0.2, 0.4, 0.6, 0.8, 0.9, 0.95, 1.0:
        process = start(cold, "build")
        try:
            process.wait(seconds * moment)
        except subprocess.TimeoutExpired:
            process.kill()
        process.communicate()
    assert ids(cold.build()) == []
    assert_healed(cold, reference)


def test_twelve_builds_share_a_new_cache(reference, cold):
    processes = [start(cold, "build", "-j1", "-o", f"out{i}") for i in range(12)]
    for i, process in enumerate(processes):
        assert ids(finish(process)) == []
        assert output(cold, f"out{i}") == output(reference)
    assert cold.json("cache", "verify")["damaged"] == 0
    assert work(cold.build()) == (0, 0, 0)


def test_two_builds_on_one_output_folder_take_turns(reference, cold):
    first, second = (start(cold, "build", "-t", target) for target in ("glsl", "spirv"))
    assert sorted(finish(process)["compiled"] for process in (first, second)) == [0, MODULES]
    assert output(cold) in (output(reference), clean_output(cold, "-t", "spirv"))


def test_a_source_that_changes_during_the_build_is_not_cached_under_its_new_text(project):
    project.write("a.mat.yaml", material("o.Albedo = VALUE;", '#include "value.h"'))
    project.write("value.h", "#define VALUE 0.25\n")
    before = clean_output(project)
    process = start(project, "build")
    wait_until(lambda: workers_of(process) or process.poll() is not None)
    project.write("value.h", "#define VALUE 0.75\n")
    finish(process)
    assert output(project) == before
    assert project.build()["compiled"] == 1
    assert output(project) == clean_output(project) != before


def test_damaged_and_swapped_entries_are_misses(reference, cold, database):
    rows = sql(cold, "SELECT rowid, data FROM entries")
    for (row, data), (_, other) in zip(rows, rows[1:] + rows[:1]):
        flipped = data[:-9] + bytes([data[-9] ^ 1]) + data[-8:]
        sql(cold, "UPDATE entries SET data = ? WHERE rowid = ?", [flipped, other, data[:-1], None][row % 4], row)
    result = cold.build()
    assert (ids(result), result["compiled"]) == (["cache-damaged"], MODULES)
    assert_healed(cold, reference)


def scramble_pages(data):
    return data[:8192] + bytes(byte ^ 0x55 for byte in data[8192:])


@pytest.mark.parametrize("damage", [lambda data: data[: len(data) // 2], lambda data: b"\0" * 20 + data[20:], scramble_pages])
def test_a_damaged_database_is_replaced(reference, cold, database, damage):
    database.write_bytes(damage(database.read_bytes()))
    assert set(ids(cold.build())) == {"cache-damaged"}
    assert_healed(cold, reference)


def test_bytes_flipped_anywhere_never_change_the_output(reference, cold, database):
    chance, whole = random.Random(3), database.read_bytes()
    for _ in range(10):
        data = bytearray(whole)
        for page in chance.sample(range(len(data) // 8192), 3):
            for at in chance.randrange(100, 8192), chance.randrange(24), chance.randrange(8000, 8192):
                data[page * 8192 + at] ^= 1 << chance.randrange(8)
        database.write_bytes(data)
        shutil.rmtree(cold.folder / "matgen-out", ignore_errors=True)
        cold.build()
        assert output(cold) == output(reference)


def test_a_foreign_database_is_set_aside_whole(reference, cold):
    database = cold.write(".matgen/cache.db", b"")
    sql(cold, "CREATE TABLE entries(key, value)")
    theirs = database.read_bytes()
    assert ids(cold.build()) == ["cache-damaged"]
    assert database.with_suffix(".db.damaged").read_bytes() == theirs
    assert_healed(cold, reference)


def test_a_newer_format_is_left_alone(reference, cold, database):
    sql(cold, "PRAGMA user_version = 2")
    before = database.read_bytes()
    result = cold.build()
    assert (ids(result), result["compiled"]) == (["cache-format"], MODULES)
    for action in ["stats"], ["gc", "--max-size", "0"], ["verify", "--repair"], ["merge", reference.folder / ".matgen"]:
        assert ids(cold.json("cache", *action, status=4)) == ["cache-format"]
    assert database.read_bytes() == before
    assert output(cold) == output(reference)


@pytest.mark.parametrize("least", [0, 70_000])
def test_a_full_disk_costs_the_cache_and_not_the_build(reference, cold, least):
    """No file may grow past `room`: the cache fails as it is made, or at its first entries."""
    room = max(least, *map(len, output(reference).values()))
    limit = lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))
    result = finish(start(cold, "build", preexec_fn=limit))
    assert ids(result) == ["cache-write"]
    assert ".matgen/cache.db" in result["diagnostics"][0]["message"]
    assert output(cold) == output(reference)
    assert ids(cold.build()) == []
    assert_healed(cold, reference)


def test_a_cache_folder_that_cannot_be_made_is_a_warning(reference, cold):
    assert ids(cold.build("--cache", "a.mat.yaml/cache", env={"TMPDIR": "a.mat.yaml"})) == ["cache-write"]
    assert output(cold) == output(reference)


def test_a_read_only_cache_still_gives_hits(reference):
    with tempfile.TemporaryDirectory() as folder:
        project = Project(shutil.copytree(reference.folder, Path(folder) / "project"))
        shutil.rmtree(project.folder / "matgen-out")
        program = shutil.copy(MATGEN, folder)
        for path, mode in (folder, 0o755), (project.folder, 0o777), (project.folder / ".matgen", 0o555):
            os.chmod(path, mode)
        (project.folder / ".matgen/cache.db").chmod(0o444)
        options = {"executable": program, **({"user": 65534, "group": 65534} if os.getuid() == 0 else {})}
        result = finish(start(project, "build", **options))
        assert (work(result), ids(result)) == ((0, 0, 0), [])
        assert output(project) == output(reference)
        result = finish(start(project, "build", "-t", "msl", **options))
        assert (work(result), ids(result)) == ((0, 0, MODULES), ["cache-write"])
        assert finish(start(project, "cache", "verify", **options))["damaged"] == 0
        assert ids(finish(start(project, "cache", "gc", **options), 4)) == ["cache-write"]


def assert_fails_alone(result, cold, reference, error):
    (diagnostic,) = result["diagnostics"]
    assert (diagnostic["id"], diagnostic["file"]) == (error, "0.mat.yaml")
    assert "pass forward_base of '0' with no keywords" in diagnostic["message"]
    assert output(cold) == output(reference)


def test_a_shader_that_hangs_the_compiler_fails_alone(reference, cold, database):
    cold.write("0.mat.yaml", endless())
    assert_fails_alone(cold.build("-j1", "--time-limit", 1, status=1), cold, reference, "compiler-timeout")


def test_a_shader_that_crashes_the_compiler_fails_alone(reference, cold):
    """The compiler recurses once for each term of a sum, so a long one overflows a small stack."""
    cold.write("0.mat.yaml", glsl_material("o.Albedo.x = 0.0" + " + IN.uv_MainTex.x" * 8000 + ";"))
    limit = lambda: resource.setrlimit(resource.RLIMIT_STACK, (400_000, 400_000))
    env = {"ASAN_OPTIONS": os.environ.get("ASAN_OPTIONS", "") + ":handle_segv=0"}
    result = finish(start(cold, "build", "-j1", preexec_fn=limit, env=env), 1)
    assert_fails_alone(result, cold, reference, "compiler-crash")


def test_a_shader_that_eats_memory_fails_alone(reference, cold, database):
    body = "o.Albedo = C8[int(IN.uv_MainTex.x)][0][0][0][0][0][0][0].rgb;"
    levels = [f"const vec4{'[10]' * n} C{n} = {{{', '.join([f'C{n - 1}'] * 10)}}};" for n in range(1, 9)]
    cold.write("0.mat.yaml", glsl_material(body, "\n".join(["const vec4 C0 = vec4(1);", *levels])))
    assert_fails_alone(cold.build("-j1", "--time-limit", 300, status=1), cold, reference, "compiler-memory")


def test_a_worker_killed_from_outside_does_not_fail_the_build(reference, cold):
    process = start(cold, "build", "-j1")
    os.kill(wait_until(lambda: workers_of(process))[0], signal.SIGKILL)
    assert ids(finish(process)) == []
    assert output(cold) == output(reference)


def test_gc_waits_for_running_builds(cold, database):
    with open(database.with_suffix(".lock")) as lock:
        fcntl.flock(lock, fcntl.LOCK_SH)
        cold.build("-t", "spirv", env={"MATGEN_CACHE_MAX_SIZE": "1kB"})
        process = start(cold, "cache", "gc", "--max-size", "0")
        assert "[waiting]" in process.stderr.readline()
        assert sql(cold, "SELECT count(*) FROM entries")[0][0] > 3 * MODULES
    assert finish(process)["entries"] == 0


def test_a_terminal_gets_a_bar_that_is_wiped_at_the_end(cold):
    cold.write("a.mat.yaml", toggles(6, "#if"))
    ours, theirs = pty.openpty()
    process = subprocess.Popen(
        [MATGEN, "build", "-j1"], cwd=cold.folder, env=cold.environment(TERM="xterm"), stdout=theirs, stderr=theirs
    )
    os.close(theirs)
    shown = b""
    with pytest.raises(OSError):
        while True:
            shown += os.read(ours, 4096)
    os.close(ours)
    assert process.wait() == 0
    counts = [int(done) for done in re.findall(rb"\r\[[#-]{24}\] (\d+)/64 variants", shown)]
    assert counts and counts == sorted(counts)
    assert re.search(rb"\r\x1b\[KBuilt 1 material[^\r]*\r\n$", shown)
    assert cold.run("build", "-t", "msl").stderr.count("\x1b") == 0
