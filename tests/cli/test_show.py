"""`matgen show` prints one shader, or says why it is not built."""

import pytest

from support.project import FEW, find_modules
from support.variants import code

MATERIAL = """\
lighting: Lambert
keywords:
  - nofog
  - exclude_path: deferred
  - shader_feature: MOSS
  - multi_compile: [CALM, GALE]
  - dynamic_branch: WET
exclude:
  - GALE and LIGHTMAP_ON
  - CALM and SPOT
instances: {plain: {}}
source: rock.hlsl
"""


@pytest.fixture
def show(project):
    project.write("rock.mat.yaml", MATERIAL)
    project.write("rock.hlsl", code("MOSS", "GALE"))
    return lambda name, *flags, status=0: project.run("show", "rock.mat.yaml", "--pass", name, *flags, status=status)


def test_it_prints_the_file_that_a_build_writes(project):
    project.write("a.mat.yaml", f"lighting: Lambert\nkeywords: [{FEW}]\nsource: a.hlsl\n")
    project.write("a.hlsl", code())
    project.build("-t", "glsl,msl")
    output = project.output()
    vertex, fragment = find_modules(output.material, "forward_base", "DIRECTIONAL", "SHADOWS_SCREEN")
    command = ["show", "a.mat.yaml", "--pass", "forward_base", "--keywords", "SHADOWS_SCREEN"]
    assert project.run(*command, "-t", "glsl").stdout == output.text(fragment)
    assert project.run(*command, "-k", "DIRECTIONAL", "-t", "msl", "--stage", "vertex").stdout == output.text(vertex, "msl21")
    both = f"// ---- glsl410 ----\n{output.text(fragment)}\n// ---- msl21 ----\n{output.text(fragment, 'msl21')}"
    assert project.run(*command, "-t", "glsl,msl").stdout == both
    assert "void surf(" in project.run(*command).stdout


@pytest.mark.parametrize("name, flags, place, cause", [
    ("forward_base", ["-k", "GALE,LIGHTMAP_ON"], "rock.mat.yaml:9:5", "rule 'exclude: GALE and LIGHTMAP_ON'"),
    ("forward_base", ["-k", "FOG_EXP,CALM"], "rock.mat.yaml:3:5", "option 'nofog'"),
    ("deferred", [], "rock.mat.yaml:4:5", "option 'exclude_path: deferred'"),
    ("meta", ["-k", "MOSS,CALM"], "rock.mat.yaml:11:13", "'instances'"),
    ("meta", ["-k", "GALE", "--profile", "low"], "matgen.yaml:2:16", "rule 'skip: GALE'"),
    ("meta", ["--profile", "lit"], "matgen.yaml:3:18", "the project's 'passes'"),
    ("meta", ["-k", "GALE", "--profile", "played"], "matgen.yaml:4:19", "the usage files"),
    ("forward_base", ["-k", "CALM,LIGHTPROBE_SH,LIGHTMAP_ON"], "matgen", "LIGHTPROBE_SH and (LIGHTMAP_ON"),
])
def test_it_names_what_removed_a_variant_with_file_and_line(project, show, name, flags, place, cause):
    project.write("played.txt", "matgen-usage 1\nrock\tmeta\tCALM\n")
    project.write("matgen.yaml", """
        profiles:
          low: {skip: [GALE], exclude: [], passes: [meta]}
          lit: {passes: [forward_base]}
          played: {usage: played.txt}
    """)
    result = show(name, *flags, status=1)
    (error,) = [line for line in result.stderr.splitlines() if line.endswith("[not-built]")]
    assert error.startswith(f"{place}: error: ") and cause in error and not result.stdout


def test_it_says_what_an_engine_gets_for_a_keyword_that_an_option_removed(show):
    assert "gets [CALM DIRECTIONAL]" in show("forward_base", "-k", "FOG_EXP,CALM", status=1).stderr


def test_it_masks_keywords_that_make_no_variant_of_the_pass(show):
    result = show("meta", "-k", "SPOT,WET,GALE", "-t", "glsl")
    assert result.stdout == show("meta", "-k", "GALE", "-t", "glsl").stdout != ""
    assert "pass meta has no keyword SPOT" in result.stderr and "WET is a dynamic_branch" in result.stderr


def test_it_completes_a_set_with_its_first_keyword_that_is_built(show):
    assert "taking GALE" in show("forward_add", "-k", "SPOT").stderr
    assert "taking CALM" in show("forward_add", "-k", "POINT").stderr


def test_it_shows_a_pass_that_is_not_built_by_default(show):
    assert "gl_Position" in show("depth_only", "-s", "vertex", "-t", "glsl").stdout


@pytest.mark.parametrize("name, flags, words", [
    ("metta", [], "did you mean 'meta'"),
    ("meta", ["-k", "MOS"], "did you mean 'MOSS'"),
    ("meta", ["-k", "CALM,GALE"], "CALM and GALE are of one set"),
    ("meta", ["--stage", "vertx"], "did you mean 'vertex'"),
    ("meta", ["-t", "glsl,spirv"], "SPIR-V is binary"),
])
def test_bad_usage_says_what_to_type(show, name, flags, words):
    assert words in show(name, *flags, status=2).stderr
