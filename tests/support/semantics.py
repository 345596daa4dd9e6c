"""A hand-written pass with each way of passing a value between the stages. ProgramDraw's triangle covers the picture."""

import json

import numpy as np

from support.programs.drawing import COLUMNS

# w runs from 1 at the left edge to 2 at the right, and each varying is the vertex's x on the screen.
CODE = """
struct Link {
    float4 position : SV_Position;
    float corrected : TEXCOORD0;
    noperspective float straight : TEXCOORD1;
    nointerpolation float constant : TEXCOORD2;
    centroid float centred : TEXCOORD3;
    sample float sampled : TEXCOORD4;
    float distance : SV_ClipDistance0;
    float size : PSIZE;
};
Link vert(float4 p : POSITION) {
    Link o;
    precise float w = 1 + (p.x + 1) / 2;
    o.position = p * w;
    o.corrected = o.straight = o.centred = o.sampled = p.x;
    o.constant = 7 + (p.x + 1) * (p.x - 3);
    o.distance = (0.5 - p.x) * w;
    o.size = 4;
    return o;
}
void frag(Link i, out float4 first : SV_Target0, out float4 second : SV_Target1) {
    first = float4(i.corrected, i.straight, i.centred, i.sampled);
    second = float4(i.constant, i.position.w, i.position.x, 0);
}
"""


def material(code=CODE, **more):
    return json.dumps({"passes": [{"name": "programs", "vertex": "vert", "fragment": "frag"}], "code": code, **more})


def expected_row():
    """Both targets. The triangle has w = 1 at x = -1 and w = 3 at x = 3, and 1 / w is linear on the screen."""
    pixel = np.arange(COLUMNS) + 0.5
    x = pixel / COLUMNS * 2 - 1
    share = (x + 1) / 4
    w = 1 / (1 - share + share / 3)
    corrected = (share - (1 - share)) * w
    rows = np.array([[corrected, x, corrected, corrected], [7 + 0 * x, w, pixel, 0 * x]]).transpose(0, 2, 1)
    rows[:, x > 0.5] = -1
    return rows
