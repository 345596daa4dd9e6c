"""Bad input is an error at the user's own line and column. In each case `@` marks that place."""

import re

import pytest

from support.project import FEW, tree

SURF = "struct Input { float2 uv_T; }; void surf(Input i, inout SurfaceOutputStandard o) {}"
CODE = f"code: |\n  {SURF}\n"


def write_marked(project, name, text, newline="\n"):
    before = text[: text.index("@")]
    project.write(name, text.replace("@", "").replace("\n", newline).encode())
    return {"file": name, "line": before.count("\n") + 1, "column": len(before.rsplit("\n", 1)[-1]) + 1}


def assert_error(error, place, kind, words):
    assert {key: error.get(key) for key in place} == place, error
    assert error["id"] == kind and words in error["message"], error


def with_body(statements):
    return f"code: |\n  struct Input {{ float2 uv_T; }};\n\n  void surf(Input i, inout SurfaceOutputStandard o) {{\n      {statements}\n  }}\n"


MATERIALS = [
    ("keywords: [a, b\nlod@: 1\n" + CODE, "yaml", "starts on line 1"),
    ("state:\n@\tcull: off\n" + CODE, "yaml", "not tabs"),
    ("exclude:\n  - @!A and B\n" + CODE, "yaml", "quote"),
    ("tags: @*other\n" + CODE, "yaml", "no anchor"),
    (CODE + "---\n@lod: 1\n", "yaml", "second"),
    ("@- a\n- b\n", "wrong-type", "a material"),
    ("format: @2\n" + CODE, "format", "newer matgen"),
    ("@lightning: Lambert\n" + CODE, "unknown-key", "did you mean 'lighting'"),
    ("tags: {é: 1, @é: 2}\n" + CODE, "repeated-key", "line 1"),
    ("lod: @high\n" + CODE, "wrong-type", "whole number"),
    ("@name: a\n", "missing-key", "'code' or 'source'"),
    ("source: @gone.hlsl\n", "read", "gone.hlsl"),
    ("extends: @a.mat.yaml\n", "cycle", "cycle"),
    ("keywords: [nofog, @noshader]\n" + CODE, "unknown-option", "did you mean 'noshadow'"),
    ("keywords: nofog @noambeint\n" + CODE, "unknown-option", "did you mean 'noambient'"),
    ("keywords:\n  - exclude_path:@defferred\n" + CODE, "unknown-value", "did you mean 'deferred'"),
    ("keywords: [@alphatest]\n" + CODE, "missing-value", "needs a name"),
    ("keywords: [noambient: @yes]\n" + CODE, "wrong-type", "takes no value"),
    ("keywords: [@tessellate: split]\n" + CODE, "unsupported", "tessellation"),
    ("keywords: [alpha, @decal: add]\n" + CODE, "contradiction", "contradicts option 'alpha: auto'"),
    ("keywords: [noshadow, @fullforwardshadows]\n" + CODE, "contradiction", "noshadow"),
    ("keywords: [alpha: fade, @alpha: premul]\n" + CODE, "contradiction", "alpha: fade"),
    ("keywords: [multi_compile: [A, @A]]\n" + CODE, "repeated-key", "twice"),
    ("keywords: [multi_compile: [A, '@B;']]\n" + CODE, "wrong-type", "a name"),
    ("exclude:\n  - FOG_EXP and @)\n" + CODE, "condition", "expected a keyword"),
    ("exclude: [@DIRECTIONAL]\n" + CODE, "empty-pass", "forward_base"),
    ("passes: [@forward_bsae]\n" + CODE, "unknown-pass", "did you mean 'forward_base'"),
    ("passes: [meta, @meta]\n" + CODE, "repeated-pass", "twice"),
    ("properties:\n  _A: {type: @colour}\n" + CODE, "unknown-value", "did you mean 'color'"),
    ("properties:\n  _A: {type: vec3, default: @[1, 2]}\n" + CODE, "wrong-type", "3 numbers"),
    ("properties:\n  _A: {type: int, default: @1.5}\n" + CODE, "wrong-type", "whole number"),
    ("properties:\n  @'a; }': float\n" + CODE, "wrong-type", "a name"),
    ("properties:\n  @mg_Time: float\n" + CODE, "reserved-name", "mg_"),
    ("properties:\n" + "".join(f"  {'@' * (i == 200)}_T{i}: texture2d\n" for i in range(201))
     + with_body("".join(f"o.Albedo += tex2D(_T{i}, i.uv_T).rgb;" for i in range(201))), "slots", "_T200"),
    ("state: {cull: @_Mode}\n" + CODE, "unknown-property", "_Mode"),
    ("state: {blend: [one, @one_minus_alpha]}\n" + CODE, "unknown-value", "did you mean 'one_minus_"),
    ("instances:\n  red: {values: {@_Colr: 1}}\nproperties: {_Color: float}\n" + CODE, "unknown-property", "'_Color'"),
    ("surface: @surface\n" + CODE, "missing-function", "did you mean 'surf'"),
    ("lighting: @Lambret\n" + CODE, "missing-function", "did you mean 'Lambert'"),
    ("keywords: [addshadow, @vertex: bend]\n" + CODE, "missing-function", "bend"),
    ("lighting: Lambert\n" + CODE.replace("Standard o", "Standard @o"), "signature", "SurfaceOutput"),
    (with_body("o.Albedo = 0.5 * @tint;"), "compile", "tint"),
    (with_body("/* é */ o.@Albdo = 1;"), "compile", "Albdo"),
    (with_body("o.Albedo = @brighten(1);"), "compile", "brighten"),
    ("language: glsl\n" + with_body("o.Albedo = vec3(@tint);").replace("float2", "vec2"), "compile", "tint"),
    (CODE + "  float unused() { return @nothing; }\n", "compile", "nothing"),
    (CODE + '  #include @"gone.hlsl"\n', "include", "gone.hlsl"),
    ("keywords: [shader_feature: A]\n" + CODE + "  #ifdef A\n  #@error not yet\n  #endif\n", "preprocessor", "not yet"),
    (f'code: "{SURF}\\nfloat f() {{ return @nothing; }}"\n', "compile", "nothing"),
]


@pytest.mark.parametrize("text, kind, words", MATERIALS, ids=[f"{i}-{case[1]}" for i, case in enumerate(MATERIALS)])
def test_bad_material(project, text, kind, words):
    place = write_marked(project, "a.mat.yaml", text)
    assert_error(project.error(), place, kind, words)


@pytest.mark.parametrize("text, kind, words", [
    ("@target: glsl\n", "unknown-key", "did you mean 'targets'"),
    ("targets: [glsl, @metal]\n", "unknown-value", "msl"),
    ("targets: [@webgl1]\n", "unsupported", "variable loops"),
    ("passes: [@forward]\n", "unknown-pass", "forward"),
    ("materials: [@gone]\n", "read", "gone"),
    ("globals: {_Wind: {type: vec3, scope: @pass}}\n", "unknown-value", "frame, object"),
    ("lighting: {Standard: @Lambert}\n", "contradiction", "another struct"),
    ("profiles: {@../up: {}}\n", "wrong-type", "folder name"),
])
def test_bad_project(project, text, kind, words):
    project.write("a.mat.yaml", CODE)
    place = write_marked(project, "matgen.yaml", text)
    assert_error(project.error(), place, kind, words)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_typo_in_code_or_include_is_shown_once_with_its_line(project, newline):
    place = write_marked(project, "a.mat.yaml", "# é\n" + with_body("o.Albedo = @tint;"), newline)
    assert_error(project.error(), place, "compile", "tint")
    project.write("a.mat.yaml", 'code: |\n  #include "lib/s.hlsl"\n')
    write_marked(project, "lib/s.hlsl", f"{SURF}\n\tfloat f() {{ return @tint; }}\n", newline)
    lines = project.run("build", status=1).stderr.splitlines()
    assert re.fullmatch(r"lib/s\.hlsl:2:21: error: .*tint.* \[compile\]", lines[0])
    assert lines[1:3] == ["    2 | \tfloat f() { return tint; }", "      | \t" + " " * 19 + "^"]
    assert lines[3] == "a.mat.yaml:2:12: note: included from here [origin]" and len(lines) == 6


def test_last_good_output_stays(project):
    project.write("a.mat.yaml", f"keywords: {FEW}\n" + CODE)
    project.build()
    good = tree(project.folder / "matgen-out")
    for bad in ("keywords: [\n", with_body("o.Albedo = tint;")):
        project.write("a.mat.yaml", bad)
        assert not project.build(status=1)["ok"]
        assert tree(project.folder / "matgen-out") == good


def test_two_materials_of_one_name(project):
    project.write("a.mat.yaml", f"name: same\nkeywords: {FEW}\n" + CODE)
    place = write_marked(project, "b.mat.yaml", "name: @same\n" + CODE)
    assert_error(project.error(), place, "repeated-name", "a.mat.yaml")


@pytest.mark.parametrize("text, kind", [
    ("keywords: [@alphatest: _Cutoff]\n", "plain-caster"),
    ("fallback: @Mine/Missing\n", "fallback"),
    ("keywords: [@shader_feature: UNREAD]\n", "unread-keyword"),
])
def test_warning(project, text, kind):
    place = write_marked(project, "a.mat.yaml", text + CODE)
    (warning,) = project.build("--pass", "shadow_caster")["diagnostics"]
    assert warning["severity"] == "warning"
    assert_error(warning, place, kind, "")
