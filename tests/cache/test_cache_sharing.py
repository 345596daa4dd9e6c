"""What travels through the remote, and in how many requests."""

import shutil

import pytest

from support.remote import Store, remote_environment, serving
from support.tiny import clean_output, ids, material, output, sql, toggles, work

NOTHING = (0, 0, 0)


@pytest.fixture
def store():
    return Store()


@pytest.fixture
def run(project, store):
    """Runs a command on a new machine, unless `keep`. Gives its result, with the numbers of requests."""
    project.write("matgen.yaml", "targets: [glsl]\n")
    with serving(store) as (url, requests):

        def run(*arguments, keep=False):
            for folder in [] if keep else [".matgen", "matgen-out"]:
                shutil.rmtree(project.folder / folder, ignore_errors=True)
            requests.clear()
            result = project.json(*arguments, env=remote_environment(url))
            assert ids(result) == []
            return {**result, **{method: sum(command == method for command, _ in requests) for method in ("GET", "PUT")}}

        yield run


@pytest.mark.parametrize("keywords", [1, 6])
def test_requests_follow_materials_and_not_modules(project, run, keywords):
    for seed in range(3):
        project.write(f"{seed}.mat.yaml", toggles(keywords, seed=seed))
    cold, warm, idle = run("build"), run("build"), run("build", keep=True)
    assert [(result["GET"], result["PUT"]) for result in (cold, warm, idle)] == [(9, 9), (6, 0), (0, 0)]
    assert work(warm) == NOTHING and output(project) == clean_output(project)
    assert run("report")["sizes"]["modules"] == cold["modules"]


def tinted(shade):
    body = f"o.Albedo = B ? tint() : 0.125;\n#ifdef A\no.Albedo *= {shade};\n#endif"
    return material(body, '#include "tint.hlsl"', ["_, A", "_, B"])


def test_a_new_machine_compiles_only_what_an_edit_changed(project, run):
    project.write("tint.hlsl", "float tint() { return 0.5; }")
    project.write("a.mat.yaml", tinted(3))
    assert run("build")["compiled"] == 5
    project.write("a.mat.yaml", tinted(7))
    assert run("build")["compiled"] == 2
    assert work(run("check")) == work(run("build")) == NOTHING


def test_branches_that_differ_in_an_include_both_stay_warm(project, run):
    project.write("a.mat.yaml", tinted(3))
    for shade in 0.5, 0.25, 0.75:
        project.write("tint.hlsl", f"float tint() {{ return {shade}; }}")
        assert run("build")["compiled"] > 0
    for shade, keep in (0.5, False), (0.25, True):  # the second has a stale record of its own
        project.write("tint.hlsl", f"float tint() {{ return {shade}; }}")
        result = run("build", keep=keep)
        assert (work(result), result["PUT"]) == (NOTHING, 0)
        assert output(project) == clean_output(project)


def test_the_last_job_compiles_only_the_share_of_a_lost_shard(project, run):
    project.write("a.mat.yaml", toggles(6))
    done = [run("build", "--shard", shard)["compiled"] for shard in ("2/3", "3/3")]
    assert min(done) > 0 and run("build")["compiled"] == 2**6 + 1 - sum(done)
    assert output(project) == clean_output(project)


def test_a_large_material_travels_in_pieces_of_which_any_may_be_lost(project, run, store):
    numbers = ", ".join(f"{i}.25" for i in range(4000))
    table = f"static const float TABLE[4000] = {{{numbers}}};\n  struct Input".encode()
    project.write("a.mat.yaml", toggles(6).replace(b"struct Input", table).replace(b"= IN.uv_MainTex.y", b"= TABLE[(int)IN.uv_MainTex.y]"))
    project.write("matgen.yaml", "targets: [spirv]\n")
    cold, expected = run("build"), output(project)
    assert cold["PUT"] == 4 and work(run("build")) == NOTHING
    (piece,) = [path for path, entry in store.items() if entry[24:28] == bytes(4)]  # it links to nothing
    del store[piece]
    assert run("build")["compiled"] > 0 and output(project) == expected
    assert work(run("build")) == NOTHING


def test_a_server_may_hold_each_entry_under_its_own_key_as_the_first_release_did(project, run, store):
    project.write("a.mat.yaml", toggles(3))
    run("build")
    leads = {path: entry for path, entry in store.items() if len(entry) < 100}
    store.clear()
    store.update({f"/{key.hex()}": data for key, data in sql(project, "SELECT key, data FROM entries")}, **leads)
    assert work(run("build")) == NOTHING


def test_a_post_tool_runs_only_on_what_an_edit_changed(project, run):
    project.write("tint.hlsl", "float tint() { return 0.5; }")
    project.write("tool.sh", '#!/bin/sh\necho >>calls; cp "$1" "$2"\n').chmod(0o755)
    project.write("matgen.yaml", "{targets: [glsl], emit: [pack], post: {glsl: [./tool.sh, '{input}', '{output}']}}")
    calls = []
    for shade in 3, 3, 7:
        project.write("a.mat.yaml", tinted(shade))
        project.write("calls", b"")
        run("build")
        calls.append(len((project.folder / "calls").read_bytes()))
    assert calls == [5, 0, 2]
