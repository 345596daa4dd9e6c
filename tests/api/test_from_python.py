"""libmatgen through ctypes, which cannot load a sanitized library."""

import contextlib
import ctypes as c
import fcntl
import json
import os
import re
import signal
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from support import libmatgen as lib
from support.packs import read_pack
from support.project import find_modules, tree
from support.tiny import endless, material, toggles, wait_until, work

pytestmark = [pytest.mark.unsanitized, pytest.mark.xdist_group("library in Python")]
TINTED = material("o.Albedo = TINT;", '#include "../include/Tint.hlsl"')
COMPUTE = """
passes:
  - name: fill
    compute: fill
    code: |
      RWStructuredBuffer<uint> _Cells;
      [numthreads(8, 1, 1)] void fill(uint i : SV_DispatchThreadID) { _Cells[i] = i; }
"""


@pytest.fixture
def opened(library, project):
    """Opens the test's folder. An editor's `server` is its process."""
    with contextlib.ExitStack() as editors:

        def open_project(path=project.folder, **options):
            others = set(lib.children_of(os.getpid()))
            editor = editors.enter_context(lib.Editor(library, path, **{"settings": "targets: glsl", "jobs": 1, **options}))
            editor.server = lambda: min(set(lib.children_of(os.getpid())) - others, default=None)
            return editor

        yield open_project


def refusal(opened, *arguments, **options):
    with pytest.raises(lib.Refused) as caught:
        opened(*arguments, **options)
    return caught.value.reply


def test_a_build_gives_the_output_counts_and_diagnostics_of_the_command(project, opened):
    project.write("matgen.yaml", "{targets: msl, emit: files pack, profiles: {low: {defines: [LOW=0.375]}}}")
    project.write("a.mat.yaml", toggles(2))
    project.write("b.mat.yaml", material("o.Albedo = LOW;", keywords=["_, UNREAD"]))
    project.write("c.mat.yaml", material("/* é */ o.Albedo = missing;"))
    expected = project.build("--profile", "low", "-t", "glsl", "-o", "command", "--no-cache", "-j1", status=1)
    editor, steps = opened(project.folder / "matgen.yaml", profile="low", cache="store"), []
    assert editor.build(check_only=1).summary["materials"] == 2 and not (project.folder / "matgen-out").exists()
    built = opened(project.folder, profile="low", no_cache=1).build(lambda *step: steps.append(step))
    assert built.status == lib.BAD_INPUT and built.summary == {name: expected[name] for name in lib.COUNTS}
    assert tree(project.folder / "matgen-out/low") == tree(project.folder / "command")
    assert {lib.WARNING, lib.ERROR} <= {d["severity"] for d in built.diagnostics}
    assert built.diagnostics == [
        {**d, "severity": ["note", "warning", "error"].index(d["severity"]), "file": str(project.folder / d["file"])}
        for d in expected["diagnostics"]
    ]
    assert [done for done, _ in steps] == sorted(done for done, _ in steps) and steps[-1][0] == steps[-1][1] >= 6
    assert (project.folder / "store/cache.db").exists() and not (project.folder / ".matgen").exists()


def test_a_variant_is_the_builds_and_comes_from_its_cache(project, opened):
    project.write("a.mat.yaml", toggles(2))
    project.write("broken.mat.yaml", "code: [")
    project.build("a.mat.yaml", "-t", "glsl,spirv", "-j1")
    output, editor = project.output(), opened()
    for name, target, file in ("a", None, "glsl410"), ("a.mat.yaml", "spirv", "spirv"):
        variant = editor.variant(name, pass_name="forward_base", keywords="K1", target=target)
        assert (variant.status, variant.diagnostics, work(variant.summary)) == (lib.DONE, [], (0, 0, 0))
        assert [(shader["target"], shader["entry_point"]) for shader in variant.shaders] == [(file, "main")] * 2
        modules = find_modules(output.material, "forward_base", "K1")
        assert variant.code == {module["stage"]: (output.folder / module["files"][file]).read_bytes() for module in modules}
        own = json.loads(variant.material_json)
        assert [m["id"] for m in find_modules(own, "forward_base", "K1")] == [m["id"] for m in modules] and len(own["modules"]) == 2
        assert json.loads(variant.interface_json)["layout_hash"] == output.interface["layout_hash"]
        packed = read_pack(project.write("one.pack", variant.pack))["materials"]["a"]["modules"]
        assert [bytes.fromhex(module["content"]) for module in packed] == list(variant.code.values())


def test_a_build_takes_what_was_compiled_on_demand_from_the_cache(project, opened):
    project.write("a.mat.yaml", material())
    assert opened().variant("a").summary["compiled"] == 2 and not (project.folder / "matgen-out").exists()
    assert work(project.build("-t", "glsl")) == (0, 0, 0)


def test_only_the_workers_lower_their_priority(project, opened):
    project.write("a.mat.yaml", material())
    own = os.getpriority(os.PRIO_PROCESS, 0)
    editor = opened()
    assert editor.build().status == lib.DONE
    assert {os.getpriority(os.PRIO_PROCESS, worker) for worker in lib.children_of(editor.server())} == {min(own + 5, 19)}
    assert os.getpriority(os.PRIO_PROCESS, editor.server()) == os.getpriority(os.PRIO_PROCESS, 0) == own


def test_an_idle_project_keeps_no_other_matgen_waiting(project, opened):
    project.write("a.mat.yaml", material())
    editor = opened()
    assert editor.build().status == lib.DONE and lib.children_of(editor.server())
    for path in "matgen-out", ".matgen/cache.lock":
        file = os.open(project.folder / path, os.O_RDONLY)
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        os.close(file)


def test_a_variant_that_builds_lack_is_given_with_a_warning(project, opened):
    project.write("a.mat.yaml", toggles(3) + b"exclude: [K0 and K1]\n")
    project.write("used.txt", "matgen-usage 1\na\tforward_base\tK0\n")
    whole = opened().variant("a", keywords="K2")
    editor = opened(settings="{targets: glsl, usage: used.txt}")
    unused, excluded = editor.variant("a", keywords="K2"), editor.variant("a", keywords="K0 K1")
    assert unused.code == whole.code != excluded.code and whole.ids == []
    for variant in unused, excluded:
        assert variant.status == lib.DONE and [(d["severity"], d["id"]) for d in variant.diagnostics] == [(lib.WARNING, "not-built")]
    masked = editor.variant("a", keywords="K0 FOG_EXP OF_ANOTHER_MATERIAL")
    assert masked.code == editor.variant("a", keywords="K0").code and masked.ids == ["masked"] * 2


def test_a_variant_with_late_keywords_has_its_constants(project, opened):
    project.write("a.mat.yaml", toggles(3) + b"exclude: [K0 and K1, K2]\n")
    project.write("matgen.yaml", "{targets: glsl spirv, late: all}")
    editor = opened(settings="")
    shown = project.run("show", "a.mat.yaml", "--pass", "forward_base", "-k", "K1", "-t", "glsl").stdout
    assert editor.variant("a", keywords="K1").code["fragment"].decode() == shown and "_ID_1 true" in shown
    for keywords in ["K0"], ["K1"], ["K0", "K1"]:
        variant = editor.variant("a", keywords=" ".join(keywords), target="spirv")
        names, fragment = json.loads(variant.material_json)["modules"][1]["constants"], variant.shaders[1]
        assert [name for id, name in enumerate(names) if fragment["constants"] >> id & 1] == keywords
        assert fragment["constant_count"] == len(names)
    assert b"* 4.0" in editor.variant("a", keywords="K2").code["fragment"]


def test_a_compute_variant_has_one_shader(project, opened):
    editor = opened(settings="targets: spirv")
    editor.set("a.mat.yaml", COMPUTE)
    variant = editor.variant("a")
    assert list(variant.code) == ["compute"] and variant.code["compute"].startswith(b"\x03\x02\x23\x07")


def test_a_variant_goes_through_post(project, opened):
    project.write("a.mat.yaml", material())
    plain = opened().variant("a")
    tool = project.write("tool", '#!/bin/sh\ntr a-z A-Z <"$1" >"$2"\n')
    tool.chmod(0o755)
    editor = opened(settings='{targets: glsl, post: {glsl: [./tool, "{input}", "{output}"]}}')
    variant = editor.variant("a")
    assert variant.code == {stage: code.upper() for stage, code in plain.code.items()} and not editor.changed(variant)
    project.write("tool", "#!/bin/sh\necho no good; exit 1\n")
    failed = editor.variant("a")
    assert editor.changed(variant) and (failed.status, failed.ids, failed.pack) == (lib.BAD_INPUT, ["post"], None)
    assert "no good" in failed.diagnostics[0]["message"] and not (project.folder / "matgen-out").exists()


def test_buffers_stand_for_files_under_any_spelling_until_they_are_dropped(project, opened):
    project.write("materials/a.mat.yaml", TINTED)
    project.write("include/Tint.hlsl", "#define TINT 0.125")
    (project.folder / "link").symlink_to("include")
    editor, disk = opened(cache=project.folder / ".cache"), tree(project.folder)
    for tint, path in ("0.25", "include/Tint.hlsl"), ("0.375", project.folder / "link/Tint.hlsl"), ("0.625", "new/../link/Tint.hlsl"):
        editor.set(path, f"#define TINT {tint}")
        assert tint.encode() in editor.variant("a").code["fragment"]
    editor.drop("new/../link/Tint.hlsl")
    assert editor.build().status == lib.DONE
    assert "0.375" in project.output().text(project.output().material["modules"][1])
    editor.set("include/Tint.hlsl", "\n#error unsaved")
    assert [(d["file"], d["line"]) for d in editor.variant("a").diagnostics][0] == (str(project.folder / "include/Tint.hlsl"), 2)
    editor.drop()
    assert b"0.125" in editor.variant("a").code["fragment"] and disk.items() <= tree(project.folder).items()
    assert editor.build().status == lib.DONE
    assert "0.125" in project.output().text(project.output().material["modules"][1])


def test_a_whole_project_can_be_unsaved(project, opened):
    editor = opened(no_cache=1)
    editor.set("matgen.yaml", "{materials: [materials], defines: [SHADE=0.875]}")
    editor.set("materials/a.mat.yaml", TINTED)
    editor.set("materials/.hidden.mat.yaml", TINTED)
    editor.set("include/tint.hlsl", "#define TINT SHADE")
    assert editor.list().materials == [{"name": "a", "file": str(project.folder / "materials/a.mat.yaml"), "variants": 1}]
    assert b"0.875" in editor.variant("a").code["fragment"] and os.listdir(project.folder) == []
    editor.set("materials/a.mat.yaml", b"#" * (17 << 20))
    assert "limit of 16 MB" in editor.variant("a").diagnostics[0]["message"]


def test_a_material_is_found_by_its_name_as_it_moves_and_takes_its_fallbacks_caster(project, opened):
    def caster(name, body, head=""):
        return material(body, head=f"name: {name}\n{head}").replace(b"forward_base", b"shadow_caster")

    project.write("a.mat.yaml", caster("Leaf", "", "fallback: Cut\n"))
    project.write("b.mat.yaml", caster("Cut", "clip(IN.uv_MainTex.x - 0.375);").replace(b"- nofog", b"- addshadow"))
    editor = opened()
    assert b"0.375" in editor.variant("Leaf").code["fragment"]
    (project.folder / "a.mat.yaml").rename(project.folder / "moved.mat.yaml")
    assert b"0.375" in editor.variant("Leaf").code["fragment"]
    project.write("other.mat.yaml", "code: [")
    editor.set("moved.mat.yaml", "name: Leaf\ncode: [")
    assert {d["file"] for d in editor.variant("Leaf").diagnostics} == {str(project.folder / "moved.mat.yaml")}


def test_a_reply_has_changed_when_what_it_was_made_from_has(project, opened):
    project.write("materials/a.mat.yaml", TINTED)
    editor = opened()
    failed, unknown, listed = editor.variant("a"), editor.variant("b"), editor.list()
    assert (failed.status, unknown.status) == (lib.BAD_INPUT, lib.BAD_USAGE)
    assert not any(map(editor.changed, [failed, unknown, listed]))
    project.write("include/Tint.hlsl", "#define TINT 1")
    variant = editor.variant("a")
    assert editor.changed(failed) and variant.status == lib.DONE
    project.write("b.mat.yaml", material())
    assert editor.changed(unknown) and editor.changed(listed) and not editor.changed(variant)
    editor.set("include/Tint.hlsl", "#define TINT 1")
    assert not editor.changed(variant)
    editor.set("include/Tint.hlsl", "#define TINT 2")
    assert editor.changed(variant)
    editor.drop()
    project.write("matgen.yaml", "defines: [A]")
    assert editor.changed(variant)


def test_mistakes_are_diagnostics(project, opened, library):
    project.write("rock.mat.yaml", material(keywords=["A, B"]))
    assert refusal(opened, project.folder / "absent").ids == refusal(opened, project.folder / "rock.mat.yaml").ids == ["read"]
    (wrong,) = refusal(opened, settings="targets: glsl\nemitt: pack").diagnostics
    assert (wrong["id"], wrong["file"], wrong["line"]) == ("unknown-key", "<settings>", 2)
    assert refusal(opened, jobs=-1).status == lib.BAD_USAGE
    for program, words in (project.folder / "absent", "No such file"), ("/bin/false", "came with this library"):
        refused = refusal(opened, program=program)
        assert refused.status == lib.ENVIRONMENT and words in refused.diagnostics[0]["message"]
    editor = opened()
    for words, name, options in [
        ("did you mean 'rock'", "rok", {}),
        ("needs a material", None, {}),
        ("unknown pass", "rock", {"pass_name": "forward_bass"}),
        ("leave out deferred", "rock", {"pass_name": "deferred"}),
        ("of one set", "rock", {"keywords": "A B"}),
        ("gsl", "rock", {"target": "gsl"}),
        ("one target", "rock", {"target": "glsl,msl"}),
    ]:
        reply = editor.variant(name, **options)
        assert reply.status in (lib.BAD_INPUT, lib.BAD_USAGE) and words in reply.diagnostics[-1]["message"] and not reply.shaders
    assert opened(settings="max_variants: 1").build().status == lib.OVER_BUDGET
    assert lib.Reply(library, library.matgen_project_list, None).status == lib.BAD_USAGE
    assert library.matgen_version().decode() == project.run("--version").stdout.split()[1]


def test_options_may_be_of_an_older_or_a_newer_header(project, opened, library):
    project.write("a.mat.yaml", material())
    editor, name = opened(), c.c_char_p(b"a")

    def status(*words):
        words = [c.cast(word, c.c_void_p).value if word is name else word for word in words]
        return lib.Reply(library, library.matgen_project_variant, editor.handle, (c.c_size_t * len(words))(*words)).status

    assert status(16, name, 1, 1, 1) == status(48, name, 0, 0, 0, 0) == lib.DONE
    assert status(48, name, 0, 0, 0, 1) == status(0, name, 0, 0, 0) == lib.BAD_USAGE


def test_two_threads_edit_two_projects_after_the_host_changes_folder(project, opened, monkeypatch):
    def edit(editor, first):
        for number in range(first, first + 4):
            editor.set("a.mat.yaml", material(f"o.Albedo = {number}.5;"))
            assert f"{number}.5".encode() in editor.variant("a").code["fragment"]

    monkeypatch.chdir(project.folder)
    editors = [opened(project.write(f"{name}/matgen.yaml", "{}").parent.name) for name in ("one", "two")]
    os.chdir("/")
    with ThreadPoolExecutor() as threads:
        list(threads.map(edit, editors, [100, 200]))


def test_a_cancel_ends_a_compile_a_wait_and_a_request_in_line(project, opened):
    project.write("a.mat.yaml", endless())
    editor = opened()
    with ThreadPoolExecutor() as threads:
        compiling = threads.submit(editor.variant, "a")
        (worker,) = wait_until(lambda: lib.children_of(editor.server()))
        in_line = threads.submit(editor.build)
        wait_until(lambda: editor.cancel() or (compiling.done() and in_line.done()))
        assert compiling.result().status == in_line.result().status == lib.CANCELLED and lib.has_ended(worker)

        editor.set("a.mat.yaml", material())
        with open(project.folder / ".matgen/cache.lock") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            waiting = threads.submit(editor.build)
            wait_until(lambda: re.search(rf"-> FLOCK .* {editor.server()} ", Path("/proc/locks").read_text()))
            editor.cancel()
            assert waiting.result().status == lib.CANCELLED
    assert editor.build().status == lib.DONE


def signal_until_done(request, processes, number):
    def done():
        with contextlib.suppress(FileNotFoundError, ProcessLookupError):
            for process in processes():
                os.kill(process, number)
        return request.done()

    wait_until(done)
    return request.result()


def test_a_crash_of_the_compiler_or_the_server_is_an_error_and_the_project_goes_on(opened):
    editor = opened()
    editor.set("a.mat.yaml", endless())
    editor.set("b.mat.yaml", material("o.Albedo = 0.375;"))
    with ThreadPoolExecutor() as threads:
        server = editor.server()
        crashed = signal_until_done(threads.submit(editor.variant, "a"), lambda: lib.children_of(server), signal.SIGSEGV)
        assert (crashed.status, crashed.ids, editor.server()) == (lib.BAD_INPUT, ["compiler-crash"], server)
        crashed = signal_until_done(threads.submit(editor.variant, "a"), lambda: filter(None, [editor.server()]), signal.SIGSEGV)
        assert (crashed.status, crashed.ids) == (lib.CRASHED, ["worker"])
    assert len(editor.list().materials) == 2
    os.kill(editor.server(), signal.SIGKILL)
    assert b"0.375" in editor.variant("b").code["fragment"]


def test_a_server_that_runs_out_of_memory_is_a_returned_error(project, opened, prefix, capfd):
    program = project.write("limited", f'#!/bin/sh\nulimit -d 90000\nexec "{prefix}/bin/matgen" "$@"\n')
    program.chmod(0o755)
    editor = opened(program=program)
    editor.set("a.mat.yaml", material())
    editor.set("large.hlsl", bytes(100 << 20))
    assert editor.list().status == lib.NO_MEMORY
    editor.drop("large.hlsl")
    assert editor.list().status == lib.DONE and capfd.readouterr() == ("", "")
