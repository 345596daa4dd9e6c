"""--help, --version, init and bad usage."""

import re
import subprocess

import pytest

from support.project import MATGEN, tree

COMMANDS = "build check report show preview import cache init".split()


def test_help_lists_every_command(project):
    result = project.run("--help")
    assert re.findall(r"^  (\w+) +[A-Z]", result.stdout, re.M) == COMMANDS
    assert result.stderr == ""
    assert project.run("help").stdout == project.run("-h").stdout == result.stdout


@pytest.mark.parametrize("command", COMMANDS)
def test_a_commands_help_lists_its_flags_and_does_nothing_else(project, command):
    text = project.run(command, "--help").stdout
    assert text.startswith(f"Usage: matgen {command} ")
    assert "  -h, --help" in text
    assert project.run("help", command).stdout == text
    assert tree(project.folder) == {}


def test_version_gives_the_release_and_the_build(project):
    assert re.fullmatch(r"matgen \d+\.\d+\.\d+ \(build [0-9a-f]{32}\)\n", project.run("--version").stdout)


@pytest.mark.parametrize(
    "arguments, message",
    [
        ([], "Usage: matgen COMMAND"),
        (["biuld"], "did you mean 'build'"),
        (["help", "nothing"], "unknown command 'nothing'"),
        (["help", "build", "check"], "one command at most"),
        (["build", "--taget=glsl"], "did you mean '--target'"),
        (["build", "--targ", "glsl"], "write '--target' in full"),
        (["build", "-Z"], "has no flag '-Z'"),
        (["build", "-o"], "'-o' needs a value"),
        (["build", "-o", ""], "'--output' needs a value"),
        (["build", "--json=yes"], "'--json' takes no value"),
        (["check", "--watch"], "'check' has no flag '--watch'"),
        (["init", "a", "b"], "one folder at most"),
    ],
)
def test_bad_usage_has_status_2_and_names_the_cause(project, arguments, message):
    result = project.run(*arguments, status=2)
    assert message in result.stderr
    assert result.stdout == ""
    assert tree(project.folder) == {}


def test_a_result_that_cannot_be_printed_has_status_4():
    with open("/dev/full", "w") as full:
        assert subprocess.run([MATGEN, "--version"], stdout=full, stderr=subprocess.DEVNULL).returncode == 4


def test_init_makes_a_project_that_builds_without_a_warning(project):
    project.run("init", "--", "-my game")
    result = project.build("./-my game", "--pass", "meta")
    assert (result["materials"], result["diagnostics"]) == (1, [])
    assert list(project.output("-my game/matgen-out").materials) == ["painted"]


def test_init_writes_nothing_when_one_of_its_files_exists(project):
    project.write("materials/painted.mat.yaml", "mine")
    assert "[exists]" in project.run("init", status=1).stderr
    assert tree(project.folder) == {"materials/painted.mat.yaml": b"mine"}
