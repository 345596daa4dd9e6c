"""A glTF square with a skin and morph targets, and the same square posed by numpy."""

import numpy as np

from support.gltf_files import Document, grid, moved, quaternion, still, transform

POSITIONS, TRIANGLES = grid(4)
NORMALS = 0 * POSITIONS + [0, 0, 1]
TANGENTS, UV = np.tile([1.0, 0, 0, 1], (25, 1)), POSITIONS[:, :2] * [0.5, -0.5] + 0.5
AXIS, SHARE = (1, 0.5, 2), (POSITIONS[:, 1:2] + 1) / 2
BULGE, WIDEN, LEAN = (1 - POSITIONS[:, :1] ** 2) * [0, 0, 0.5], POSITIONS * [0.3, 0, 0], POSITIONS * [1, 0, 0]
TWIST = POSITIONS * [0, 0.5, 0]


def limb():
    """Two joints and two morph targets. A skinned mesh's own node must have no effect, even with a joint's name."""
    document = Document()
    primitive = document.primitive(
        TRIANGLES, [{"POSITION": BULGE, "NORMAL": LEAN, "TANGENT": TWIST}, {"POSITION": WIDEN, "NORMAL": 0 * LEAN, "TANGENT": 0 * TWIST}],
        POSITION=POSITIONS * 0.6, NORMAL=NORMALS, TANGENT=TANGENTS, TEXCOORD_0=UV,
        JOINTS_0=[[1, 0, 0, 0]] * 25, WEIGHTS_0=np.hstack([SHARE, 1 - SHARE, 0 * SHARE, 0 * SHARE]))
    binds = document.accessor([transform([0, 0.6, 0]).T, transform([0, -0.1, 0]).T])
    document.json.update(
        meshes=[{"primitives": [primitive], "weights": [0.25, 0.5]}], skins=[{"joints": [1, 2], "inverseBindMatrices": binds}],
        nodes=[{"name": "arm", "mesh": 0, "skin": 0, "translation": [5, 0, 0]},
               {"name": "arm", "translation": [0, -0.6, 0], "children": [2]}, {"translation": [0, 0.7, 0]}],
        scenes=[{"nodes": [0, 1]}])
    turns = [quaternion(AXIS, 0), -np.array(quaternion(AXIS, 1.2))]  # the same turn, by the far sign
    document.animation("bend", (2, "rotation", [1, 3], turns), (1, "translation", [1, 2, 3], [[0, -0.6, 0], [0.2, -0.6, 0], [0.2, -0.4, 0]]),
                       (0, "weights", [1, 3], [0, 1, 1, 0]))
    document.animation("grow", (2, "scale", [0, 2], [[1, 1, 1], [1.5, 1, 2]]))
    return document


def posed_limb(root=(0, -0.6, 0), angle=0, scale=(1, 1, 1), weights=(0.25, 0.5)):
    lower, upper = transform(root), transform(root) @ transform([0, 0.7, 0], AXIS, angle, scale)
    blend = (1 - SHARE[..., None]) * (lower @ transform([0, 0.6, 0])) + SHARE[..., None] * (upper @ transform([0, -0.1, 0]))
    tangents = np.einsum("vij,vj->vi", blend[:, :3, :3], TANGENTS[:, :3] + weights[0] * TWIST)
    tangents = np.hstack([tangents / np.linalg.norm(tangents, axis=1, keepdims=True), TANGENTS[:, 3:]])
    return still(TRIANGLES, TANGENT=tangents, TEXCOORD_0=UV,
                 **moved(blend, POSITIONS * 0.6 + weights[0] * BULGE + weights[1] * WIDEN, NORMALS + weights[0] * LEAN))
