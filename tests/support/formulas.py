"""The lighting models and lights in numpy, from their published formulas. Vectors are the last axis."""

from dataclasses import dataclass

import numpy as np


def dot(a, b):
    return np.sum(np.multiply(a, b), axis=-1, keepdims=True)


def cosine(a, b):
    return np.clip(dot(a, b), 0, 1)


def unit(v):
    return np.asarray(v) / np.sqrt(dot(v, v))


def lerp(a, b, t):
    return a + (b - a) * t


def reflect(ray, normal):
    return ray - 2 * dot(ray, normal) * normal


def arriving(light, position):
    """The direction to a scene's light, and its colour after falloff."""
    color = np.array(light.get("color", [1, 1, 1])) * light.get("intensity", 1)
    if light["type"] == "directional":
        return -unit(light["direction"]), color
    offset = np.array(light["position"]) - position
    distance = np.sqrt(dot(offset, offset))
    color = color * np.clip(1 - (distance / light.get("range", 10)) ** 4, 0, 1) ** 2 / distance**2
    if light["type"] == "spot":
        outer, inner = np.cos(np.radians([light["angle"], light.get("inner_angle", 0.8 * light["angle"])]) / 2)
        color = color * np.clip((dot(-unit(offset), unit(light["direction"])) - outer) / (inner - outer), 0, 1) ** 2
    return unit(offset), color


def diffuse(light, position, normal):
    """What a white Lambert surface shows."""
    to_light, color = arriving(light, position)
    return color * cosine(normal, to_light)


@dataclass
class Surface:
    albedo: np.ndarray
    specular: np.ndarray
    smoothness: float
    metallic: float
    gloss: float = 1
    occlusion: float = 1
    fresnel: float = 1


class Lambert:
    def __init__(self, surface):
        self.s = surface

    def direct(self, n, l, v):
        return self.s.albedo * cosine(n, l)

    def indirect(self, n, v, ambient, reflected):
        return self.s.albedo * ambient


class BlinnPhong(Lambert):
    def direct(self, n, l, v):
        highlight = cosine(n, unit(l + v)) ** (self.s.smoothness * 128) * self.s.gloss
        return super().direct(n, l, v) + self.s.specular * highlight


class Standard:
    def __init__(self, surface):
        self.s = surface
        self.f0, self.reflectivity = self.reflectance()
        self.color = surface.albedo * (1 - self.reflectivity)
        self.rough = 1 - surface.smoothness
        self.grazing = min(surface.smoothness + self.reflectivity, 1)

    def reflectance(self):
        return lerp(0.04, self.s.albedo, self.s.metallic), lerp(0.04, 1, self.s.metallic)

    def direct(self, n, l, v):
        h, a = unit(l + v), max(self.rough**2, 0.002)
        nl, nv, nh, lh = cosine(n, l), abs(dot(n, v)), cosine(n, h), cosine(l, h)
        fd90 = 0.5 + 2 * self.rough * lh**2
        disney = lerp(1, fd90, (1 - nl) ** 5) * lerp(1, fd90, (1 - nv) ** 5)
        ggx = a**2 / (np.pi * ((nh**2 * (a**2 - 1) + 1) ** 2 + 1e-7))
        smith = 0.5 / (nl * (nv * (1 - a) + a) + nv * (nl * (1 - a) + a) + 1e-5)
        schlick = lerp(self.f0, 1, (1 - lh) ** 5)
        return (self.color * disney + np.pi * ggx * smith * schlick) * nl

    def edge(self, n, v):
        return (1 - abs(dot(n, v))) ** 5

    def indirect(self, n, v, ambient, reflected):
        tint = lerp(self.f0, self.grazing, self.edge(n, v)) / (self.rough**4 + 1)
        return (self.color * ambient + reflected * tint) * self.s.occlusion


class StandardSpecular(Standard):
    def reflectance(self):
        return self.s.specular, max(self.s.specular)


class Lit(Standard):
    def direct(self, n, l, v):
        h, a = unit(l + v), self.rough**2
        d = cosine(n, h) ** 2 * (a**2 - 1) + 1.00001
        strength = a**2 / (d**2 * np.maximum(0.1, cosine(l, h) ** 2) * (4 * a + 2))
        return (strength * self.f0 + self.color) * cosine(n, l)

    def edge(self, n, v):
        return self.s.fresnel * (1 - cosine(n, v)) ** 4


class MetallicBlinnPhong(Standard):
    def direct(self, n, l, v):
        highlight = cosine(n, unit(l + v)) ** 2 ** (10 * self.s.smoothness + 1) * self.s.smoothness * 16
        return self.color * cosine(n, l) + self.f0 * highlight

    def indirect(self, n, v, ambient, reflected):
        return (self.color * ambient + self.f0 * reflected * self.s.metallic) * self.s.occlusion


MODELS = {model.__name__: model for model in (Lambert, BlinnPhong, Standard, StandardSpecular, Lit, MetallicBlinnPhong)}


def shade(model, position, normal, eye, lights, ambient=0, reflected=0):
    view = unit(np.asarray(eye) - position)
    color = model.indirect(normal, view, np.asarray(ambient), np.asarray(reflected)) + 0 * position
    for light in lights:
        to_light, arrives = arriving(light, position)
        color = color + model.direct(normal, to_light, view) * arrives
    return color


def seen_on_plane(eye, fov, size):
    """Where each pixel of a camera that looks at the origin, with y up, meets the plane z = 0."""
    forward = -unit(eye)
    right = unit(np.cross(forward, [0, 1, 0]))
    steps = ((np.arange(size) + 0.5) / size * 2 - 1) * np.tan(np.radians(fov) / 2)
    rays = forward + steps[None, :, None] * right - steps[:, None, None] * np.cross(right, forward)
    return np.asarray(eye) - rays * eye[2] / rays[..., 2:]
