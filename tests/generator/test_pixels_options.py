"""The particular thing that each option changes in the picture."""

import numpy as np
import pytest
from PIL import Image

from support.formulas import arriving, diffuse, lerp, unit
from support.studio import (EYE, HEAD_ON, POSITION, SHADOWING, SUNNY, UMBRA, UP, X, Y, Studio, assert_close,
                            shadow_shot)

BULB = {"type": "point", "position": [0.3, 0.2, 2], "color": [1, 2, 3]}
SKY = {"sky": 0.6, "equator": 0.3, "ground": 0.1}
FOG = {"mode": "linear", "start": 0, "end": 10, "color": [0.2, 0.4, 0.6]}  # half fog at the quad
SLANT = np.sqrt(0.5)  # what the directional light of SHADOWING gives


@pytest.fixture
def studio(project):
    studio = Studio(project)
    studio.material("plain")
    return studio


@pytest.mark.parametrize("model", ["Lambert", "Standard"])
def test_noambient_is_black_without_lights(studio, model):
    studio.material("with", lighting=model)
    studio.material("without", options="noambient", lighting=model)
    surroundings = [{"ambient": 0.3}, {"ambient": SKY}, {"ambient": SKY, "path": "single"}, {"ambient": SKY, "path": "deferred"}]
    shots = [{"material": name, **shot} for name in ("with", "without") for shot in surroundings]
    *pictures, lit = studio.draw(*shots, {"material": "without", "lights": [HEAD_ON]}, values={"mg_ReflectionProbe": [1, 1, 1, 1]})
    assert all(picture.min() > 0.2 for picture in pictures[:4])
    assert all(not picture.any() for picture in pictures[4:])
    assert lit.min() > 0.9


def test_noambient_is_black_in_the_default_scene_with_its_lights_off(studio):
    studio.material("without", "o.Albedo = 1; o.Metallic = 0.5; o.Smoothness = 0.8;", "noambient", "Standard")
    studio.project.write("dark.yaml", "lights: []\n")
    for name in "plain", "without":
        studio.project.run("preview", f"{name}.mat.yaml", "--scene", "dark.yaml", "--mesh", "quad", "--size", 8, "-o", f"{name}.png")
    plain, without = (np.array(Image.open(studio.project.folder / f"{name}.png").convert("RGB")) for name in ("plain", "without"))
    assert plain.min() > 50
    assert not without.any()


def test_novertexlights_drops_vertex_lights_and_the_probe(studio):
    studio.material("a", options="novertexlights")
    probe = {"values": {"mg_Probe": [0, 0, 0, 0.7] * 3 + [0] * 16}}
    plain, *without = studio.draw("plain", "a", {"material": "a", "path": "single"}, {"material": "a", **probe},
                                  lights=[{**BULB, "mode": "vertex"}], ambient=0.1)
    assert plain.min() > 0.15
    for picture in without:
        assert_close(picture, 0.1)


def test_each_lightmap_option_ignores_its_own_texture(studio):
    baked, dynamic, ambient = 0.2, 0.05, 0.01
    turn, mask = (0.25 + 0.5) / 0.5, 0.4
    expected = {
        "plain": (baked + dynamic) * turn + mask,
        "nolightmap": ambient + 1,
        "nodynlightmap": baked * turn + mask,
        "nodirlightmap": baked + dynamic + mask,
        "noshadowmask": (baked + dynamic) * turn + 1,
        "noshadow": (baked + dynamic) * turn + 1,
    }
    for option in list(expected)[1:]:
        studio.material(option, options=option)
    direction = [0.5, 0.5, 0.75, 0.5]
    values = {"mg_Lightmap": [baked] * 4, "mg_DynamicLightmap": [dynamic] * 4, "mg_ShadowMask": [mask] * 4,
              "mg_LightmapDirection": direction, "mg_DynamicLightmapDirection": direction}
    pictures = studio.draw(*expected, values=values, ambient=ambient, lights=[{**HEAD_ON, "mask_channel": 1}])
    for picture, value in zip(pictures, expected.values()):
        assert_close(picture, value)


def test_nofog_stays_clear_and_noforwardadd_has_only_the_main_light(studio):
    studio.material("nofog", options="nofog")
    studio.material("noforwardadd", options="noforwardadd")
    clear, one_light = studio.draw({"material": "nofog", "fog": FOG}, "noforwardadd", lights=[HEAD_ON, BULB])
    assert_close(clear, 1 + diffuse(BULB, POSITION, UP))
    assert_close(one_light, 1)


def test_noshadow_and_alpha_receive_no_shadow_and_only_alpha_casts_none(studio):
    solid = "o.Albedo = 1; o.Alpha = 1;"
    studio.material("noshadow", options="noshadow")
    studio.material("alpha", solid, "alpha")
    studio.material("casting", solid, "alpha addshadow")
    studio.material("decal", solid, "decal:blend")
    shadowed = {("noshadow", "plain"): False, ("alpha", "plain"): False, ("decal", "plain"): True,
                ("plain", "noshadow"): True, ("plain", "alpha"): False, ("plain", "casting"): True}
    for picture, dark in zip(studio.draw(*(shadow_shot(*pair) for pair in shadowed)), shadowed.values()):
        assert_close(picture, 0 if dark else SLANT, where=UMBRA)
        assert_close(picture, SLANT, where=SUNNY)


@pytest.mark.parametrize("kind", SHADOWING)
def test_fullforwardshadows_shadows_a_further_light(studio, kind):
    studio.material("full", options="fullforwardshadows")
    shots = [shadow_shot(receiver, "plain", kind) for receiver in ("plain", "full")]
    for shot in shots:
        shot["lights"].insert(0, {**HEAD_ON, "intensity": 0.1})
    plain, full = studio.draw(*shots)
    lit = 0.1 + diffuse(SHADOWING[kind], POSITION, UP)
    assert_close(plain, lit)
    assert_close(full, lit, where=SUNNY)
    assert_close(full, 0.1, where=UMBRA)


CUT_OUT = {"surf": "o.Albedo = 1; o.Alpha = IN.uv_MainTex.x;", "inputs": "float2 uv_MainTex;"}


def test_alphatest_cuts_below_its_property_on_every_path(studio):
    studio.material("a", options="alphatest:_Cut addshadow", **CUT_OUT)
    paths = [{"path": path} for path in ("forward", "single", "deferred", "prepass")]
    *pictures, alpha, depth = studio.draw(
        *paths, {"channel": "alpha"}, {"draw": ["depth_only"], "buffer": "depth"},
        material="a", values={"_Cut": 0.75}, lights=[HEAD_ON, BULB], background=[0, 0, 0, 0])
    kept = X > 0.5
    for picture in pictures:
        assert_close(picture, (1 + diffuse(BULB, POSITION, UP)) * kept[..., None])
    assert_close(alpha, (X + 1) / 2 * kept)
    assert ((abs(depth[..., 0] - 5) < 0.01) == kept).all()


@pytest.mark.parametrize("kind", ["directional", "point"])
def test_a_cut_outs_shadow_has_holes_with_addshadow_or_a_fallback_that_has_it(studio, kind):
    studio.material("ground", options="fullforwardshadows")
    studio.material("own", options="alphatest:_Cutoff addshadow", **CUT_OUT)
    studio.material("lent", options="alphatest:_Cutoff", fallback="own", **CUT_OUT)
    studio.material("solid", options="alphatest:_Cutoff", **CUT_OUT)
    own, lent, solid = studio.draw(*(shadow_shot("ground", caster, kind) for caster in ("own", "lent", "solid")))
    for picture in own, lent:
        assert_close(picture, diffuse(SHADOWING[kind], POSITION, UP), where=UMBRA & (X < -0.12))
        assert_close(picture, 0, where=UMBRA & (X > 0.12))
    assert_close(solid, 0, where=UMBRA)


def test_an_extruded_mesh_grows_and_with_addshadow_its_shadow_does(studio):
    code = "void grow(inout appdata_base v) { v.vertex.xyz += v.normal * 0.5; }"
    studio.material("fat", options="vertex:grow", code=code)
    studio.material("casting", options="vertex:grow addshadow", code=code)
    ball = {"mesh": "sphere", "scale": 0.4}
    seen, *shadows = studio.draw({"material": "fat", "ambient": 1, **ball},
                                 *(shadow_shot("plain", caster, caster_keys=ball) for caster in ("fat", "casting")))
    radius, slanted = np.hypot(X, Y), np.hypot(X * SLANT, Y)
    assert_close(seen, radius < 0.6, where=abs(radius - 0.6) > 0.02)
    for picture, size in zip(shadows, (0.4, 0.6)):
        assert_close(picture, SLANT * (slanted > size), where=abs(slanted - size) > 0.04)


def test_opaque_alpha_is_1_unless_keepalpha(studio):
    studio.material("opaque", "o.Alpha = 0.3;")
    studio.material("kept", "o.Alpha = 0.3;", "keepalpha")
    opaque, kept = studio.draw("opaque", "kept", channel="alpha", lights=[HEAD_ON, BULB], background=[0, 0, 0, 0])
    assert_close(opaque, 1)
    assert_close(kept, 0.3)


def test_blended_modes_mix_with_what_is_behind_and_write_no_depth(studio):
    lit, behind = 0.5 * (1 + diffuse(BULB, POSITION, UP)), np.array([0.1, 0.2, 0.3])
    modes = {"alpha:blend": lerp(behind, lit, 0.25), "decal:blend": lerp(behind, lit, 0.25), "decal:add": behind + lit,
             "alpha:premul": lerp(behind, lit, 0.25)}
    for i, option in enumerate(modes):
        studio.material(f"m{i}", "o.Albedo = 0.5; o.Alpha = 0.25;", option)
    shots = [{"material": f"m{i}", "buffer": buffer} for buffer in ("color", "depth") for i in range(len(modes))]
    pictures = studio.draw(*shots, lights=[HEAD_ON, BULB], background=behind.tolist())
    for picture, expected in zip(pictures, modes.values()):
        assert_close(picture, expected)
    assert all((abs(depth - 5) > 1).all() for depth in pictures[len(modes):])


def test_fog_does_not_brighten_what_a_blended_surface_lets_through(studio):
    studio.material("premul", "o.Albedo = 1; o.Alpha = 0.25;", "alpha:premul")
    studio.material("added", options="decal:add")
    premul, added = studio.draw("premul", "added", lights=[HEAD_ON], fog=FOG, background=FOG["color"])
    fog = np.array(FOG["color"])
    assert_close(premul, lerp(fog, lerp(fog, 1, 0.5), 0.25))
    assert_close(added, fog + 0.5)


def test_finalcolor_changes_every_lights_colour_and_takes_over_fog(studio):
    code = "void tint(Input IN, SurfaceOutput o, inout fixed4 color) { color.rgb *= float3(IN.worldPos.x + 1, o.Gloss, 0); }"
    keys = {"surf": "o.Albedo = 1; o.Gloss = 0.5; o.Emission = 0.2;", "code": code}
    studio.material("a", options="finalcolor:tint", **keys)
    studio.material("foggy", options="finalcolor:tint multi_compile_fog", **keys)
    *clear, foggy = studio.draw("a", {"material": "a", "path": "single"}, {"material": "a", "path": "prepass"}, "foggy",
                                lights=[HEAD_ON, BULB], fog=FOG)
    expected = (1.2 + diffuse(BULB, POSITION, UP)) * np.stack([X + 1, 0.5 + 0 * X, 0 * X], axis=-1)
    for picture in clear:
        assert_close(picture, expected)
    assert_close(foggy, lerp(np.array(FOG["color"]), expected, 0.5))


def test_finalgbuffer_and_finalprepass_change_their_own_paths(studio):
    studio.material("a", options="finalgbuffer:paint finalprepass:turn", code="""
        void paint(Input IN, SurfaceOutput o, inout half4 diffuse, inout half4 specular, inout half4 normal, inout half4 emission) {
            diffuse.r = 0.25;
            emission.g += 2;
            normal.xyz = float3(0.6, 0, 0.8) * 0.5 + 0.5;
        }
        void turn(Input IN, SurfaceOutput o, inout half4 normal) { normal.xyz = float3(0.8, 0, 0.6) * 0.5 + 0.5; }""")
    forward, deferred, prepass = studio.draw({}, {"path": "deferred"}, {"path": "prepass"}, material="a", lights=[HEAD_ON])
    assert_close(forward, 1)
    assert_close(deferred, [0.2, 2.8, 0.8])
    assert_close(prepass, 0.6)


SHOW_VIEW = "half4 LightingView(SurfaceOutput s, half3 l, half3 v, half atten) { return half4(v * _LightColor0.rgb, 1); }"


def test_halfasview_hands_over_each_lights_half_vector(studio):
    studio.material("a", options="halfasview", lighting="View", code=SHOW_VIEW)
    lights = [SHADOWING["directional"], {"type": "point", "position": [-2, 3, 4]}]
    expected = sum(unit(unit(EYE - POSITION) + arriving(light, POSITION)[0]) for light in lights)
    for picture in studio.draw({}, {"path": "single"}, material="a", lights=lights):
        assert_close(picture, expected, atol=0.002)


def test_interpolateview_computes_the_view_direction_at_the_vertices(studio):
    studio.material("pixel", lighting="View", code=SHOW_VIEW)
    studio.material("vertex", options="interpolateview", lighting="View", code=SHOW_VIEW)
    # Scaled up, the quad has vertices 4 apart, and the view lies along an edge between two of them.
    pixel, vertex = studio.draw("pixel", "vertex", lights=[HEAD_ON], scale=[32, 1, 1], position=[2, 0, 0],
                                values={"mg_CameraPosition": [-1, 0, 2, 1]})
    eye = np.array([-1, 0, 2])
    left, right = (unit(eye - POSITION * [0, 1, 0] - [x, 0, 0]) for x in (-2, 2))
    assert_close(pixel, unit(eye - POSITION))
    assert_close(vertex, unit(lerp(left, right, (X[..., None] + 2) / 4)), atol=0.01)
    assert abs(pixel - vertex).max() > 0.1


SHOW_PASS = """
    o.Emission = float3(1, 0, 0);
    #if defined(UNITY_PASS_DEFERRED)
    o.Emission = float3(0, 1, 0);
    #elif defined(UNITY_PASS_PREPASSFINAL)
    o.Emission = float3(0, 0, 1);
    #endif
    """


def test_exclude_path_sends_a_material_down_another_path(studio):
    for path in "forward", "deferred", "prepass":
        studio.material(path, SHOW_PASS, f"exclude_path:{path}")
    expected = {("forward", "deferred"): [0, 1, 0], ("deferred", "deferred"): [1, 0, 0],
                ("deferred", "prepass"): [0, 0, 1], ("prepass", "prepass"): [1, 0, 0]}
    pictures = studio.draw(*({"material": name, "path": path} for name, path in expected))
    for picture, color in zip(pictures, expected.values()):
        assert_close(picture, color)
    assert "[not-built]" in studio.project.run("preview", "forward.mat.yaml", "-o", "a.png", status=1).stderr


def test_meta_lays_out_albedo_or_emission_by_lightmap_uv_unless_nometa(studio):
    surf = "o.Albedo = IN.worldPos * 0.5 + 0.5; o.Emission = 3;"
    studio.material("a", surf)
    studio.material("nometa", surf, "nometa")
    corner = [0.5, 0.5, 0.5, 0]
    albedo, emission, dynamic, flipped = studio.draw(
        {}, {"values": {"mg_MetaControl": [0, 1, 0, 1], "mg_LightmapST": corner}},
        {"values": {"mg_MetaControl": [0, 1, 1, 1], "mg_DynamicLightmapST": corner}},
        {"values": {"mg_MetaControl": [1, 0, 0, -1]}}, material="a", path="meta")
    assert_close(albedo, POSITION * 0.5 + 0.5)
    assert_close(flipped, albedo[::-1])
    for picture in emission, dynamic:
        assert_close(picture, 3 * ((X > 0) & (Y < 0)))
    assert "[not-built]" in studio.project.run("preview", "nometa.mat.yaml", "--path", "meta", "-o", "a.png", status=1).stderr


def test_options_for_the_engine_are_recorded_and_change_no_shader(studio):
    options = ["approxview", "dualforward", "nolppv", "softvegetation"]
    studio.material("a", options=" ".join(options))
    studio.project.build("--pass", "forward_add", "-t", "glsl")
    materials = studio.project.output().materials
    assert sorted(materials["a"]["options"]) == options
    assert materials["a"]["modules"] == materials["plain"]["modules"]
