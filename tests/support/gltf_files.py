"""Writes glTF files, and poses them by the specification's formulas."""

import base64
import json
import struct
from dataclasses import dataclass, field

import numpy as np

KINDS = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}
COMPONENTS = {"<f4": 5126, "<u2": 5123, "<u4": 5125}


@dataclass
class Document:
    json: dict = field(default_factory=lambda: {"asset": {"version": "2.0"}, "accessors": [], "bufferViews": [], "scene": 0})
    data: bytes = b""

    def accessor(self, values, dtype="<f4"):
        rows = np.asarray(values, dtype).reshape(len(values), -1)
        self.json["bufferViews"].append({"buffer": 0, "byteOffset": len(self.data), "byteLength": rows.nbytes})
        self.data += rows.tobytes() + bytes(-rows.nbytes % 4)
        self.json["accessors"].append({
            "bufferView": len(self.json["accessors"]), "componentType": COMPONENTS[dtype], "count": len(rows),
            "type": KINDS[rows.shape[1]], "min": rows.min(axis=0).tolist(), "max": rows.max(axis=0).tolist()})
        return len(self.json["accessors"]) - 1

    def primitive(self, indices, targets=(), **attributes):
        def listed(arrays):
            return {name: self.accessor(values, "<u2" if "JOINTS" in name else "<f4") for name, values in arrays.items()}

        morphs = {"targets": [listed(target) for target in targets]} if targets else {}
        return {"attributes": listed(attributes), "indices": self.accessor(np.ravel(indices), "<u4"), **morphs}

    def animation(self, name, *channels, interpolation="LINEAR"):
        """Each channel is a node, a path, times and values."""
        self.json.setdefault("animations", []).append({
            "name": name,
            "channels": [{"sampler": i, "target": {"node": node, "path": path}} for i, (node, path, _, _) in enumerate(channels)],
            "samplers": [{"input": self.accessor(times), "output": self.accessor(values), "interpolation": interpolation}
                         for _, _, times, values in channels]})

    def text(self, uri=None):
        uri = uri or "data:application/octet-stream;base64," + base64.b64encode(self.data).decode()
        return json.dumps({**self.json, "buffers": [{"byteLength": len(self.data), "uri": uri}]})

    def binary(self):
        text = json.dumps({**self.json, "buffers": [{"byteLength": len(self.data)}]}).encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(self.data), b"BIN") + self.data
        return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


def still(indices, node=None, **attributes):
    """A file of one mesh in one node."""
    document = Document()
    document.json.update(meshes=[{"primitives": [document.primitive(indices, **attributes)]}],
                         nodes=[{"mesh": 0, **(node or {})}], scenes=[{"nodes": [0]}])
    return document


def grid(cells):
    """The square from -1 to 1 at z = 0, facing +z: positions and triangles."""
    y, x = np.mgrid[: cells + 1, : cells + 1]
    corner = (y * (cells + 1) + x)[:-1, :-1].reshape(-1, 1)
    positions = np.stack([x / cells * 2 - 1, y / cells * 2 - 1, 0 * x], axis=-1).reshape(-1, 3)
    return positions, (corner + [0, 1, cells + 2, 0, cells + 2, cells + 1]).reshape(-1, 3)


def quaternion(axis, angle):
    return [*(np.array(axis) / np.linalg.norm(axis) * np.sin(angle / 2)), np.cos(angle / 2)]


def transform(translation=(0, 0, 0), axis=(0, 0, 1), angle=0, scale=(1, 1, 1)):
    cross = np.cross(np.eye(3), np.array(axis) / np.linalg.norm(axis))
    matrix = np.eye(4)
    matrix[:3, :3] = (np.eye(3) + np.sin(angle) * cross + (1 - np.cos(angle)) * cross @ cross) * scale
    matrix[:3, 3] = translation
    return matrix


def moved(matrices, positions, normals):
    """One matrix for all the vertices, or one for each."""
    matrices = np.broadcast_to(matrices, (len(positions), 4, 4))
    normals = np.einsum("vji,vj->vi", np.linalg.inv(matrices[:, :3, :3]), normals)
    return {"POSITION": np.einsum("vij,vj->vi", matrices[:, :3, :3], positions) + matrices[:, :3, 3],
            "NORMAL": normals / np.linalg.norm(normals, axis=1, keepdims=True)}
