"""matgen import."""

from support.project import FEW
from support.shaderlab import SURF, built, hand_written, shader, surface

SMALL = """// Licence: free
Shader "Stone/Wet" {
\tProperties {
\t\t/* how wet */
\t\t[Toggle] _Wet ("null", Float) = 0
\t\t_Tint ("Tint: #1", Color) = (1,1,1,1) // linear
\t}
\tSubShader {
\t\tBlend SrcAlpha One
\t\tCGPROGRAM
\t\t#pragma surface surf Lambert alphatest:_Wet noambient
\t\t#pragma multi_compile __ _WET_ON // the toggle
\t\tstruct Input { float2 uv_Tint; };\t

\t\tvoid surf(Input IN, inout SurfaceOutput o) {
\t\t\to.Albedo = 1;\t// \u6c34 \U0001f4a7
\t\t}
\t\tENDCG
\t}
} // the end
"""
SMALL_IMPORTED = """# Licence: free
name: Stone/Wet
lighting: Lambert
keywords:
- alphatest: _Wet
- noambient
- multi_compile: [_, _WET_ON]
properties:
  # how wet
  _Wet: {type: float, default: 0, label: 'null', keyword: _WET_ON, editor: {toggle: true}}
  # linear
  _Tint: {type: color, default: [1, 1, 1, 1], label: 'Tint: #1'}
state: {blend: [src_alpha, one]}
strict: false
code: |
  // the toggle
  struct Input { float2 uv_Tint; };

  void surf(Input IN, inout SurfaceOutput o) {
      o.Albedo = 1;   // \u6c34 \U0001f4a7
  }
# the end
"""


def test_the_file_is_tidy_and_keeps_every_comment(project):
    project.write("Wet.shader", SMALL.replace("\n", "\r\n").encode())
    assert project.run("import", "Wet.shader").stdout == "Wrote Wet.mat.yaml\n"
    assert (project.folder / "Wet.mat.yaml").read_bytes().decode() == SMALL_IMPORTED


def test_the_import_builds_as_the_original_from_another_folder(project):
    includes = '#include "near.cginc"\n#include "Assets/far.cginc"\n#include "UnityCG.cginc"\n'
    code = "// caf\xe9 \x01\n" + SURF.replace("0.5", "NEAR * FAR")
    body = (
        "LOD 200 GrabPass {} Pass { ColorMask 0 } Cull [_Cull]\n" + surface(code=code) + "Cull Off\n"
        + surface("alpha", code) + hand_written("Offset -1, -1", "#pragma multi_compile A B\n#pragma skip_variants B")
    )
    around = f"CGINCLUDE\n{includes}ENDCG\nSubShader {{ {surface()} }} Fallback Off"
    project.write("Game/Assets/S/a.shader", shader(body, '_Cull ("", Float) = 1', around=around).encode("latin-1"))
    project.write("Game/Assets/S/near.cginc", "#define NEAR 0.5\n")
    project.write("Game/Assets/far.cginc", "#define FAR 0.75\n")
    project.write("new/deep/near.cginc", "#error a namesake\n")
    assert "[encoding]" in project.run("import", "Game/Assets/S/a.shader", "-o", "new/deep").stderr
    assert "// caf\xe9" in (project.folder / "new/deep/a.mat.yaml").read_bytes().decode()
    assert built(project, "new/deep/a.mat.yaml", output="a") == built(project, "Game/Assets/S/a.shader", output="b")


def test_nothing_is_overwritten_without_force(project):
    project.write("a.shader", shader())
    project.write("b.shader", shader())
    mine = project.write("a.mat.yaml", "mine")
    assert "--force" in project.run("import", "a.shader", "b.shader", status=1).stderr
    assert mine.read_text() == "mine" and (project.folder / "b.mat.yaml").exists()
    project.run("import", "a.shader", "--force")
    assert FEW.split()[0] in mine.read_text()


def test_two_shaders_never_share_a_file_and_a_folder_keeps_its_shape(project):
    project.write("in/x/a.shader", shader(name="X"))
    project.write("in/y/a.shader", shader(name="Y"))
    project.write("in/plain.shader", shader(hand_written()))
    project.run("import", "in/x/a.shader", "in/y/a.shader", "-o", "flat", "--force", status=1)
    assert "name: X" in (project.folder / "flat/a.mat.yaml").read_text()
    assert project.run("import", "in", "-o", "out").stdout == "Wrote out/x/a.mat.yaml\nWrote out/y/a.mat.yaml\n"


def test_bad_input_writes_nothing(project):
    project.write("a.shader", shader("Cull Sideways\n" + surface()))
    project.write("b.txt", "")
    for operand, status in [("a.shader", 1), ("b.txt", 1), ("none.shader", 1), ("--force", 2)]:
        project.run("import", operand, "-o", "out", status=status)
    assert not (project.folder / "out").exists()
