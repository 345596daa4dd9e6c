"""Small .shader files for tests."""

from support.project import FEW, tree

SURF = """
struct Input { float2 uv_MainTex; };
void surf(Input IN, inout SurfaceOutput o) { o.Albedo = 0.5; }
"""
STAGES = """
float4 vert(float4 v : POSITION) : SV_POSITION { return UnityObjectToClipPos(v); }
float4 frag() : SV_Target { return 0.25; }
"""


def surface(options="", code=SURF, pragmas=""):
    return f"CGPROGRAM\n#pragma surface surf Lambert {FEW} noforwardadd {options}\n{pragmas}\n{code}\nENDCG\n"


def hand_written(head="", pragmas="", code=STAGES):
    return f"Pass {{ {head}\nCGPROGRAM\n#pragma vertex vert\n#pragma fragment frag\n{pragmas}\n{code}\nENDCG\n}}\n"


def shader(body=None, properties="", name="Test", around=""):
    body = surface() if body is None else body
    return f'Shader "{name}" {{\nProperties {{\n{properties}\n}}\nSubShader {{\n{body}}}\n{around}\n}}\n'


def place(text, word):
    """The line and column of the first `word`."""
    before = text[: text.index(word)]
    return before.count("\n") + 1, len(before) - before.rfind("\n")


def built(project, path, *flags, output="out"):
    """The material's JSON, and the shader files."""
    project.build(path, "-t", "glsl", "-o", output, *flags)
    return project.output(output).material, tree(project.folder / output / "shaders")
