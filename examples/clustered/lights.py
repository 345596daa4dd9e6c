"""Prints a preview scene: the example materials among 1,000 lights, which it sorts into clusters."""

import colorsys
import itertools
import json
import math
import random
from typing import Any, NamedTuple

MATERIALS = ["Glazed tiles", "Hammered gold", "Old copper", "Foliage", "Extrusion", "Toon", "Dissolve", "Triplanar rock",
             "Velvet", "glTF", "Hazard decal", "Glass", "Hologram"]
COUNTS, DEPTHS = (16, 8, 16), (8.0, 16.0)
DISTANCE, FOV, ASPECT = 12.0, 30.0, 2.0  # the camera looks down the z axis


class Light(NamedTuple):
    position: tuple[float, float, float]
    range: float
    color: tuple[float, ...]


def scatter(count: int) -> list[Light]:
    chance = random.Random(1)
    return [Light((chance.uniform(-7, 7), chance.uniform(-3.5, 3.5), chance.uniform(-0.6, 1.8)), chance.uniform(0.8, 1.4),
                  tuple(0.06 * part for part in colorsys.hsv_to_rgb(chance.random(), 0.9, 1))) for _ in range(count)]


def cells(shares: list[float], count: int) -> range:
    """Those of `count` that the interval around the shares meets. The outer ones have no end."""
    low, high = (min(max(math.floor(share * count), 0), count - 1) for share in (min(shares), max(shares)))
    return range(low, high + 1)


def cluster(lights: list[Light]) -> dict[str, Any]:
    """The values that clustered.hlsl declares. A light joins each cluster that its bounding box meets."""
    lists: list[list[int]] = [[] for _ in range(math.prod(COUNTS))]
    half_height = math.tan(math.radians(FOV / 2))
    for index, ((x, y, z), reach, _) in enumerate(lights):
        depths = [DISTANCE - z - reach, DISTANCE - z + reach]
        columns, rows = ([0.5 + (middle + side) / (2 * half * depth) for side in (-reach, reach) for depth in depths]
                         for middle, half in ((x, half_height * ASPECT), (y, half_height)))
        slices = [math.log(depth / DEPTHS[0]) / math.log(DEPTHS[1] / DEPTHS[0]) for depth in depths]
        for i, j, k in itertools.product(*map(cells, (columns, rows, slices), COUNTS)):
            lists[(k * COUNTS[1] + j) * COUNTS[0] + i].append(index)
    lengths = [len(each) for each in lists]
    return {"_PointLights": [[*light.position, light.range, *light.color, 1] for light in lights],
            "_Clusters": list(zip(itertools.accumulate(lengths, initial=0), lengths)),
            "_ClusterLights": list(itertools.chain(*lists)), "_ClusterCounts": COUNTS, "_ClusterDepths": DEPTHS}


def scene(lights: list[Light]) -> dict[str, Any]:
    wall = {"material": "glTF", "mesh": "quad", "position": [0, 0, -0.9], "scale": 8, "values": {"_MetallicFactor": 0}}
    balls = [{"material": name, "scale": 0.85, "position": [2.4 * (i % 5 - 2) + 2.4 * (i > 9), 2 * (1 - i // 5), 0]}
             for i, name in enumerate(MATERIALS)]
    return {"preset": "empty", "size": [1024, 512], "draw": ["clustered"], "camera": {"position": [0, 0, DISTANCE], "fov": FOV},
            "ambient": 0.01, "objects": [wall, *balls], "values": cluster(lights)}


if __name__ == "__main__":
    print(json.dumps(scene(scatter(1000))))
