"""build --watch."""

import fcntl
import json
import os
import queue
import signal
import subprocess
import threading
import time

import pytest

from support.project import MATGEN
from support.rebuilding import POST_FILES, add_post_step, mark_post_file, marks_in_pack
from support.rebuilding import BORROWER, LENDER, MATERIAL, fragment_text, tint, write_project

PATIENCE = 120


class Watcher:
    def __init__(self, project, *paths):
        self.project = project
        self.process = subprocess.Popen(
            [MATGEN, "build", "--watch", "--json", "--no-cache", *paths],
            cwd=project.folder,
            env=project.environment(),
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )
        self.results, self.waits = queue.Queue(), queue.Queue()
        threading.Thread(target=self.read_results, daemon=True).start()
        threading.Thread(target=self.read_log, daemon=True).start()

    def read_results(self):
        text = ""
        for line in self.process.stdout:
            text += line
            if line == "}\n":
                self.results.put(json.loads(text))
                text = ""

    def read_log(self):
        for line in self.process.stderr:
            if line.startswith("Watching"):
                self.waits.put(line)

    def errors(self):
        """Of the next build."""
        self.waits.get(timeout=PATIENCE)
        diagnostics = self.results.get(timeout=PATIENCE)["diagnostics"]
        return [d["message"] for d in diagnostics if d["severity"] == "error"]

    def save(self, name, text):
        """By a rename, as many editors do."""
        (self.project.folder / name).parent.mkdir(parents=True, exist_ok=True)
        self.project.write(".saving", text).replace(self.project.folder / name)
        return self.errors()


@pytest.fixture
def watch(project):
    watchers = []
    yield lambda *paths: watchers.append(Watcher(project, *paths)) or watchers[-1]
    for watcher in watchers:
        watcher.process.kill()
        watcher.process.wait()


def test_a_fallback_that_appears_outside_the_chosen_materials_builds(project, watch):
    write_project(project)
    project.write("materials/a.mat.yaml", BORROWER)
    watcher = watch("materials/a.mat.yaml")
    assert watcher.errors() == []
    assert watcher.save("materials/lender.mat.yaml", LENDER) == []
    assert "0.4375" in fragment_text(project.output())


def test_each_save_builds_and_errors_do_not_end_it(project, watch):
    write_project(project)
    watcher = watch()
    assert watcher.errors() == []
    for value in "0.25", "0.375":
        assert watcher.save("second/tint.hlsl", tint(value)) == []
        assert value in fragment_text(project.output())

    for _ in range(2):
        assert "oops" in watcher.save("second/tint.hlsl", tint("oops"))[0]
        assert "0.375" in fragment_text(project.output())
        assert watcher.save("second/tint.hlsl", tint(0.375)) == []

    (project.folder / "second/tint.hlsl").unlink()
    assert "tint.hlsl" in watcher.errors()[0]
    assert watcher.save("first/tint.hlsl", tint(0.625)) == []
    assert "0.625" in fragment_text(project.output())

    assert watcher.save("materials/new/b.mat.yaml", MATERIAL) == []
    assert list(project.output().materials) == ["a", "b"]

    project.write("materials/notes.txt", "Not an input.")
    time.sleep(0.5)
    assert watcher.results.empty()
    watcher.process.send_signal(signal.SIGTERM)
    assert watcher.process.wait(PATIENCE) == -signal.SIGTERM


def test_it_waits_for_a_project_that_is_empty_or_broken(project, watch):
    project.write("tint.hlsl", tint(0.125))
    watcher = watch()
    assert "no materials" in watcher.errors()[0]
    assert watcher.save("a.mat.yaml", MATERIAL) == []
    assert watcher.save("matgen.yaml", "targets: [") != []
    assert "glsll" in watcher.save("matgen.yaml", "targets: [glsll]")[0]
    assert watcher.save("matgen.yaml", "targets: [essl]") == []
    assert project.output().manifest["targets"] == ["essl300"]


def test_a_save_during_a_build_starts_another(project, watch):
    write_project(project)
    # A build reads the materials, and then waits for the output folder's lock.
    (project.folder / "matgen-out").mkdir()
    lock = os.open(project.folder / "matgen-out", os.O_RDONLY)
    fcntl.flock(lock, fcntl.LOCK_EX)
    watcher = watch()
    deadline = time.monotonic() + PATIENCE
    while not any("->" in line and f" {watcher.process.pid} " in line for line in open("/proc/locks")):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    project.write("materials/a.mat.yaml", MATERIAL.replace("= TINT", "= 0.875"))
    os.close(lock)
    assert watcher.errors() == watcher.errors() == []
    assert "0.875" in fragment_text(project.output())


def test_bad_usage_ends_it(project):
    write_project(project)
    assert "not both" in project.run("build", "--watch", "--cache", "c", "--no-cache", status=2).stderr


def test_a_post_tool_and_each_of_its_files_are_watched(project, watch):
    write_project(project)
    add_post_step(project)
    watcher = watch()
    assert watcher.errors() == []
    for count, name in enumerate(POST_FILES, 1):
        mark_post_file(project, name)
        assert watcher.errors() == [] and marks_in_pack(project, "matgen-out") == count, name
