"""make install, the CMake package, the man page, completions, make deb, make dist, and a fresh clone."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from support import libmatgen
from support.project import BUILD, ROOT, Output, tree
from support.rebuilding import MATERIAL, fragment_text, next_tick, tint, write_project

pytestmark = pytest.mark.unsanitized


def run(*command, cwd=None, path=None):
    """Gives standard output and standard error together. `path` goes first in PATH."""
    environment = {k: v for k, v in os.environ.items() if not k.startswith(("MATGEN_", "MAKE", "MFLAGS"))}
    if path:
        environment["PATH"] = f"{path}{os.pathsep}{environment['PATH']}"
    result = subprocess.run(
        list(map(str, command)), cwd=cwd, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )
    assert result.returncode == 0, result.stdout
    return result.stdout


def make(*arguments):
    """With the programs as they are: other tests are running them."""
    return run("make", "-s", "-o", "all", f"BUILD={os.path.relpath(BUILD, ROOT)}", *arguments, cwd=ROOT)


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """An installation that is not where its PREFIX says."""
    stage = tmp_path_factory.mktemp("install") / "staging area"
    make("install", "PREFIX=/opt/my tools", f"DESTDIR={stage}")
    return stage / "opt/my tools"


def flags_by_command(prefix):
    commands = re.findall(r"^  (\w+) +[A-Z]", run(prefix / "bin/matgen", "--help"), re.M)
    assert "build" in commands
    helps = {command: run(prefix / "bin/matgen", command, "--help") for command in commands}
    return {command: set(re.findall(r"^  (?:-\w,|   ) (--[\w-]+)", text, re.M)) for command, text in helps.items()}


def init_and_build(programs, folder):
    folder.mkdir()
    run("sh", "-c", "matgen init && matgen build", cwd=folder, path=programs)
    output = Output(folder / "matgen-out")
    # forward_base, forward_add with full shadows, deferred, shadow_caster and meta
    assert sum(len(p["variants"]) for p in output.material["passes"]) == 208 + 52 + 44 + 4 + 1
    assert "void main()" in output.text(output.material["modules"][0])


def test_install_puts_each_file_in_its_place_and_uninstall_removes_them(tmp_path):
    make("install", f"DESTDIR={tmp_path}")
    assert tree(tmp_path / "usr/local").keys() >= {
        "bin/matgen",
        "bin/matgen-preview",
        "include/matgen_pack.h",
        "share/doc/matgen/docs/guide.md",
        "share/doc/matgen/examples/vulkan/main.c",
        *(f"share/matgen/schema/{path.name}" for path in ROOT.glob("schema/*.schema.json")),
    }
    make("uninstall", f"DESTDIR={tmp_path}")
    assert tree(tmp_path) == {}


@pytest.mark.parametrize("generator", ["Unix Makefiles", "Ninja"])
def test_a_cmake_project_builds_once_for_each_change(project, prefix, generator):
    source = project.folder / "my game"
    build = source / "build tree"
    write_project(project, source)
    project.write(
        source / "CMakeLists.txt",
        """
        cmake_minimum_required(VERSION 3.21)
        project(game C)
        find_package(matgen 1.0 REQUIRED)
        matgen_add_materials(shaders EMIT files header pack)
        add_executable(game game.c)
        target_link_libraries(game PRIVATE shaders matgen::pack)
        """,
    )
    project.write(
        source / "game.c",
        """
        #include <matgen.h>
        #include <matgen_pack.h>
        #include <stdio.h>
        int main(void) { printf("%g", MatgenMaterial_a_defaults._Gain); }
        """,
    )

    def write_material(name, gain):
        properties = f"    properties: {{_Gain: {{type: float, default: {gain}}}}}\n"
        return project.write(source / f"materials/{name}.mat.yaml", MATERIAL + properties)

    def builds_once():
        next_tick()
        first, second = run("cmake", "--build", build), run("cmake", "--build", build)
        assert "Building" not in second and "Linking" not in second, second
        return "Building materials" in first

    write_material("a", 2)
    run("cmake", "-S", source, "-B", build, "-G", generator, f"-DCMAKE_PREFIX_PATH={prefix}")
    assert builds_once() and run(build / "game") == "2"
    assert sorted(os.listdir(source)) == sorted(
        ["CMakeLists.txt", "build tree", "first", "game.c", "materials", "matgen.yaml", "second"]
    )

    project.write(source / "second/tint.hlsl", tint(0.25))
    assert builds_once() and "0.25" in fragment_text(Output(build / "shaders-out"))
    write_material("a", 3)
    assert builds_once() and run(build / "game") == "3"
    added = write_material("b", 1)
    assert builds_once() and list(Output(build / "shaders-out").materials) == ["a", "b"]
    added.unlink()
    assert builds_once() and list(Output(build / "shaders-out").materials) == ["a"]
    shutil.rmtree(build / "shaders-out")
    assert builds_once()


def test_the_man_page_has_every_flag_and_no_warning(prefix):
    page = prefix / "share/man/man1/matgen.1"
    assert run("groff", "-man", "-ww", "-z", page) == ""
    sections = re.split(r"^   matgen (\w+).*$", run("groff", "-man", "-Tascii", "-P-cbou", page), flags=re.M)
    found = dict(zip(sections[1::2], sections[2::2]))
    for command, flags in flags_by_command(prefix).items():
        assert set(re.findall(r"^       (?:-\w, )?(--[\w-]+)", found[command], re.M)) >= flags


def complete_in_bash(prefix, line):
    script = """source "$1"; compopt() { :; }; read -ra COMP_WORDS <<<"$2"
        COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _matgen; echo "${COMPREPLY[@]}" """
    return run("bash", "-c", script, "-", prefix / "share/bash-completion/completions/matgen", line).split()


def complete_in_fish(prefix, line):
    script = "set fish_complete_path; source $argv[1]; complete -C $argv[2]"
    file = prefix / "share/fish/vendor_completions.d/matgen.fish"
    text = run("fish", "--no-config", "-c", script, file, line, path=prefix / "bin")
    return [entry.split("\t")[0] for entry in text.splitlines()]


def complete_in_zsh(prefix, line):
    """Zsh completes only at a terminal, so this types the line into one, with a compadd that prints."""
    setup = """fpath=($FOLDER $fpath); autoload -U compinit; compinit -uD
        compadd() {
            local -a found
            ((${@[(I)-[OAD]]})) || builtin compadd -O found "$@"
            ((! $#found)) || printf '<%s>' $found
            builtin compadd "$@"
        }
        tab() { zle complete-word; print ENDED }; zle -N tab; bindkey '^I' tab; print READY"""
    script = r"""zmodload zsh/zpty; export FOLDER=$1 SETUP=$2; zpty shell zsh -fi
        zpty -w shell 'eval $SETUP'; zpty -r shell text '*READY*'
        zpty -wn shell "$3"$'\t'; zpty -r shell text '*ENDED*'; print -r -- $text"""
    text = run("timeout", 120, "zsh", "-fc", script, "-", prefix / "share/zsh/site-functions", setup, line)
    return set(re.findall(r"<([\w-]+)>", text))


@pytest.mark.parametrize("complete", [complete_in_bash, complete_in_fish, complete_in_zsh])
def test_shells_complete_commands_flags_and_targets(prefix, complete):
    flags = flags_by_command(prefix)
    assert sorted(complete(prefix, "matgen c")) == ["cache", "check"]
    assert sorted(complete(prefix, "matgen build -t ess")) == ["essl", "essl300", "essl310"]
    for command in "build", "preview":
        assert set(complete(prefix, f"matgen {command} --")) == flags[command]


def test_the_deb_works_alone_and_depends_on_the_libraries_that_it_loads(tmp_path):
    maintainer = "A studio's `tools` & \"art\" team <tools@example.com>"
    make("deb", f"DEB_FOLDER={tmp_path}", f"MAINTAINER={maintainer}")
    (deb,) = tmp_path.glob("matgen_*.deb")
    assert run("dpkg-deb", "--field", deb, "Maintainer") == f"{maintainer}\n"
    run("dpkg-deb", "--extract", deb, tmp_path / "root")
    licences = (tmp_path / "root/usr/share/doc/matgen/copyright").read_text()
    assert licences.startswith((ROOT / "LICENSE").read_text())
    for package in "libshaderc-dev glslang-dev spirv-tools spirv-headers libspirv-cross-c-shared-dev libcglm-dev".split():
        assert Path(f"/usr/share/doc/{package}/copyright").read_text() in licences
    assert run("dpkg-deb", "--info", deb, "shlibs").startswith("libmatgen 1 matgen")
    with libmatgen.Editor(libmatgen.load(tmp_path / "root/usr/lib/libmatgen.so"), ROOT / "examples/opengl") as editor:
        assert [material["name"] for material in editor.list().materials] == ["rock"]
    programs = tmp_path / "root/usr/bin"
    init_and_build(programs, tmp_path / "empty")
    run("sh", "-c", "matgen preview -o a.png --size 16", cwd=tmp_path / "empty", path=programs)
    assert (tmp_path / "empty/a.png").read_bytes().startswith(b"\x89PNG")

    depends = {entry.split()[0] for entry in re.split("[,|]", run("dpkg-deb", "--field", deb, "Depends"))}
    libraries = {"libcurl.so.4"}  # loaded on demand
    for program in programs.iterdir():
        assert str(ROOT).encode() not in program.read_bytes()
        libraries |= {name.decode() for name in re.findall(rb"\0(lib[\w+.-]+\.so\.\d+)(?=\0)", program.read_bytes())}
    assert "libsqlite3.so.0" in libraries
    owners = run("dpkg", "--search", *(f"*/{library}" for library in libraries))
    assert {library for package, library in re.findall(r"^([^:\s]+):.*/(.*)", owners, re.M) if package in depends} == libraries
    assert all(" root/root " in line for line in run("dpkg-deb", "--contents", deb).splitlines())


@pytest.mark.parametrize("maintainer", ["", "tools@example.com", "Tools <tools@example.com>\nEssential: yes"])
def test_a_deb_is_not_made_without_a_maintainer(tmp_path, maintainer):
    with pytest.raises(AssertionError, match="needs a maintainer"):
        make("deb", f"DEB_FOLDER={tmp_path}", f"MAINTAINER={maintainer}")


def test_the_archive_needs_only_the_runtimes_of_c_and_cpp_and_has_the_licences_of_the_rest(tmp_path):
    make("dist", f"DIST_FOLDER={tmp_path}")
    (archive,) = tmp_path.glob("matgen-*.tar.gz")
    shutil.unpack_archive(archive, tmp_path / "my tools")
    (root,) = (tmp_path / "my tools").iterdir()
    loaded = dict(re.findall(r"^\t(\S+) => (.*?)(?: \(0x\w+\))?$", run("ldd", *(root / "bin").iterdir()), re.M))
    outside = {name for name, path in loaded.items() if not path.startswith(str(root))}
    assert "libsqlite3.so.0" in loaded and outside <= {"libc.so.6", "libm.so.6", "libdl.so.2", "libgcc_s.so.1", "libstdc++.so.6"}
    licences = (root / "share/doc/matgen/THIRD-PARTY").read_text()
    for package in "libshaderc-dev spirv-headers libcglm-dev libyaml-0-2 libsqlite3-0 libassimp5 zlib1g".split():
        assert Path(f"/usr/share/doc/{package}/copyright").read_text() in licences
    assert Path("/usr/share/common-licenses/Apache-2.0").read_text() in licences
    run("sh", "-c", "matgen init && matgen preview -o a.png --size 16", cwd=tmp_path, path=root / "bin")
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")


def test_a_fresh_clone_installs_a_program_that_needs_none_of_it(tmp_path):
    clone = tmp_path / "a clone"
    run("git", "clone", "--quiet", ROOT.as_uri(), clone)
    run("make", "-s", "-j2", "CFLAGS=-O0", "install", f"PREFIX={tmp_path}/prefix", cwd=clone)
    assert run("git", "status", "--porcelain", cwd=clone) == ""
    shutil.rmtree(clone)
    init_and_build(tmp_path / "prefix/bin", tmp_path / "empty")
