"""libmatgen as a C program finds it: through pkg-config and CMake."""

import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

from support import libmatgen
from support.project import ROOT
from support.tiny import wait_until

pytestmark = pytest.mark.xdist_group("library in C")


def run(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, timeout=600, **options)
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout


def symbols(prefix, which):
    return set(re.findall(r"\w (\w+)(?:@.*)?$", run("nm", "-D", which, prefix / "lib/libmatgen.so"), re.M))


def compile_with_library(prefix, *command):
    flags = run("pkg-config", "--cflags", "--libs", "matgen", env={**os.environ, "PKG_CONFIG_PATH": str(prefix / "lib/pkgconfig")})
    sanitizers = ["-fsanitize=address,undefined"] if "__asan_init" in symbols(prefix, "--undefined-only") else []
    run(*command, "-Wall", "-Wextra", "-Werror", *shlex.split(flags), f"-Wl,-rpath,{prefix}/lib", *sanitizers)


@pytest.fixture(scope="module")
def host(prefix):
    compile_with_library(prefix, "cc", "-D_GNU_SOURCE", "-o", prefix.parent / "host", ROOT / "tests/api/host.c", "-pthread")
    return prefix.parent / "host"


@pytest.mark.unsanitized
def test_it_exports_the_headers_functions_alone_and_no_name_of_the_loaders(prefix):
    def names(header):
        return set(re.findall(r"\bmatgen_\w+|\bMATGEN_\w+", re.sub(r"/\*.*?\*/", "", (prefix / "include" / header).read_text(), flags=re.S)))

    declared = set(re.findall(r"^MATGEN_API [^(]*\b(\w+)\(", (prefix / "include/libmatgen.h").read_text(), re.M))
    assert symbols(prefix, "--defined-only") == declared == {f"matgen_{name}" for name in libmatgen.FUNCTIONS}
    assert names("libmatgen.h") & names("matgen_pack.h") == set()


@pytest.mark.unsanitized
def test_it_links_nothing_that_exits_prints_forks_or_handles_signals(prefix):
    forbidden = r"_*(exit|Exit|abort|assert_fail|v?fork|system|popen|signal|sigaction|\w*sigmask|sigprocmask|raise|chdir|setenv"
    forbidden += r"|v?[fd]?printf|f?puts|f?putc\w*|f?write|perror|stdout|stderr)(_chk)?"
    used = symbols(prefix, "--undefined-only") - {"posix_spawnattr_setsigmask"}
    assert "posix_spawn" in used and [name for name in used if re.fullmatch(forbidden, name)] == []
    needed = re.findall(r"NEEDED +(\S+)", run("objdump", "-p", prefix / "lib/libmatgen.so"))
    assert "libc.so.6" in needed and [name for name in needed if not name.startswith(("libc.", "ld-"))] == []


@pytest.mark.unsanitized
@pytest.mark.parametrize("compiler", [["cc", "-std=c99"], ["c++", "-xc++"]], ids=["c99", "c++"])
def test_the_manuals_code_gives_a_shader_of_unsaved_text(prefix, project, compiler):
    (code,) = re.findall(r"^```c\n(.*?)^```", (ROOT / "docs/library.md").read_text(), re.M | re.S)
    material = (ROOT / "examples/opengl/materials/rock.mat.yaml").read_text().replace("_Color.rgb", "0.375")
    start = '#include <libmatgen.h>\n#include <stdio.h>\n#include <string.h>\nint main(int, char **argv) {\nconst char *text = argv[1];\n'
    project.write("editor.c", start.replace("int,", "int argc,") + code + "return argc - 2; }\n")
    (project.folder / "game").mkdir()
    compile_with_library(prefix, *compiler, "-Wno-missing-field-initializers", "-o", project.folder / "editor", project.folder / "editor.c")
    assert "0.375" in run(project.folder / "editor", material, cwd=project.folder)


def test_a_host_keeps_its_signals_files_and_folder_and_sees_no_output(host, tmp_path):
    assert run(host, "undisturbed", tmp_path) == "alive\n"


@pytest.mark.unsanitized
def test_each_allocation_that_fails_is_a_returned_error_and_leaks_nothing(host, tmp_path):
    assert int(run(host, "no-memory", tmp_path)) > 20


def own_kilobytes(process):
    return int(re.search(r"RssAnon:\s*(\d+)", Path(f"/proc/{process}/status").read_text()).group(1))


@pytest.mark.parametrize("edits", [20, pytest.param(1000, marks=pytest.mark.unsanitized)])
def test_two_threads_edit_two_projects_and_memory_does_not_grow(host, tmp_path, edits):
    folders = [tmp_path / "one", tmp_path / "two"]
    for folder in folders:
        folder.mkdir()
    with subprocess.Popen([host, str(edits), *folders], stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as process:
        blocks, sizes = [], []
        for _ in range(2):
            blocks.append(int(process.stdout.readline()))
            servers = libmatgen.children_of(process.pid)
            workers = [worker for server in servers for worker in libmatgen.children_of(server)]
            sizes.append({one: own_kilobytes(one) for one in [process.pid, *servers, *workers]})
            process.stdin.write(b"\n")
    assert process.returncode == 0 and blocks[0] == blocks[1]
    assert len(sizes[0]) == 5 and sizes[0].keys() == sizes[1].keys()
    wait_until(lambda: not any(Path(f"/proc/{one}").exists() for one in sizes[0]))
    if edits == 1000:  # an allocator's pages come and go, but a lost arena is 64 KB an edit
        assert max(sizes[1][one] - sizes[0][one] for one in sizes[0]) < 3000, sizes


@pytest.mark.unsanitized
def test_the_example_engine_redraws_after_each_good_edit(prefix, tmp_path):
    source, picture = tmp_path / "game", tmp_path / "ball.ppm"
    shutil.copytree(ROOT / "examples/hot_reload", source)
    run("cmake", "-S", source, "-B", tmp_path / "build", f"-DCMAKE_PREFIX_PATH={prefix}", "-DCMAKE_C_FLAGS=-Wall -Wextra -Werror")
    run("cmake", "--build", tmp_path / "build")

    def save(name, text):
        (source / "saving").write_text(text)
        (source / "saving").rename(source / name)

    def centre():
        """In linear light. The ball faces the camera there, at a cosine of 0.6 to the sun."""
        stored = np.frombuffer(picture.read_bytes()[-256 * 256 * 3 :], np.uint8).reshape(256, 256, 3)[127:129, 127:129].mean((0, 1))
        return ((stored / 255 + 0.055) / 1.055) ** 2.4 / (0.6 + 0.1)

    material = (source / "ball.mat.yaml").read_text().replace("o.Gloss = 1", "o.Gloss = 0")
    save("ball.mat.yaml", material)
    save("stripes.hlsl", "float stripes(float height) { return 0; }")
    command = [tmp_path / "build/hot_reload", source, "ball", "DIRECTIONAL STRIPED", picture]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as engine:
        try:
            assert engine.stdout.readline().startswith("drew") and centre() == pytest.approx([0.9, 0.25, 0.1], abs=0.01)
            save("stripes.hlsl", "float stripes(float height) { return half_of; }")
            assert engine.stdout.readline().startswith("kept") and centre() == pytest.approx([0.9, 0.25, 0.1], abs=0.01)
            assert engine.stderr.readline().startswith(f"{source}/stripes.hlsl:1:38: error:")
            save("stripes.hlsl", "float stripes(float height) { return 0.5; }")
            assert engine.stdout.readline().startswith("drew") and centre() == pytest.approx([0.9, 0.575, 0.5], abs=0.01)
            save("ball.mat.yaml", material.replace("  _Color:", "  _First: vec4\n  _Color:").replace("0.9, 0.25, 0.1", "0.1, 0.3, 0.5"))
            assert engine.stdout.readline().startswith("drew") and centre() == pytest.approx([0.5, 0.6, 0.7], abs=0.01)
            (server,) = libmatgen.children_of(engine.pid)
        finally:
            engine.kill()
    wait_until(lambda: libmatgen.has_ended(server))
