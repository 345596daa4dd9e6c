"""Materials for tests of variant control, and a model of their variants that works by brute force.

The model is written from the tables in the docs, and shares nothing with schema/passes.yaml.
"""

import itertools
import re
from dataclasses import dataclass, field

import yaml


def code(*keywords):
    tests = "".join(f"#ifdef {k}\no.Albedo += {2**i}.0 / 64.0;\n#endif\n" for i, k in enumerate(keywords))
    return f"struct Input {{ float2 uv_MainTex; }};\nvoid surf(Input IN, inout SurfaceOutput o) {{\n{tests}}}\n"


def material(**keys):
    """The text of a Lambert material."""
    return yaml.safe_dump({"lighting": "Lambert", **keys, "code": keys.get("code", code())}, sort_keys=False, width=10**6)


def toggles(names, kind="multi_compile"):
    return [{kind: ["_", name]} for name in names]


def toggled(names, **keys):
    """A material with one pass, whose only keywords are toggles that its code reads."""
    return material(**{"passes": ["meta"], "keywords": toggles(names), "code": code(*names), **keys})


def by_name(items):
    return {item["name"]: item for item in items}


def counts(entry):
    return {p["name"]: p["variants"] for p in entry["passes"]}


def built(output_material):
    """Pass name to the keyword sets that a build wrote."""
    return {p["name"]: {frozenset(v["keywords"]) for v in p["variants"]} for p in output_material["passes"]}


def messages(result, wanted):
    return [d["message"] for d in result["diagnostics"] if d["id"] == wanted]


def one(*keywords):
    return [frozenset([k]) - {"_"} for k in keywords]


def maybe(*keywords):
    return one("_", *keywords)


def times(*factors):
    return [frozenset().union(*parts) for parts in itertools.product(*factors)]


FOGS = ["FOG_LINEAR", "FOG_EXP", "FOG_EXP2"]
FOG, INSTANCING = maybe(*FOGS), maybe("INSTANCING_ON")
BAKED = one("DYNAMICLIGHTMAP_ON") + times(
    one("LIGHTMAP_ON"), maybe("DIRLIGHTMAP_COMBINED"), maybe("DYNAMICLIGHTMAP_ON"), maybe("SHADOWS_SHADOWMASK")
)
GI = maybe("LIGHTPROBE_SH") + BAKED
LIGHTS = one("DIRECTIONAL", "DIRECTIONAL_COOKIE", "POINT", "POINT_COOKIE", "SPOT")
SHADOWED = (
    times(LIGHTS[:2], one("SHADOWS_SCREEN"))
    + times(LIGHTS[2:4], one("SHADOWS_CUBE"), maybe("SHADOWS_SOFT"))
    + times(LIGHTS[4:], one("SHADOWS_DEPTH"), maybe("SHADOWS_SOFT"))
)
UNBAKED = times(maybe("LIGHTPROBE_SH"), maybe("VERTEXLIGHT_ON"))
EXTRA_LIGHTS = maybe("_ADDITIONAL_LIGHTS_VERTEX", "_ADDITIONAL_LIGHTS")
PASSES = {
    "forward_base": times(one("DIRECTIONAL"), UNBAKED + BAKED, maybe("SHADOWS_SCREEN"), FOG, INSTANCING),
    "forward_add": times(LIGHTS, FOG),
    "forward_single": times(GI, maybe("SHADOWS_SCREEN"), EXTRA_LIGHTS, maybe("_SCREEN_SPACE_OCCLUSION"), FOG, INSTANCING),
    "deferred": times(GI, maybe("UNITY_HDR_ON"), INSTANCING),
    "prepass_base": INSTANCING,
    "prepass_final": times(GI, maybe("UNITY_HDR_ON"), FOG, INSTANCING),
    "shadow_caster": times(one("SHADOWS_DEPTH", "SHADOWS_CUBE"), INSTANCING),
    "depth_only": INSTANCING,
    "meta": one("_"),
}
DEFAULT_PASSES = ["forward_base", "forward_add", "deferred", "shadow_caster", "meta"]
REMOVES = {
    "noambient": ["LIGHTPROBE_SH"],
    "novertexlights": ["VERTEXLIGHT_ON", "_ADDITIONAL_LIGHTS_VERTEX", "LIGHTPROBE_SH"],
    "nolightmap": ["LIGHTMAP_ON", "DYNAMICLIGHTMAP_ON"],
    "nodynlightmap": ["DYNAMICLIGHTMAP_ON"],
    "nodirlightmap": ["DIRLIGHTMAP_COMBINED"],
    "noshadowmask": ["SHADOWS_SHADOWMASK"],
    "nofog": FOGS,
    "noinstancing": ["INSTANCING_ON"],
    "noshadow": ["SHADOWS_SCREEN", "SHADOWS_CUBE", "SHADOWS_DEPTH", "SHADOWS_SOFT", "SHADOWS_SHADOWMASK"],
}
OPAQUE_ONLY = ["deferred", "prepass_base", "prepass_final"]
DROPS = {
    "nolightmap": ["meta"],
    "nometa": ["meta"],
    "noforwardadd": ["forward_add"],
    "exclude_path:forward": ["forward_base", "forward_add", "forward_single"],
    "exclude_path:deferred": ["deferred"],
    "exclude_path:prepass": ["prepass_base", "prepass_final"],
    "alpha": OPAQUE_ONLY,
    "decal": OPAQUE_ONLY,
}


def holds(rule):
    """A test of a pass name and a variant. Conditions have Python's own grammar."""
    text = re.sub(r"\b([A-Z_][A-Z0-9_]*)\b", r"('\1' in v)", rule)
    return eval("lambda p, v: " + re.sub(r"pass (==|!=) (\w+)", r"(p \1 '\2')", text))


@dataclass
class Model:
    options: list = field(default_factory=list)
    sets: list = field(default_factory=list)  # of (kind, keywords)
    exclude: list = field(default_factory=list)
    require: list = field(default_factory=list)
    skip: list = field(default_factory=list)
    instances: list = field(default_factory=list)  # of lists of keywords
    usage: list = field(default_factory=list)  # of (pass, keywords)
    passes: list = field(default_factory=lambda: DEFAULT_PASSES)

    def text(self):
        read = [k for kind, keywords in self.sets for k in keywords if k != "_" and kind != "dynamic_branch"]
        keys = {
            "passes": self.passes,
            "keywords": self.options + [{kind: keywords} for kind, keywords in self.sets],
            "exclude": self.exclude,
            "require": self.require,
            "skip": self.skip,
            "instances": {f"i{i}": {"keywords": keywords} for i, keywords in enumerate(self.instances)},
        }
        return material(**{key: value for key, value in keys.items() if value}, code=code(*read))

    def usage_lines(self, name):
        return "".join(f"{name}\t{p}\t{' '.join(sorted(keywords))}\n" for p, keywords in self.usage)

    def in_force(self):
        options = set(self.options) | {option.split(":")[0] for option in self.options}
        if "alpha" in options:
            options.add("noshadow")
        if "finalcolor" in options and "multi_compile_fog" not in options:
            options.add("nofog")
        return options

    def funnel(self, name):
        """The variants after each step, or None when an option drops the pass."""
        options = self.in_force()
        plain = name == "shadow_caster" and "addshadow" not in options
        if any(name in DROPS.get(option, []) for option in options) or (plain and options & {"alpha", "decal"}):
            return None
        sets = [] if plain else [(kind, keywords) for kind, keywords in self.sets if kind != "dynamic_branch"]
        builtin = PASSES[name]
        if name == "forward_add" and "fullforwardshadows" in options:
            builtin = times(LIGHTS + SHADOWED, FOG)
        fade = maybe("LOD_FADE_CROSSFADE") if "dithercrossfade" in options and name != "meta" else one("_")
        declared = times(builtin, fade, *(one(*keywords) for _, keywords in sets))
        spared = {"noshadow"} if name == "shadow_caster" else set() if "forward" in name else {"novertexlights"}
        removed = {k for option in options - spared for k in REMOVES.get(option, [])}
        offered = [v for v in declared if not v & removed]
        active = frozenset().union(*offered)
        required = [holds(r) for r in self.require if set(re.findall(r"\b[A-Z_][A-Z0-9_]*\b", r)) <= active]
        excluded = [holds(rule) for rule in self.exclude + self.skip]
        allowed = [v for v in offered if all(t(name, v) for t in required) and not any(t(name, v) for t in excluded)]
        features = [keywords for kind, keywords in sets if kind == "shader_feature"]
        chosen = {
            frozenset(next((k for k in keywords if k in instance), keywords[0]) for keywords in features) - {"_"}
            for instance in self.instances
        }
        columns = frozenset().union(*features)
        listed = {frozenset(keywords) & active for p, keywords in self.usage if p == name}
        used = [v for v in allowed if (not chosen or v & columns in chosen) and (not self.usage or v in listed)]
        return {"declared": declared, "options": offered, "rules": allowed, "usage": used}

    def funnels(self):
        """By pass. None for a material that matgen must refuse."""
        found = {name: funnel for name in self.passes if (funnel := self.funnel(name))}
        return found if found and all(funnel["rules"] for funnel in found.values()) else None

    def total(self):
        found = self.funnels()
        return found and sum(len(funnel["usage"]) for funnel in found.values())
