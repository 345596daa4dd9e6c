"""Turns a scene of `matgen preview` into a job for tests/engines/webgpu, by docs/engine.md and the
JSON files alone. The first light is a sun with one cascade, and the others are lamps."""

import numpy as np

from support.bound_draw import shape_of

TEXELS = {"white": (1, 1, 1, 1), "black": (0, 0, 0, 0), "bump": (0.5, 0.5, 1, 1)}


def unit(vector):
    return np.array(vector) / np.linalg.norm(vector)


def look(eye, forward):
    right = unit(np.cross(forward, [0, 1, 0]))
    turn = np.array([right, np.cross(right, forward), -forward])
    return np.block([[turn, -turn @ np.reshape(eye, (3, 1))], [0, 0, 0, 1]])


def transform(placed):
    matrix = np.diag([*[placed.get("scale", 1)] * 3, 1.0])
    matrix[:3, 3] = placed.get("position", 0)
    return matrix


def triangles(shape):
    """The attributes of preview/mesh.h's sphere or plane, by name."""
    columns, rows = (64, 32) if shape == "sphere" else (16, 16)
    corners = [(0, 0), (1, 0), (1, 1), (0, 0), (1, 1), (0, 1)]
    u, v = np.array([((x + i) / columns, (y + k) / rows) for y in range(rows) for x in range(columns) for i, k in corners]).T
    a, b, o = 2 * np.pi * (u - 0.5), np.pi * (v - 0.5), 0 * u
    if shape == "sphere":
        position = normal = [np.sin(a) * np.cos(b), np.sin(b), np.cos(a) * np.cos(b)]
        tangent = [np.cos(a), o, -np.sin(a)]
    else:
        position, normal, tangent = [2 * u - 1, o, 1 - 2 * v], [o, o + 1, o], [o + 1, o, o]
    named = {"position": position, "normal": normal, "tangent": tangent, "color": [o + 1] * 3, "texcoord0": [u, v, o], "texcoord1": [u, v, o]}
    return {name: np.stack([*value, o + 1], axis=1) for name, value in named.items()}


def views(scene):
    """The values of the camera and of the sun, for Direct3D's clip space, which is WebGPU's."""
    camera, (width, height), (reach,) = scene["camera"], scene["size"], scene["shadow_map"]["splits"]
    eye, near, far, tangent = np.array(camera["position"]), camera["near"], camera["far"], np.tan(np.radians(camera["fov"]) / 2)
    forward, shine = unit(camera["target"] - eye), unit(scene["lights"][0]["direction"])
    view = look(eye, forward)
    perspective = np.array([[height / width / tangent, 0, 0, 0], [0, 1 / tangent, 0, 0], [0, 0, far / (near - far), near * far / (near - far)], [0, 0, -1, 0]])
    radius = np.linalg.norm([reach * tangent * width / height, reach * tangent, (reach - near) / 2])
    source = eye + forward * (near + reach) / 2 - shine * (radius + 50)
    from_sun = np.diag([1 / radius, 1 / radius, -1 / (2 * radius + 50), 1]) @ look(source, shine)
    to_uv = np.array([[0.5, 0, 0, 0.5], [0, -0.5, 0, 0.5], [0, 0, 1, 0], [0, 0, 0, 1]])
    return (
        {"mg_ViewProjection": perspective @ view, "mg_View": view, "mg_InverseView": np.linalg.inv(view), "mg_Projection": perspective,
         "mg_CameraPosition": [*eye, 1], "mg_WorldToShadow": [to_uv @ from_sun] * 4, "mg_ShadowSplits": [reach] * 4,
         "mg_ProjectionParams": [-1, near, far, 1 / far], "mg_ScreenParams": [width, height, 1 + 1 / width, 1 + 1 / height]},
        {"mg_ViewProjection": from_sun, "mg_View": look(source, shine), "mg_CameraPosition": [*source, 1]},
    )


def light_values(light):
    return {
        "mg_LightPosition": [*light["position"], 1] if "position" in light else [*-unit(light["direction"]), 0],
        "mg_LightColor": [*light["color"], 1],
        "mg_LightFalloff": [light.get("range", 10) ** -2, 0, 1, 0],
    }


def scene_values(scene):
    lights = [light_values(light) for light in scene["lights"]]
    return {
        **lights[0],
        **{f"{name}s": [light[name] for light in lights] for name in lights[0]},
        "mg_LightCounts": [1, len(lights) - 1, 0, 0], "mg_LightLayers": [[1, 0, 0, 0]] * len(lights), "mg_RenderingLayers": 1,
        "mg_AmbientColor": [*scene["ambient"], 1], "mg_Time": scene.get("time", 0) * np.array([0.05, 1, 2, 3]),
        "mg_ShadowParams": [1, 0, 0, 0], "mg_ShadowBias": [0.03, 0.03, 0, 0], "mg_ProbeOcclusion": [1] * 4,
    }


def block_bytes(block, values):
    """A matrix is given by rows, and an array may be given in part."""
    words = np.zeros(block["size"] // 4, np.int32)
    for member in block["members"]:
        columns, rows = shape_of(member["type"])
        given = np.array(values.get(member["name"], member.get("default") or 0))
        if not given.any():
            continue
        elements = given.astype(np.int32 if member["type"][0] in "iub" else np.float32).view(np.int32).reshape(-1, rows, columns)
        for element, column in np.ndindex(len(elements), columns):
            at = (member["offset"] + element * member.get("stride", 0)) // 4 + 4 * column
            words[at : at + rows] = elements[element, :, column]
    return words.tobytes()


class Job:
    def __init__(self, output, folder):
        self.output, self.folder, self.resources, self.steps, self.known = output, folder, {}, [], {}

    def add(self, content, **spec):
        if content not in self.known:
            name = self.known[content] = f"resource{len(self.known)}"
            (self.folder / name).write_bytes(content)
            self.resources[name] = {"file": name, **(spec or {"bytes": len(content)})}
        return self.known[content]

    def texel(self, name, cube=False):
        return self.add(np.float16(TEXELS[name] * (6 if cube else 1)).tobytes(), size=[1, 1], format="rgba16f", cube=cube)

    def mesh(self, shape):
        named = triangles(shape)
        vertices = np.zeros((len(named["position"]), 16, 4), np.float32)
        for place, attribute in enumerate(self.output.interface["attributes"]):
            vertices[:, place] = named.get(attribute["name"], 0)
        return {"vertices": self.add(vertices.tobytes()), "count": len(vertices)}

    def call(self, name, pass_name, keywords, values, **bind):
        material = self.output.materials[name]
        blocks = {block["name"]: self.add(block_bytes(block, values)) for block in self.output.interface["blocks"] + material["blocks"] if block["size"]}
        textures = {texture["name"]: self.texel(texture["default"]) for texture in material["textures"]}
        return {"material": name, "pass": pass_name, "keywords": " ".join([keywords, *material["default_keywords"]]), "bind": {**blocks, **textures, **bind}}

    def draws(self, placed, pass_name, keywords, values, meshes):
        """One, or none if the material lacks the pass."""
        if pass_name not in [each["name"] for each in self.output.materials[placed["material"]]["passes"]]:
            return []
        matrix, instances = transform(placed), placed.get("instances", [])
        values = {**values, **placed.get("values", {}), "mg_ObjectToWorld": matrix, "mg_WorldToObject": np.linalg.inv(matrix)}
        bind = {"mg_ShadowMap": "shadows", "mg_ReflectionProbe": self.texel("black", cube=True)}
        if instances:
            matrices = [matrix @ transform(instance) for instance in instances]
            values |= {"mg_InstanceToWorld": matrices, "mg_WorldToInstance": np.linalg.inv(matrices)}
            (block,) = [each for each in self.output.materials[placed["material"]]["blocks"] if each["name"] == "MatgenInstanceProperties"]
            bind[block["name"]] = self.add(block_bytes(block, {name: [each["values"][name] for each in instances] for name in instances[0]["values"]}))
            keywords += " INSTANCING_ON"
        return [{**self.call(placed["material"], pass_name, keywords, values, **bind), **meshes[placed["mesh"]], "instances": len(instances) or 1}]

    def draw_scene(self, scene):
        """Objects are drawn in the scene's order, into the file `picture`."""
        shared, (camera, sun), meshes = scene_values(scene), views(scene), {shape: self.mesh(shape) for shape in ("sphere", "plane")}
        if scene.get("path") == "single":
            passes = [("forward_single", "SHADOWS_SCREEN _ADDITIONAL_LIGHTS", {})]
        else:
            lamps = [("forward_add", "POINT", light_values(light)) for light in scene["lights"][1:]]
            passes = [("forward_base", "DIRECTIONAL SHADOWS_SCREEN", {}), *lamps, ("outline", "", {})]
        self.resources |= {
            "shadows": {"size": [scene["shadow_map"]["size"]] * 2, "format": "depth"},
            "depth": {"size": scene["size"], "format": "depth"},
            "color": {"size": scene["size"], "format": "rgba16f", "save": "picture"},
        }
        cast = [draw for placed in scene["objects"] for draw in self.draws(placed, "shadow_caster", "SHADOWS_DEPTH", shared | sun, meshes)]
        lit = [draw for placed in scene["objects"] for name, keywords, light in passes for draw in self.draws(placed, name, keywords, shared | camera | light, meshes)]
        self.steps += [{"depth": "shadows", "draws": cast}, {"color": "color", "clear": scene["background"], "depth": "depth", "draws": lit}]
