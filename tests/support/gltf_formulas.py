"""The BRDF of glTF 2.0's appendix B and five KHR_materials extensions, as the specifications state it.

Vectors are the last axis."""

from dataclasses import dataclass

import numpy as np

from support.formulas import dot, lerp, unit


def ggx(n, l, v, alpha):
    h, nl, nv = unit(l + v), abs(dot(n, l)), abs(dot(n, v))
    d = alpha**2 * (dot(n, h) > 0) / (np.pi * (dot(n, h) ** 2 * (alpha**2 - 1) + 1) ** 2)
    return d / (2 * (nv * np.sqrt(alpha**2 + (1 - alpha**2) * nl**2) + nl * np.sqrt(alpha**2 + (1 - alpha**2) * nv**2)))


def anisotropic_ggx(n, t, l, v, along, across):
    b, h = np.cross(n, t), unit(l + v)
    d = 1 / (np.pi * along * across * ((dot(h, t) / along) ** 2 + (dot(h, b) / across) ** 2 + dot(h, n) ** 2) ** 2)

    def stretched(w):
        return np.sqrt((along * dot(t, w)) ** 2 + (across * dot(b, w)) ** 2 + dot(n, w) ** 2)

    return d * 0.5 / (abs(dot(n, l)) * stretched(v) + abs(dot(n, v)) * stretched(l))


def charlie(n, l, v, alpha):
    ends = np.array([[21.5473, 3.82987, 0.19823, -1.97760, -4.32054], [25.3245, 3.32435, 0.16801, -1.27393, -4.85967]])
    a, b, c, d, e = lerp(*ends, (1 - alpha) ** 2)

    def curve(x):
        return a / (1 + b * np.maximum(x, 0) ** c) + d * x + e

    def shadowed(x):
        return np.exp(np.where(x < 0.5, curve(x), 2 * curve(0.5) - curve(1 - x)))

    nl, nv = abs(dot(n, l)), abs(dot(n, v))
    distribution = (2 + 1 / alpha) * np.maximum(1 - dot(n, unit(l + v)) ** 2, 0) ** (0.5 / alpha) / (2 * np.pi)
    return distribution / ((1 + shadowed(nv) + shadowed(nl)) * 4 * nv * nl)


def schlick(f0, cosine):
    return f0 + (1 - f0) * (1 - abs(cosine)) ** 5


def albedo(brdf, nv, steps=160):
    """What `brdf(n, l, v)` reflects of a white sky: the midpoint rule over half of the hemisphere,
    with steps that shrink towards the mirror direction."""
    down, around = np.meshgrid(*[(np.arange(steps) + 0.5) / steps] * 2)
    polar, azimuth = down * np.pi / 2, (1 - around**2) * np.pi
    l = np.stack([np.sin(polar) * np.cos(azimuth), np.sin(polar) * np.sin(azimuth), np.cos(polar)], axis=-1)
    values = brdf(np.array([0.0, 0, 1]), l, np.array([np.sqrt(1 - nv**2), 0, nv]))
    return (values * (np.sin(polar) * np.cos(polar) * 2 * around)[..., None]).mean(axis=(0, 1)) * np.pi**2


@dataclass
class Gltf:
    """Its fields are the members of SurfaceOutputGltf, on a surface whose tangent frame is the world's."""

    Albedo: tuple = (0, 0, 0)
    Normal: tuple = (0, 0, 1)
    Emission: tuple = (0, 0, 0)
    Metallic: float = 0
    Smoothness: float = 0
    Clearcoat: float = 0
    ClearcoatSmoothness: float = 0
    ClearcoatNormal: tuple = (0, 0, 1)
    Sheen: tuple = (0, 0, 0)
    SheenSmoothness: float = 0
    Anisotropy: float = 0
    AnisotropyRotation: float = 0
    Ior: float = 1.5
    Specular: float = 1
    SpecularColor: tuple = (1, 1, 1)

    def specular(self, n, l, v):
        alpha = (1 - self.Smoothness) ** 2
        if not self.Anisotropy:
            return ggx(n, l, v, alpha)
        direction = [np.cos(self.AnisotropyRotation), np.sin(self.AnisotropyRotation), 0]
        return anisotropic_ggx(n, unit(np.cross(np.cross(n, direction), n)), l, v, lerp(alpha, 1, self.Anisotropy**2), alpha)

    def base(self, n, l, v):
        color, vh, layer = np.array(self.Albedo), dot(v, unit(l + v)), self.specular(n, l, v)
        f0 = np.minimum(((1 - self.Ior) / (1 + self.Ior)) ** 2 * np.array(self.SpecularColor), 1)
        fresnel = self.Specular * schlick(f0, vh)
        dielectric = (1 - fresnel.max(axis=-1, keepdims=True)) * color / np.pi + fresnel * layer
        return lerp(dielectric, schlick(color, vh) * layer, self.Metallic)

    def sheen(self, n, l, v):
        return charlie(n, l, v, (1 - self.SheenSmoothness) ** 2)

    def coat_share(self, v):
        return self.Clearcoat * schlick(0.04, dot(v, unit(self.ClearcoatNormal)))

    def direct(self, n, l, v):
        """Times pi and the cosine, as support.formulas.shade takes it."""
        material, coat = self.base(n, l, v), unit(self.ClearcoatNormal)
        if max(self.Sheen):
            cosines = np.linspace(0.05, 1, 20)
            reflected = np.interp(dot(n, v), cosines, [albedo(self.sheen, nv, 40)[0] for nv in cosines])
            material = np.array(self.Sheen) * self.sheen(n, l, v) + material * (1 - max(self.Sheen) * reflected)
        layer = ggx(coat, l, v, (1 - self.ClearcoatSmoothness) ** 2) * np.maximum(dot(coat, l), 0)
        return np.pi * lerp(material * np.maximum(dot(n, l), 0), layer, self.coat_share(v))

    def indirect(self, n, v, ambient, reflected):
        assert not ambient and not reflected, "the specifications leave indirect light open"
        return np.array(self.Emission) * (1 - self.coat_share(v))
