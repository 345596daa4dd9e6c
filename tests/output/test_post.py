"""`post`: a command turns each shader into what the pack holds."""

import json
import os
import select
import shutil
import signal
import subprocess

import pytest

from support.packs import plain, read_pack
from support.project import tree
from support.tiny import finish, start

GLSLC = ["glslc", "-x", "hlsl", "-fshader-stage={stage}", "-fentry-point={entry}", "{input}", "-o", "{output}"]
# Logs each call, and gives its other arguments and then its input.
ECHO = '#!/bin/sh\necho call >> calls\nin=$1 out=$2\nshift 2\n{ printf "%s|" "$@"; cat "$in"; } > "$out"\n'


def set_up(project, step, script=ECHO, **settings):
    project.write("tools/my tool", script).chmod(0o755)
    project.write("matgen.yaml", json.dumps({"targets": "hlsl", "emit": "files pack", "post": {"hlsl": step}, **settings}))


def packed(project, name="a", target="hlsl50"):
    modules = read_pack(project.folder / f"matgen-out/{target}.pack")["materials"][name]["modules"]
    return [bytes.fromhex(module["content"]) for module in modules]


def calls(project):
    log = project.folder / "calls"
    count = len(log.read_text().split()) if log.exists() else 0
    log.unlink(missing_ok=True)
    return count


def test_the_pack_holds_what_glslc_makes_of_each_shader(project):
    project.write("a.mat.yaml", plain("a"))
    set_up(project, GLSLC, targets="hlsl glsl")
    project.build()
    output = project.output()
    for module, content, stage in zip(output.material["modules"], packed(project), ["vert", "frag"], strict=True):
        values = dict(stage=stage, entry="main", input=output.folder / module["files"]["hlsl50"], output="-")
        assert content == subprocess.check_output([argument.format(**values) for argument in GLSLC])
    assert packed(project, target="glsl410")[0].startswith(b"#version")
    assert not list(output.folder.glob(".matgen*"))


def test_arguments_reach_the_tool_as_they_are(project):
    project.write("a.mat.yaml", plain("a"))
    project.write("tools/my tool", ECHO).chmod(0o755)
    project.write("matgen.yaml", "{targets: hlsl, emit: files pack, post: {hlsl: [tools/my tool, {input}, {output}, '$HOME; *', '', '{ }', '/T{profile}']}}")
    project.build()
    output = project.output()
    texts = [output.text(module, "hlsl50").encode() for module in output.material["modules"]]
    assert packed(project) == [b"$HOME; *||{ }|/Tvs_5_0|" + texts[0], b"$HOME; *||{ }|/Tps_5_0|" + texts[1]]


def test_results_are_cached_by_input_and_by_tool(project):
    project.write("a.mat.yaml", plain("a", 0.25))
    project.write("b.mat.yaml", plain("b", 0.75))
    project.write("options", "1")
    project.write("version", "1")
    step = {"command": ["tools/my tool", "{input}", "{output}", "options"], "version": ["cat", "version"]}
    set_up(project, step)
    project.build()
    assert calls(project) == 3  # the vertex shader is shared
    before = tree(project.folder / "matgen-out")
    shutil.rmtree(project.folder / "matgen-out")
    project.build()
    assert calls(project) == 0 and tree(project.folder / "matgen-out") == before
    project.write("b.mat.yaml", plain("b", 0.125))
    project.build()
    assert calls(project) == 1
    for change in (
        lambda: set_up(project, step, ECHO + "# newer\n"),
        lambda: project.write("options", "2"),
        lambda: project.write("version", "2"),
        lambda: set_up(project, {**step, "command": [*step["command"], "-O"]}, emit="pack"),
    ):
        change()
        project.build()
        assert calls(project) == 3
    shutil.rmtree(project.folder / "matgen-out/shaders")
    before = tree(project.folder / "matgen-out")
    project.build("a.mat.yaml", "--no-cache")
    assert calls(project) == 2 and tree(project.folder / "matgen-out") == before


def test_commands_run_side_by_side(project):
    project.write("a.mat.yaml", plain("a"))
    meet = '#!/bin/sh\ntouch $3\nuntil [ -e vert -a -e frag ]; do sleep 0.01; done\ncp "$1" "$2"\n'
    set_up(project, ["tools/my tool", "{input}", "{output}", "{stage}"], meet)
    project.build("-j", 2)
    assert all(b"main" in content for content in packed(project))


def test_a_failure_names_the_material_and_variant_and_keeps_the_last_pack(project):
    project.write("a.mat.yaml", plain("Wet/Stone"))
    command = ["tools/my tool", "{input}", "{output}", "{stage}"]
    set_up(project, command)
    project.build()
    before = tree(project.folder / "matgen-out")
    for script, words in [
        ("echo X3000: bad >&2; exit 3", "ended with status 3:\nX3000: bad"),
        ("exit 0", "wrote nothing"),
        ("kill -9 $$", "died of signal 9"),
    ]:
        set_up(project, command, f'#!/bin/sh\n[ $3 = vert ] && exec cp "$1" "$2"\n{script}\n')
        error = project.error()
        assert (error["id"], error["file"]) == ("post", "matgen.yaml")
        assert "hlsl50 fragment shader of pass forward_base of 'Wet/Stone' with no keywords" in error["message"]
        assert words in error["message"] and tree(project.folder / "matgen-out") == before
    set_up(project, command, "#!/bin/sh\nexec sleep 100\n", time_limit=1)
    assert "passed 'time_limit'" in project.error("-j", 2)["message"]
    set_up(project, ["no-such-compiler", "{input}", "{output}"])
    (error,) = project.build(status=4)["diagnostics"]
    assert error["id"] == "post-tool" and tree(project.folder / "matgen-out") == before


def test_mistakes_are_reported_at_their_lines(project):
    project.write("a.mat.yaml", plain("a"))
    project.write(
        "matgen.yaml",
        """
        post:
          hlsl: fxc {input} {output}
          hlsl60: [dxc, "{inptu}", "{output}"]
          msl: [metal, "{input}"]
          glsl: [tool, "{input}", "{output}", "{profile}"]
          essl: {comand: [tool]}
          hlsl50: [fxc, "{input}", "{output}"]
          metal: [tool, "{input}", "{output}"]
        """,
    )
    found = [(d["line"], d["id"]) for d in project.build(status=1)["diagnostics"]]
    ids = ["wrong-type", "unknown-value", "missing-key", "unknown-value", "unknown-key", "repeated-key", "unknown-value"]
    assert found == list(enumerate(ids, 2))
    set_up(project, GLSLC, emit="files")
    assert [d["id"] for d in project.build()["diagnostics"]] == ["post-unused"]


def test_each_file_that_an_argument_names_or_inputs_lists_is_a_part_of_the_tool(project):
    project.write("a.mat.yaml", plain("a"))
    named = {"1.txt": "--config=1.txt", "2": "/cfg:2", "3.rsp": "@3.rsp", "4.h": "/FI4.h", "5.h": "-i5.h", "6": "-Wl,--map=6,-x"}
    files = [*named, "listed.txt", "lib/deep/a.h"]
    for name in files:
        project.write(name, "first")
    command = ["tools/my tool", "{input}", "{output}", *named.values(), "--later=7.txt"]
    script = '#!/bin/sh\necho call >> calls\ncat [1-7]* listed.txt lib/deep/* > "$2"\n'
    set_up(project, {"command": command, "inputs": ["listed.txt", "lib"]}, script)
    project.build()
    for count, name in enumerate([*files, "7.txt", "lib/deep/b.h"], 1):
        project.write(name, "second")
        project.build()
        assert packed(project)[0].count(b"second") == count, name
    calls(project)
    project.write("unrelated.txt", "")
    assert project.build()["files_written"] == 0 and calls(project) == 0
    (project.folder / "listed.txt").unlink()
    error = project.error()
    assert (error["id"], error["file"]) == ("read", "matgen.yaml") and "listed.txt" in error["message"]


def test_what_a_tool_made_while_its_input_changed_is_not_cached(project):
    project.write("a.mat.yaml", plain("a"))
    script = '#!/bin/sh\n[ -e edit ] && printf edited > level.txt\ncp level.txt "$2"\n'
    set_up(project, ["tools/my tool", "{input}", "{output}", "--config=level.txt"], script)
    project.write("level.txt", "first")
    edit = project.write("edit", "")
    assert [(d["severity"], d["id"]) for d in project.build("-j1")["diagnostics"]] == [("warning", "post")]
    edit.unlink()
    project.write("level.txt", "first")
    project.build()
    assert packed(project) == [b"first", b"first"]


@pytest.mark.parametrize("end", ["time_limit", signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_tools_children_end_with_it(project, end):
    project.write("a.mat.yaml", plain("a"))
    project.build("-t", "hlsl")  # so that only the tool meets the time limit
    script = "#!/bin/sh\n(trap '' INT TERM HUP; sleep 600; :) > held &\nwait\n"
    set_up(project, ["tools/my tool", "{input}", "{output}"], script, time_limit=1 if end == "time_limit" else 600)
    os.mkfifo(project.folder / "held")
    process = start(project, "build", "-j1", preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL))
    with open(project.folder / "held", "rb") as held:  # it opens once the child runs, and ends when the last one is gone
        if end != "time_limit":
            process.send_signal(end)
        finish(process, 1 if end == "time_limit" else -end)
        assert select.select([held], [], [], 60)[0] and held.read() == b""
