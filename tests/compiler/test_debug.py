"""`debug`: shaders keep the code's names, functions and lines, and draw what they drew."""

import re
import shutil

import numpy as np
import pytest

from support import gl, glsl_cases, rim, tiny
from support.programs.drawing import ProgramDraw, batches, differing, material
from support.programs.statements import Program
from support.project import Project, tree
from support.studio import Studio

TEXTS = ["glsl410", "essl300", "hlsl50", "msl21"]
TARGETS = ",".join([*TEXTS, "spirv"])
DIRECTIVE = r'^#line (\d+) (?:"(.*)"|// (.*))\n'


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("rim"))
    return project, rim.build(project, "plain", TARGETS), rim.build(project, "debug", TARGETS, "--debug")


def place_of(text, statement):
    """The file and line that the directive just before the statement gives it."""
    line, quoted, commented = re.search(DIRECTIVE + rf".*{statement}", text, re.M).groups()
    return quoted or commented, int(line)


def line_with(source, words):
    (number,) = [number for number, line in enumerate(source.split("\n"), 1) if words in line]
    return number


def show(project, target, *flags):
    return project.run("show", "a.mat.yaml", "--pass", "forward_base", "--debug", "-j1", "-t", target, *flags).stdout


@pytest.mark.parametrize("target", TEXTS)
def test_text_has_the_codes_functions_names_and_lines(built, target):
    _, (plain, plain_modules), (output, modules) = built
    fragment, vertex = (output.text(modules[stage], target) for stage in ("fragment", "vertex"))
    assert re.search(r"void surf\(Input IN, (inout|thread) SurfaceOutputStandard&? o", fragment)
    assert re.search(r"float rimLight\((vec|float)3 view, (vec|float)3 normal", fragment) and "LightingStandard(" in fragment
    assert "for (int turn = 0;" in fragment and "IN.uv_MainTex" in fragment
    for text, statement in [(fragment, "facing = "), (fragment, "textureColor = "), (fragment, "o.Smoothness = 0.6"), (vertex, "sway = ")]:
        assert place_of(text, statement) == ("rim.shader", line_with(rim.SHADER, statement))
    assert place_of(fragment, "highlight = ")[0] == "matgen/lighting/brdf.hlsl"
    assert not re.search("#line|surf|facing", plain.text(plain_modules["fragment"], target))


def test_spirv_is_valid_and_holds_the_source(built):
    output, modules = built[2]
    for module in modules.values():
        rim.validate(rim.binary(output, module))
    binary = rim.binary(output, modules["fragment"])
    text = rim.disassemble(binary)
    assert rim.SHADER.encode() in binary and {"surf", "rimLight", "facing", "IN"} <= set(re.findall(r'OpName %\w+ "(\w+)"', text))
    (file,) = re.findall(r'(%\w+) = OpString "rim.shader"', text)
    assert re.findall(r"OpLine (%\w+) (\d+)", text[: text.index("OpStore %facing")])[-1] == (file, str(line_with(rim.SHADER, "facing = ")))


def test_an_engine_binds_the_same(built):
    """The vertex function takes every attribute, and Input has a member that nothing reads."""
    _, (plain, plain_modules), (output, modules) = built
    assert output.interface == plain.interface and output.material["layout_hash"] == plain.material["layout_hash"]
    for stage, module in modules.items():
        for key in ("attributes", "varyings", "blocks", "textures", "render_targets"):
            assert module.get(key) == plain_modules[stage].get(key), (stage, key)
    assert gl.link_all(output, "essl300") == 1


def test_only_the_pass_for_motion_reads_the_last_frame(project):
    project.write("a.mat.yaml", tiny.material())
    assert "MatgenPrevious" not in show(project, "glsl", "--stage", "vertex", "--features", "motion_vectors")


@pytest.mark.unsanitized
def test_it_draws_the_same_picture(built):
    studio = Studio(built[0])
    (plain,), (debug,) = (studio.draw("Rim", flags=["rim.shader", *flags], **rim.SCENE) for flags in ([], ["--debug"]))
    assert len(np.unique(plain[..., 0])) > 200
    np.testing.assert_allclose(debug, plain, rtol=1e-4, atol=1e-5)


def test_random_programs_give_the_same_values(project):
    groups = batches([Program(seed, True, (), flow=0.35) for seed in range(8)])
    for name, programs in groups.items():
        project.write(f"{name}.mat.yaml", material(programs))
    project.build("-t", "glsl450", "-o", "plain")
    project.build("-t", "glsl450", "-o", "debug", "--debug")
    draw = ProgramDraw()
    for name, programs in groups.items():
        assert not differing(programs, *(draw.draw_variant(project.output(folder), name) for folder in ("debug", "plain")))


def test_glsl_keeps_its_names_and_what_is_unset_is_zero(project):
    cases = {
        "vec2 unset; if (n > 5) unset = vec2(x); return unset;": (0, 0),
        "vec2 partly; fill(x, partly); return partly;": (2, 0),
        "for (int i = 0; i < n; i++) total += x; return vec2(total, pick(_Flat, n));": (4, 4),
        "float lerp = x, float3 = 1.0, new = 3.0; return vec2(mix(lerp, new, 0.5), saturate(float3 + x));": (2.5, 1),
    }
    declarations = """float total; void fill(float x, out vec2 v) { v.x = x; } float saturate(float x) { return min(x, 1.0); }
        float pick(sampler2D from, int n) { return float(textureSize(from, 0).x * bitCount(n)); }"""
    project.write("cases.mat.yaml", glsl_cases.material(cases, declarations))
    project.build("-t", "glsl450,glsl330,hlsl,msl", "--debug", "-j1")
    output = project.output()
    assert glsl_cases.values(cases, ProgramDraw().draw_variant(output, "cases")) == cases
    assert gl.link_all(output, "glsl330") == 1  # bitCount has a stand-in there
    (fragment,) = [module for module in output.material["modules"] if module["stage"] == "fragment"]
    for target in ("hlsl50", "msl21"):
        assert {"partly", "fill", "total", "pick_Flat", "lerp_", "float3_", "new_", "saturate_"} <= set(re.findall(r"\w+", output.text(fragment, target)))


def test_a_function_that_a_keyword_makes_discard_still_returns(project):
    before = "float shade(float x) { if (HIDDEN) discard; return x; }"
    project.write("a.mat.yaml", tiny.material("o.Albedo = shade(IN.uv_MainTex.x);", before, ["_, HIDDEN"]))
    project.build("-t", "essl", "--debug", "-j1")
    assert gl.link_all(project.output(), "essl300") == 2


@pytest.mark.parametrize("local, keeps_functions", [("", True), ("SamplerState s = given; given = s;", False)])
def test_a_texture_is_read_through_the_sampler_that_a_function_is_given(project, local, keeps_functions):
    before = f"""Texture2D _A, _B; SamplerState sampler_A;
        float4 fetch(Texture2D from, SamplerState given, float2 uv) {{ {local} return from.Sample(given, uv); }}"""
    project.write("a.mat.yaml", tiny.material("o.Albedo = fetch(_A, sampler_A, IN.uv_MainTex) * fetch(_B, sampler_A, IN.uv_MainTex);", before))
    text = show(project, "hlsl", "--bindings", "webgpu")
    samplers = dict(re.findall(r"(\w+)\.Sample\((\w+)", text))
    assert samplers["_A"] == samplers["_B"]
    assert ("fetch_B(" in text) == keeps_functions and '"a.mat.yaml"' in text


def test_lines_follow_an_edit_to_a_comment_and_not_the_projects_place(project, tmp_path_factory):
    include = "float shade(float x) {\n    float dimmed = x * 0.5;\n    return dimmed;\n}\n"
    project.write("a.mat.yaml", tiny.material("o.Albedo = shade(IN.uv_MainTex.x);", '#include "lib/shade.hlsl"'))
    project.write("matgen.yaml", "debug: true\ntargets: [hlsl, spirv]")
    for start in ("", "// é\n" * 50_000):  # longer than one instruction of SPIR-V
        project.write("lib/shade.hlsl", (start + include).encode())
        project.build("-j1")
        output = project.output()
        (fragment,) = [module for module in output.material["modules"] if module["stage"] == "fragment"]
        assert place_of(output.text(fragment, "hlsl50"), "dimmed = ") == ("lib/shade.hlsl", start.count("\n") + 2)
        rim.validate(rim.binary(output, fragment))
    assert "OpSourceContinued" in rim.disassemble(rim.binary(output, fragment))
    moved = shutil.copytree(project.folder, tmp_path_factory.mktemp("moved") / "here", ignore=shutil.ignore_patterns(".matgen", "matgen-out"))
    project.build(moved, "-j1")
    assert tree(moved / "matgen-out/shaders") == tree(output.folder / "shaders")


def test_a_path_cannot_end_its_directive(project):
    project.write("a.mat.yaml", tiny.material("o.Albedo = shade(IN.uv_MainTex.x);", "#include <shade.hlsl>"))
    project.write('a"b/shade.hlsl', "float shade(float x) { float dimmed = x * 0.5; return dimmed; }")
    assert place_of(show(project, "msl", "-I", 'a"b'), "dimmed = ") == ("a_b/shade.hlsl", 1)
