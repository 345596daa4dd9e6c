"""Short pieces of GLSL as one hand-written pass, in which each fills a pixel."""

import json

from support.programs.drawing import COLUMNS, INPUTS

# The first input, by which `x` and `n` are 2 only once the shader runs.
TWO = f"(_Inputs[0].x - ({INPUTS[0, 0] - 2}))"


def material(cases, declarations=""):
    """A case is the body of `vec2 f(float x, int n)`. ProgramDraw draws the result."""
    functions = "".join(f"vec2 case{i}(float x, int n) {{ {body} }}\n" for i, body in enumerate(cases))
    calls = "".join(f"if (ivec2(gl_FragCoord) == ivec2({i % COLUMNS}, {i // COLUMNS})) result.xy = case{i}({TWO}, int({TWO}));\n" for i in range(len(cases)))
    return json.dumps({
        "language": "glsl",
        "passes": [{"name": "programs", "vertex": "vert", "fragment": "frag"}],
        "properties": {"_Inputs": {"type": "vec4", "count": len(INPUTS)}, "_Flat": "texture2d"},
        "code": f"{declarations}{functions}struct Link {{ vec4 position; }};\nLink vert(vec4 vertex) {{ return Link(vertex); }}\n"
                f"vec4 frag(Link link) {{ vec4 result = vec4(0.0);\n{calls}return result; }}\n",
    })


def values(cases, picture):
    return {case: tuple(picture[i // COLUMNS, i % COLUMNS, :2].tolist()) for i, case in enumerate(cases)}
