"""Evaluates pieces of Cg on Mesa: each case fills one column of a picture from `matgen preview`."""

import json
import struct

SURFACE = """
struct Input { float2 uv_Cases; };
void surf(Input IN, inout SurfaceOutput o) {
    int column = int(IN.uv_Cases.x * %d);
    float4 result = 0;
    %s
    o.Albedo = IN.uv_Cases.y < 0.5 ? result.rgb : result.aaa;
}
"""


def read_picture(path):
    """The rows of a PFM file, bottom first, as lists of (r, g, b)."""
    _, size, scale, data = path.read_bytes().split(b"\n", 3)
    width, _ = map(int, size.split())
    pixels = list(struct.iter_unpack("<3f" if float(scale) < 0 else ">3f", data))
    return [pixels[at : at + width] for at in range(0, len(pixels), width)]


def draw(project, material, scene, *flags):
    """Draws one material, given as a dict, and gives the rows and the diagnostics' text."""
    project.write("drawn.mat.yaml", json.dumps(material))
    project.write("scene.yaml", json.dumps({"preset": "empty", "mesh": "quad", **scene}))
    result = project.run("preview", "drawn.mat.yaml", "--scene", "scene.yaml", "-o", "drawn.pfm", *flags)
    return read_picture(project.folder / "drawn.pfm"), result.stderr


def evaluate(project, cases, declarations="", properties=None, scene=None, flags=()):
    """A case is an expression, or statements that end in `return`. Gives each one's float4."""
    bodies = [case if "return" in case else f"return {case};" for case in cases]
    code = declarations + "".join(f"\nfloat4 case{i}() {{ {body} }}" for i, body in enumerate(bodies))
    calls = "".join(f"if (column == {i}) result = case{i}();\n" for i in range(len(cases)))
    material = {"lighting": "Unlit", "properties": properties or {}, "code": code + SURFACE % (len(cases), calls)}
    rows, _ = draw(project, material, {"size": [len(cases), 2], **(scene or {})}, *flags)
    return {case: (*rows[0][i], rows[-1][i][0]) for i, case in enumerate(cases)}


def as_float4(value):
    return tuple(value) if isinstance(value, (tuple, list)) else (value,) * 4
