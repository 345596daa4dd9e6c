"""The Gltf model: its lobes against Khronos's formulas, its energy, and what each lobe costs."""

import itertools
import json
from dataclasses import asdict, replace

import numpy as np
import pytest

from support import spirv
from support.formulas import dot, lerp, seen_on_plane, shade, unit
from support.gltf_formulas import Gltf, albedo, ggx, schlick
from support.project import FEW, ROOT, find_modules
from support.studio import EYE, POSITION, SIZE, UP, X, Studio, assert_close

LEANING = (0.12, -0.2, 1)
PLASTIC = Gltf(Albedo=(0.8, 0.45, 0.2), Smoothness=0.6, Normal=LEANING, Emission=(0.03, 0.02, 0.01))
METAL = replace(PLASTIC, Metallic=1)
EVERYTHING = replace(PLASTIC, Metallic=0.3, Clearcoat=0.8, ClearcoatSmoothness=0.7, ClearcoatNormal=(-0.2, 0.1, 1), Sheen=(0.1, 0.2, 0.05),
                     SheenSmoothness=0.4, Anisotropy=0.6, AnisotropyRotation=0.7, Ior=1.8, Specular=0.9, SpecularColor=(1, 0.6, 2))
LOBES = {
    "core": [replace(PLASTIC, Smoothness=s, Metallic=m) for s, m in [(0, 0), (0.3, 1), (0.6, 0.5), (0.8, 0), (0.95, 1)]],
    "ior": [replace(PLASTIC, Ior=ior) for ior in (1, 1.33, 2.42, 0)],
    "specular": [replace(PLASTIC, Specular=s, SpecularColor=c) for s, c in [(0, (1, 1, 1)), (0.5, (1, 0.2, 0)), (0.8, (40, 5, 1))]],
    "clearcoat": [replace(METAL, Clearcoat=c, ClearcoatSmoothness=s, ClearcoatNormal=n)
                  for c, s, n in [(1, 0.9, (0, 0, 1)), (0.5, 0.6, (-0.6, 0.2, 2)), (1, 0.1, LEANING)]],
    "sheen": [Gltf(Specular=0, Normal=LEANING, Sheen=(1, 0.5, 0.2), SheenSmoothness=s) for s in (0, 0.4, 0.7)],
    "anisotropy": [replace(METAL, Smoothness=s, Anisotropy=a, AnisotropyRotation=r) for s, a, r in [(0.7, 0.5, 0), (0.6, 1, 0.6), (0.93, 0.7, -2)]],
    "together": [EVERYTHING],
}
SUN = {"type": "directional", "direction": [0.3, 0.1, -1], "color": [1, 0.9, 0.7]}
LOW_SUN = {"type": "directional", "direction": [1, 0, -0.3], "intensity": 2}
BULB = {"type": "point", "position": [-0.8, 0.3, 1.2], "range": 5, "color": [0.5, 1, 2]}
CAMERAS = [([0, 0, 3], 60), ([2, 1.5, 2], 40), ([4, 0, 1], 12)]
WHITE_SKY = {"ambient": 1, "values": {"mg_ReflectionProbe": [1, 1, 1, 1]}}
FAR = {"position": [0, 0, 1000], "height": 2, "near": 990, "far": 1010}
COSINES = (X[0] + 1) / 2  # of the view, in each column of the material `tilted`


def values(surface):
    return {f"_{name}": value for name, value in asdict(surface).items()}


def write_all(studio, name, options="", more="", **keys):
    """A material that takes each member from a property."""
    properties = {name: {"type": "vec3" if isinstance(value, tuple) else "float"} for name, value in values(Gltf()).items()}
    surf = "".join(f"o.{name[1:]} = {name};" for name in properties) + more
    studio.material(name, surf, options, "Gltf", properties=properties, **keys)


@pytest.fixture
def studio(project):
    return Studio(project)


@pytest.fixture
def tilted(studio):
    write_all(studio, "tilted", more="float c = IN.worldPos.x * 0.5 + 0.5; o.Normal = o.ClearcoatNormal = float3(sqrt(1 - c * c), 0, c);")
    return studio


def test_each_lobe_matches_its_specification(studio):
    write_all(studio, "a")
    grid = [(lobe, *case) for lobe in LOBES for case in itertools.product(LOBES[lobe], [SUN, LOW_SUN, BULB], CAMERAS)]
    shots = [{"values": values(surface), "lights": [light], "camera": {"position": eye, "fov": fov}} for _, surface, light, (eye, fov) in grid]
    for picture, (lobe, surface, light, (eye, fov)) in zip(studio.draw(*shots, camera={}, scale=3), grid):
        position = seen_on_plane(eye, fov, SIZE)
        expected = shade(surface, position, unit(surface.Normal), eye, [light])
        inside = abs(position).max(axis=-1) < 2.9
        np.testing.assert_allclose(picture[inside], expected[inside], rtol=0.01, atol=1e-4, err_msg=f"{lobe}: {surface}")


def test_members_that_are_not_written_have_gltfs_defaults_in_both_languages(studio):
    surf = "o.Albedo = {0}(0.8, 0.45, 0.2); o.Smoothness = 0.6; o.Normal = {0}(0.12, -0.2, 1); o.Clearcoat = 1.0; o.ClearcoatSmoothness = 0.7;"
    studio.material("hlsl", surf.format("float3"), lighting="Gltf")
    studio.material("glsl", surf.format("vec3"), lighting="Gltf", inputs="vec3 worldPos;", language="glsl")
    surface = replace(PLASTIC, Emission=(0, 0, 0), Clearcoat=1, ClearcoatSmoothness=0.7)
    for picture in studio.draw("hlsl", "glsl", lights=[SUN], flags=("-t", "essl")):
        assert_close(picture, shade(surface, POSITION, unit(LEANING), EYE, [SUN]))


def test_the_grain_and_the_coats_normal_turn_with_the_mesh(studio):
    studio.material("a", "o.Albedo = 0.8; o.Metallic = 1; o.Smoothness = 0.7; o.Anisotropy = 0.7; o.AnisotropyRotation = 0.3;"
                    "o.Clearcoat = 1; o.ClearcoatSmoothness = 0.6; o.ClearcoatNormal = float3(0.3, 0, 1);", lighting="Gltf")
    (picture,) = studio.draw(rotation=[0, 0, 90], lights=[SUN])
    turned = Gltf((0.8, 0.8, 0.8), Metallic=1, Smoothness=0.7, Anisotropy=0.7, AnisotropyRotation=0.3 + np.pi / 2,
                  Clearcoat=1, ClearcoatSmoothness=0.6, ClearcoatNormal=(0, 0.3, 1))
    assert_close(picture, shade(turned, POSITION, UP, EYE, [SUN]))


def test_every_path_gives_the_forward_picture_and_a_baker_gets_albedo_and_emission(studio):
    write_all(studio, "a")
    lights = [SUN, LOW_SUN, BULB]
    paths = [{"path": path, **light} for light in ({}, WHITE_SKY) for path in ("forward", "single", "deferred")]
    baking = [{"path": "meta", "values": {"mg_MetaControl": control}} for control in ([1, 0, 0, 1], [0, 1, 0, 1])]
    pictures = studio.draw(*paths, *baking, lights=lights, values=values(EVERYTHING))
    for picture in pictures[:3]:
        assert_close(picture, shade(EVERYTHING, POSITION, unit(LEANING), EYE, lights))
    for picture in pictures[4:6]:
        assert_close(picture, pictures[3], rtol=1e-4)
    assert_close(pictures[6], EVERYTHING.Albedo)
    assert_close(pictures[7], np.array(EVERYTHING.Emission) * (1 - 0.8 * 0.04))
    assert "deferred" not in [each["name"] for each in studio.project.json("report")["materials"][0]["passes"]]


def test_probes_and_lightmaps_light_it_as_ambient_does_and_occlusion_dims_only_those(studio):
    write_all(studio, "a", more="o.Occlusion = IN.worldPos.x < 0 ? 0.25 : 1;")
    color = [0.5, 0.3, 0.2]
    surface = replace(EVERYTHING, Emission=(0, 0, 0), Normal=(0, 0, 1), ClearcoatNormal=(0, 0, 1))
    flat, probe, lightmap, sky, sun = studio.draw(
        {"ambient": color}, {"ambient": {"sky": color, "ground": color}}, {"values": {"mg_Lightmap": color + [1]}},
        WHITE_SKY, {"lights": [SUN]}, values=values(surface))
    assert flat.min() > 0.005
    assert_close(probe, flat)
    assert_close(lightmap, flat)
    assert_close(sky, 0.25 * sky[:, ::-1], where=X < 0)
    assert_close(sun, shade(surface, POSITION, UP, EYE, [SUN]))


def test_a_white_furnace_gains_no_energy_and_a_white_dielectric_loses_none(tilted):
    white = Gltf((1, 1, 1))
    extras = [{}, {"Ior": 0}, {"Ior": 2.4, "Specular": 0.5}, {"Sheen": (1, 1, 1)}, {"Anisotropy": 1}, {"SpecularColor": (50, 1, 0)},
              {"Clearcoat": 1}, {"Clearcoat": 1, "Sheen": (1, 0.5, 0), "Anisotropy": 0.5}]
    surfaces = [replace(white, Metallic=m, Smoothness=s, ClearcoatSmoothness=s, SheenSmoothness=s, **extra)
                for extra in extras for m in (0, 1) for s in (0, 0.4, 0.8, 1)]
    for picture, surface in zip(tilted.draw(*({"values": values(each)} for each in surfaces), camera=FAR, **WHITE_SKY), surfaces):
        assert 0 <= picture.min() and picture.max() <= 1 + 1e-5, surface
        if not surface.Metallic and not surface.Clearcoat:
            assert picture[..., 0].min() >= 1 - 1e-5, surface


def test_an_even_sky_is_reflected_as_the_integral_of_each_lobe(tilted):
    cases = []
    for s in 0, 0.3, 0.6, 0.75:
        metal, plastic = Gltf((1, 0.5, 0), Metallic=1, Smoothness=s), Gltf(Smoothness=s, Ior=2, SpecularColor=(1, 0.5, 3))
        sheen, coat = Gltf(Specular=0, Sheen=(1, 1, 1), SheenSmoothness=s), Gltf(Specular=0, Clearcoat=1, ClearcoatSmoothness=s)
        cases += [(metal, metal.base), (plastic, plastic.base), (sheen, sheen.sheen)]
        cases.append((coat, lambda n, l, v, s=s: ggx(n, l, v, (1 - s) ** 2) * schlick(0.04, dot(n, v))))
    for picture, (surface, brdf) in zip(tilted.draw(*({"values": values(each)} for each, _ in cases), camera=FAR, **WHITE_SKY), cases):
        for column in 3, 8, 16, 31:
            assert picture[SIZE // 2, column] == pytest.approx(albedo(brdf, COSINES[column]) * np.ones(3), abs=0.04), surface


def test_the_base_and_the_coat_each_read_the_probe_by_their_own_roughness_and_normal(studio):
    write_all(studio, "a")
    mips = {"mg_ReflectionProbe": {"mips": [[1, 0, 0, 1], [1, 0, 0, 1], [0, 1, 0, 1], [0, 1, 0, 1]]}}
    faces = {"mg_ReflectionProbe": {"faces": [[1, 0, 0, 1], 0, [0, 1, 0, 1], 0, [0, 0, 1, 1], 0], "filter": "nearest"}}
    coated = Gltf((1, 1, 1), Metallic=1, Clearcoat=1, ClearcoatSmoothness=1)
    turned = replace(coated, Smoothness=1, Normal=(0, 1, 1), ClearcoatNormal=(1, 0, 1))
    brushed = Gltf((1, 1, 1), Normal=(1, 0, 1), Metallic=1, Smoothness=1, Anisotropy=1)
    shots = [(coated, mips), (turned, faces), (brushed, faces), (replace(brushed, AnisotropyRotation=np.pi / 2), faces)]
    by_roughness, by_normal, along, across = studio.draw(*({"values": {**values(each), **probe}} for each, probe in shots), camera=FAR)
    assert_close(by_roughness, [0.04, 0.96 * (1 - np.log(2)), 0], rtol=0.1)  # the albedo of GGX at alpha 1
    share = schlick(0.04, np.sqrt(0.5))
    assert_close(by_normal, [share, 1 - share, 0])
    assert_close(along, [0, 0, 1])  # tilted along the grain, some grooves' walls still face the view
    assert_close(across, [1, 0, 0])


def test_the_example_reads_each_of_gltfs_textures_by_its_own_channels_and_uv_set(studio):
    s = replace(EVERYTHING, Normal=unit(LEANING), ClearcoatNormal=unit(EVERYTHING.ClearcoatNormal))
    texels = {
        "BaseColor": [*s.Albedo, 1], "MetallicRoughness": [9, 1 - s.Smoothness, s.Metallic, 9], "Normal": [*(s.Normal + 1) / 2, 9],
        "Emissive": [*s.Emission, 9], "Specular": [9, 9, 9, s.Specular], "SpecularColor": [*s.SpecularColor, 9],
        "Clearcoat": [s.Clearcoat, 9, 9, 9], "ClearcoatRoughness": [9, 1 - s.ClearcoatSmoothness, 9, 9],
        "ClearcoatNormal": [*(s.ClearcoatNormal + 1) / 2, 9], "SheenColor": [*s.Sheen, 9], "SheenRoughness": [9, 9, 9, 1 - s.SheenSmoothness],
        "Anisotropy": [(np.cos(0.7) + 1) / 2, (np.sin(0.7) + 1) / 2, s.Anisotropy, 9]}
    given = {f"_{name}": 1 for name in ("ClearcoatFactor", "ClearcoatRoughnessFactor", "SheenRoughnessFactor", "AnisotropyStrength",
                                        "HasSheen", "HasAnisotropyTexture", "HasSpecularTextures")}
    given.update(_Ior=s.Ior, _EmissiveFactor=[1, 1, 1], _SheenColorFactor=[1, 1, 1])
    for i, (name, texel) in enumerate(texels.items()):  # the first uv set is at the left texel, and the second at the right
        given.update({f"_{name}TexCoord": i % 2, f"_{name}Texture": {"pixels": [[texel, 7][::-1 if i % 2 else 1]], "filter": "nearest"}})
    studio.project.write("a.mat.yaml", (ROOT / "examples/materials/gltf.mat.yaml").read_bytes())
    (picture,) = studio.draw(lights=[SUN], values=given, uv_sets=[[0, 0, 0.25, 0.5], [0, 0, 0.75, 0.5]])
    assert_close(picture, shade(s, POSITION, s.Normal, EYE, [SUN]))


def test_alpha_is_coverage_unless_premultiplied(studio):
    for name, option in ("plain", "alpha"), ("premul", "alpha:premul"):
        write_all(studio, name, option, "o.Alpha = 0.25;")
    plain, premul = studio.draw("plain", "premul", lights=[SUN], background=0.5, values=values(PLASTIC))
    assert_close(plain, lerp(0.5, shade(PLASTIC, POSITION, unit(LEANING), EYE, [SUN]), 0.25))
    faded = replace(PLASTIC, Albedo=tuple(0.25 * np.array(PLASTIC.Albedo)))
    assert_close(premul, shade(faded, POSITION, unit(LEANING), EYE, [SUN]) + 0.5 * 0.75 * 0.96)


# The model with no extension at all, in the library's own terms. It is valid in both languages.
CORE = """
    float highlight(V3 n, float a2, float nv, float nl, V3 h) {
        float nh = dot(n, h);
        V3 aside = h - n * nh;
        float spread = max(dot(aside, aside) + a2 * nh * nh, 1e-12);
        return step(0.0, nh) * a2 / (spread * spread) * 0.5 * nl / (nl * sqrt(MIX(nv * nv, 1.0, a2)) + nv * sqrt(MIX(nl * nl, 1.0, a2)));
    }
    V3 reflectance(SurfaceOutputStandard s, V2 w) { return MIX(V3(0.04, 0.04, 0.04) * w.x + w.y, s.Albedo * w.x + w.y, s.Metallic); }
    float entering(SurfaceOutputStandard s, V2 w) { return (1.0 - s.Metallic) * (1.0 - mg_largest(V3(0.04, 0.04, 0.04) * w.x + w.y)); }
    V4 LightingCore(SurfaceOutputStandard s, V3 v, UnityGI gi) {
        V3 n = normalize(s.Normal), h = mg_safe_normalize(gi.light.dir + v);
        float nv = mg_gltf_view_cosine(n, v), nl = clamp(dot(n, gi.light.dir), 0.0, 1.0), r = mg_gltf_roughness(s.Smoothness);
        float edge = Pow5(1.0 - clamp(dot(v, h), 0.0, 1.0));
        V2 w = V2(1.0 - edge, edge);
        V3 direct = s.Albedo * (entering(s, w) * nl) + reflectance(s, w) * highlight(n, r * r * (r * r), nv, nl, h);
        return V4(direct * gi.light.color + s.Albedo * entering(s, mg_gltf_highlight_albedo(r, nv)) * gi.indirect.diffuse + gi.indirect.specular, 1.0);
    }
    void LightingCore_GI(SurfaceOutputStandard s, UnityGIInput data, inout UnityGI gi) {
        V3 n = normalize(s.Normal);
        float r = mg_gltf_roughness(s.Smoothness);
        gi = UnityGlobalIllumination(data, 1.0, s.Normal);
        gi.indirect.specular = mg_gltf_surroundings(n, data.worldViewDir, r) * reflectance(s, mg_gltf_highlight_albedo(r, mg_gltf_view_cosine(n, data.worldViewDir)));
    }"""
EXTENSIONS = {
    "COAT": "o.Clearcoat = _X.x; o.ClearcoatSmoothness = _X.y; o.ClearcoatNormal = _X.xyz;",
    "SHEEN": "o.Sheen = _X.xyz; o.SheenSmoothness = _X.w;",
    "GRAIN": "o.Anisotropy = _X.x; o.AnisotropyRotation = _X.y;",
    "IOR": "o.Ior = _X.x;",
    "SPECULAR": "o.Specular = _X.w; o.SpecularColor = _X.xyz;",
}


def operations(binary):
    """Whether the optimiser fuses a product with a sum depends on what stands near it, so undo that."""
    negate, extended, fused = 127, 12, 50
    code = spirv.instructions(binary)
    return spirv.code_size(binary) + sum((op == extended and args[3] == fused) - (op == negate) for op, args in code)


@pytest.mark.parametrize("language, vector, mix", [("hlsl", "float", "lerp"), ("glsl", "vec", "mix")])
def test_a_lobe_that_is_not_written_costs_no_instruction(project, language, vector, mix):
    def write(name, lighting, output, code="", more="", keywords=()):
        code += f"""
            struct Input {{ V3 worldPos; }};
            void surf(Input IN, inout {output} o) {{ o.Albedo = _Base.rgb; o.Metallic = _Base.a; o.Smoothness = _X.w; o.Emission = _X.xyz; {more} }}"""
        for width in "234":
            code = code.replace(f"V{width}", vector + width)
        project.write(f"{name}.mat.yaml", json.dumps({
            "lighting": lighting, "language": language, "keywords": [FEW.replace("noambient", ""), "noshadow", *keywords],
            "properties": {"_Base": "vec4", "_X": "vec4"}, "code": code.replace("MIX", mix)}))

    write("core", "Core", "SurfaceOutputStandard", CORE)
    write("never", "Gltf", "SurfaceOutputGltf")
    write("switched", "Gltf", "SurfaceOutputGltf", more="".join(f"if ({name}) {{ {code} }}" for name, code in EXTENSIONS.items()),
          keywords=[{"shader_feature": ["_", *EXTENSIONS]}])
    project.build("-t", "spirv", "--pass", "forward_base,forward_add", "--skip", "DIRECTIONAL_COOKIE,POINT_COOKIE,SPOT", "-j1")
    output = project.output()

    def cost(name, *variant):
        modules = find_modules(output.materials[name], *variant)
        return sum(operations((output.folder / module["files"]["spirv"]).read_bytes()) for module in modules)

    for variant in ("forward_base", "DIRECTIONAL"), ("forward_add", "POINT"):
        core = cost("core", *variant)
        assert cost("never", *variant) <= core and cost("switched", *variant) <= core
        assert all(cost("switched", *variant, name) > core for name in EXTENSIONS)


@pytest.mark.parametrize("name", ["Gltf", "GLTF"])
def test_a_materials_own_model_of_that_name_stays_its_own(studio, name):
    studio.project.write("a.mat.yaml", f"""
        lighting: {name}
        code: |
          struct Input {{ float3 worldPos; }};
          struct Own {{ half3 Albedo, Normal, Emission; half Alpha, Ior; }};
          half4 Lighting{name}(Own s, half3 l, half atten) {{ return 0.25 + s.Ior; }}
          half4 Lighting{name}_PrePass(Own s, half4 light) {{ return 0.5; }}
          void surf(Input IN, inout Own o) {{}}
        """)
    forward, prepass = studio.draw({}, {"path": "prepass"})
    assert_close(forward, 0.25)
    assert_close(prepass, 0.5)
