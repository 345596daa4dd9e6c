"""The work that each built-in keyword does in the picture."""

import numpy as np
import pytest

from support import formulas
from support.formulas import diffuse, lerp, unit
from support.studio import (HEAD_ON, POSITION, SHADOWING, SUNNY, UMBRA, UP, X, Y, Studio, assert_close, shadow_shot)

BULB = {"type": "point", "position": [0.3, 0.2, 1.5], "color": [1, 2, 3], "range": 2}
TORCH = {"type": "spot", "position": [0, 0, 2], "direction": [0, 0, -1], "angle": 50, "inner_angle": 20}
ALL_PATHS = [{"path": path} for path in ("forward", "single", "deferred", "prepass")]
SLANT = np.sqrt(0.5)  # what the directional light of SHADOWING gives


@pytest.fixture
def studio(project):
    studio = Studio(project)
    studio.material("white", options="fullforwardshadows dithercrossfade")
    return studio


def quarters(top_left, top_right, bottom_left, bottom_right):
    """A texture of four greys, and the picture of it on the quad."""
    rows = [[top_left, top_right], [bottom_left, bottom_right]]
    texture = {"pixels": [[[grey] * 4 for grey in row] for row in rows], "filter": "nearest"}
    return texture, np.array(rows)[(Y < 0).astype(int), (X > 0).astype(int)][..., None]


def test_a_point_light_ends_at_its_range_and_a_spot_at_its_cone(studio):
    point, spot = studio.draw({"lights": [BULB]}, {"lights": [TORCH]})
    assert_close(point, diffuse(BULB, POSITION, UP))
    assert_close(point, 0, where=np.linalg.norm(POSITION - BULB["position"], axis=-1) > 2, atol=0)
    assert_close(spot, diffuse(TORCH, POSITION, UP))
    assert_close(spot, 0, where=np.hypot(X, Y) > 2 * np.tan(np.radians(25)), atol=0)


def test_cookies_mask_each_kind_of_light(studio):
    cookie, pattern = quarters(0.1, 0.4, 0.7, 1)
    low = {"type": "point", "position": [0, 0, 0.5]}
    faces = [0.1, 0.2, 0.3, 0.4, 0.5, 0.6]
    lights = [{**HEAD_ON, "cookie": cookie}, {**TORCH, "cookie": cookie}, {**low, "cookie": {"faces": [[f] * 4 for f in faces], "filter": "nearest"}}]
    directional, spot, point = studio.draw(*({"lights": [light]} for light in lights))
    assert_close(directional, pattern)
    assert_close(spot, pattern * diffuse(TORCH, POSITION, UP))
    face = np.select([np.maximum(abs(X), abs(Y)) < 0.5, X > abs(Y), -X > abs(Y), Y > 0], [0.6, 0.1, 0.2, 0.3], 0.4)
    assert_close(point, face[..., None] * diffuse(low, POSITION, UP), where=abs(abs(X) - abs(Y)) > 0.01)


def test_the_main_lights_shadow_has_its_strength_and_ends_with_the_last_cascade(studio):
    shot = shadow_shot("white", "white")
    splits = [[5.5, 9], [2, 5.5], [1, 2, 5.5], [1, 2, 3, 5.5]]
    *full, weak, beyond = studio.draw(
        {**shot, "path": "single"}, *({**shot, "shadow_map": {"splits": each}} for each in splits),
        shadow_shot("white", "white", shadow_strength=0.25), {**shot, "shadow_map": {"splits": [4.9]}})
    for picture, left in [(picture, 0) for picture in full] + [(weak, 0.75), (beyond, 1)]:
        assert_close(picture, SLANT * left, where=UMBRA)
        assert_close(picture, SLANT, where=SUNNY)


@pytest.mark.parametrize("kind", ["point", "spot"])
def test_soft_shadows_have_a_wider_edge_than_hard_ones(studio, kind):
    radius = {"point": 2, "spot": 10}[kind]  # texels; about 0.12 on the ground
    pictures = studio.draw(*(shadow_shot("white", "white", kind, shadows=mode, softness=radius) for mode in ("hard", "soft")))
    hard, soft = (picture[..., 0] / diffuse(SHADOWING[kind], POSITION, UP)[..., 0] for picture in pictures)
    assert (abs(hard - 0.5) < 0.4).sum() < 10
    assert (abs(soft - 0.5) < 0.4).sum() > 100
    assert soft[np.hypot(X, Y) < 0.15].max() < 0.01 and soft[abs(Y) > 0.85].min() > 0.99
    assert soft.mean() == pytest.approx(0.75, abs=0.03)


def test_the_shadow_biases_move_the_caster_away_from_the_light_and_against_its_normal(studio):
    # 0.25 against the normal moves the slanting shadow 0.25 along x. The caster is 4.2 from the ground.
    moved, sunk = studio.draw(shadow_shot("white", "white", normal_bias=0.25), shadow_shot("white", "white", bias=4.5))
    assert_close(moved, SLANT * (np.maximum(abs(X - 0.25), abs(Y)) > 0.5))
    assert_close(sunk, SLANT)


def test_a_light_probe_is_evaluated_for_each_pixels_normal(studio):
    studio.material("bumped", "o.Albedo = 1; o.Normal = float3(IN.worldPos.xy, 1);")
    probe = np.random.default_rng(1).uniform(-0.2, 0.4, (7, 4))
    x, y, z = np.moveaxis(unit(POSITION + UP), -1, 0)
    linear, quadratic = np.stack([x, y, z, 1 + 0 * x], -1), np.stack([x * y, y * z, z * z, z * x], -1)
    expected = linear @ probe[:3].T + quadratic @ probe[3:6].T + (x * x - y * y)[..., None] * probe[6, :3]
    assert expected.min() < 0
    for picture in studio.draw(*ALL_PATHS, material="bumped", ambient=9, values={"mg_Probe": probe.tolist()}):
        assert_close(picture, np.maximum(expected, 0))


def test_vertex_lights_are_diffuse_and_interpolated_from_the_vertices(studio):
    studio.material("shiny", "o.Albedo = 1; o.Gloss = 1; o.Specular = 0.1;", lighting="BlinnPhong")
    lights = [{"type": "point", "mode": "vertex", "position": [x, 0.2, 4], "color": [1 + x, 2, 3]} for x in (-1, 0, 1, 2)]
    # Scaled up, the quad has vertices at x = -2 and 2, and none between.
    pictures = studio.draw({}, {"path": "single"}, material="shiny", lights=lights, scale=[32, 1, 1], position=[2, 0, 0])
    left, right = (sum(diffuse(light, POSITION * [0, 1, 0] + [x, 0, 0], UP) for light in lights) for x in (-2, 2))
    for picture in pictures:
        assert_close(picture, lerp(left, right, (X[..., None] + 2) / 4))


def test_the_reflection_probe_is_read_along_the_mirrored_ray_and_blurs_with_roughness(studio):
    studio.material("mirror", "o.Albedo = 1; o.Metallic = 1; o.Smoothness = _Smoothness; o.Normal = _Normal;", lighting="Standard",
                    properties={"_Smoothness": {"type": "float", "default": 1}, "_Normal": {"type": "vec3", "default": [0, 0, 1]}})
    faces = {"faces": [[grey] * 4 for grey in (0.1, 0.2, 0.3, 0.4, 0.5, 0.6)], "filter": "nearest"}
    normals = {(1, 0, 1): 0.1, (-1, 0, 1): 0.2, (0, 1, 1): 0.3, (0, -1, 1): 0.4, (0, 0, 1): 0.5}
    levels = {"mips": [[level] * 4 for level in range(5)]}
    roughness = [0.2, 0.5, 1]
    pictures = studio.draw(
        *({"values": {"mg_ReflectionProbe": faces, "_Normal": normal}} for normal in normals),
        *({"values": {"mg_ReflectionProbe": levels, "mg_ReflectionParams": [3, 4, 0, 0], "_Smoothness": 1 - r}} for r in roughness),
        material="mirror")
    blurred = [3 * 4 * r * (1.7 - 0.7 * r) / (r**4 + 1) for r in roughness]
    for picture, expected in zip(pictures, [*normals.values(), *blurred]):
        assert_close(picture, expected)


def test_lightmaps_replace_the_ambient_and_have_their_own_uv_sets_and_transforms(studio):
    (baked, pattern), (dynamic, _) = quarters(0.1, 0.2, 0.3, 0.4), quarters(1, 2, 3, 4)
    top_right = {"mg_DynamicLightmap": dynamic, "mg_DynamicLightmapST": [0.5, 0.5, 0.5, 0.5]}
    both = {"mg_Lightmap": baked, "mg_LightmapST": [-1, 1, 1, 0], **top_right}
    uv_sets = [[0, 0, 0, 0], [1, -1, 0, 1], [0.5, 0.5, 0, 0]]
    alone, own_sets, only_dynamic, *together = studio.draw(
        {"values": {"mg_Lightmap": baked}}, {"values": {"mg_Lightmap": baked, "mg_DynamicLightmap": dynamic}, "uv_sets": uv_sets},
        {"values": top_right}, *({**path, "values": both} for path in ALL_PATHS), ambient=9)
    assert_close(alone, pattern)
    assert_close(own_sets, pattern[::-1] + 3)
    assert_close(only_dynamic, 2)
    for picture in together:
        assert_close(picture, pattern[:, ::-1] + 2)


def test_directional_lightmaps_follow_the_bumped_normal(studio):
    studio.material("bumped", "o.Albedo = 1; o.Normal = float3(IN.worldPos.xy, 1);")
    directions = np.array([[0.6, 0, 0.8], [0, -0.8, 0.6]])
    texels = [[*(d * 0.5 + 0.5).tolist(), d[2] * 0.5 + 0.5] for d in directions]
    (picture,) = studio.draw(material="bumped", values={
        "mg_Lightmap": [1, 0, 0, 1], "mg_LightmapDirection": texels[0],
        "mg_DynamicLightmap": [0, 1, 0, 1], "mg_DynamicLightmapDirection": texels[1]})
    half_lambert = (unit(POSITION + UP) @ directions.T * 0.5 + 0.5) / (directions[:, 2] * 0.5 + 0.5)
    assert_close(picture, np.dstack([half_lambert, 0 * X]))


def test_a_light_reads_its_own_channel_of_the_shadow_mask_or_of_the_probe(studio):
    mask = [0.1, 0.2, 0.4, 0.8]
    baked = {"mg_Lightmap": [0, 0, 0, 0], "mg_ShadowMask": mask}
    probed = {"mg_Probe": [0] * 28, "mg_ProbeOcclusion": mask}
    lights = [{**HEAD_ON, "color": [1, 0, 0], "mask_channel": 2}, {**HEAD_ON, "color": [0, 1, 0], "mask_channel": 3},
              {**HEAD_ON, "color": [0, 0, 1]}]
    cases = [("forward", baked, [0.4, 1, 1]), ("forward", probed, [0.4, 1, 1]), ("single", baked, [0.4, 0.8, 1]),
             ("single", probed, [0.4, 0.8, 1]), ("deferred", baked, [0.4, 0.8, 1])]
    *pictures, mixed = studio.draw(*({"path": path, "values": values, "lights": lights} for path, values, _ in cases),
                                   {**shadow_shot("white", "white", mask_channel=1), "values": baked})
    for picture, (*_, expected) in zip(pictures, cases):
        assert_close(picture, expected)
    assert_close(mixed, 0, where=UMBRA)
    assert_close(mixed, SLANT * 0.2, where=SUNNY)


FOGS = {
    "linear": lambda z: np.clip((5 - z) / (5 - 3), 0, 1),
    "exp": lambda z: np.exp(-0.3 * z),
    "exp2": lambda z: np.exp(-((0.3 * z) ** 2)),
}


@pytest.mark.parametrize("mode", FOGS)
def test_fog_follows_eye_depth_and_is_added_once_for_all_lights(studio, mode):
    eye, color = np.array([3, 0, 2]), np.array([0.2, 0.4, 0.6])
    # So large a quad has triangles that reach from the view to behind the camera.
    pictures = studio.draw({}, {"path": "single"}, {"path": "prepass"}, camera={"position": eye.tolist(), "fov": 40}, scale=80,
                           lights=[HEAD_ON, {**HEAD_ON, "intensity": 2}],
                           fog={"mode": mode, "density": 0.3, "start": 3, "end": 5, "color": color.tolist()})
    depth = formulas.dot(formulas.seen_on_plane(eye, 40, len(X)) - eye, -unit(eye))
    for picture in pictures:
        assert_close(picture, lerp(color, 3, FOGS[mode](depth)))


def test_without_hdr_light_buffers_are_logarithmic(studio):
    studio.material("glowing", "o.Albedo = 0.5; o.Emission = float3(0.1, 0.2, 0.3);")
    emission = np.array([0.1, 0.2, 0.3])
    lit = {"lights": [HEAD_ON], "hdr": False}
    linear, encoded, deferred, prepass = studio.draw(
        {"buffer": "gbuffer3"}, {"buffer": "gbuffer3", "hdr": False}, lit, {**lit, "path": "prepass"}, material="glowing", path="deferred")
    assert_close(linear, emission)
    assert_close(encoded, 2**-emission)
    assert_close(deferred, emission + 0.5)
    assert_close(prepass, emission + 0.5)


def test_instances_have_their_own_transforms_and_properties(studio):
    surf = "o.Albedo = _Tint.rgb * _Gain;\n#ifdef INSTANCING_ON\no.Emission = float3(0, 0, 10);\n#endif\n"
    properties = {"_Tint": {"type": "color", "instanced": True}, "_Gain": {"type": "float", "instanced": True, "default": 1}}
    studio.material("many", surf, properties=properties)
    studio.material("singly", surf, "noinstancing", properties=properties)
    instances = [{"position": [-0.5, 0, 0], "scale": [0.5, 1, 1], "values": {"_Tint": [1, 0, 0, 1]}},
                 {"position": [0.5, 0, 0], "rotation": [0, 60, 0], "values": {"_Tint": [0, 1, 0, 1], "_Gain": 3}}]
    forward, deferred, singly = studio.draw("many", {"material": "many", "path": "deferred"}, "singly",
                                            instances=instances, lights=[HEAD_ON, HEAD_ON])
    expected = np.where(X[..., None] < 0, [2, 0, 0], [0, 2 * 3 * np.cos(np.radians(60)), 0])
    assert_close(forward, expected + [0, 0, 10])
    assert_close(deferred, expected + [0, 0, 10])
    assert_close(singly, expected)


def test_cross_fading_levels_share_out_the_pixels_and_fade_their_shadow(studio):
    studio.material("abrupt")

    def fade(share, **keys):
        return {"values": {"mg_LodFade": [share, 0, 0, 0]}, **keys}

    quarter, rest, none, whole, deferred, abrupt, shadow = studio.draw(
        fade(0.25), fade(-0.75), fade(0), fade(1), fade(0.25, path="deferred"), fade(0.25, material="abrupt"),
        shadow_shot("abrupt", "white", caster_keys=fade(0.25)), material="white", lights=[HEAD_ON, HEAD_ON])
    assert_close(quarter.reshape(8, 4, 8, 4, 3).mean(axis=(1, 3)), 2 * 0.25)
    assert_close(quarter + rest, 2)
    assert_close(deferred, quarter)
    assert_close(none, 0)
    assert_close(whole, 2)
    assert_close(abrupt, 2)
    assert shadow[UMBRA].mean() == pytest.approx(SLANT * 0.75, abs=0.07)


def test_in_one_pass_a_light_reaches_only_its_rendering_layers(studio):
    red, green = {**HEAD_ON, "color": [1, 0, 0], "layers": 1}, {**HEAD_ON, "color": [0, 1, 0], "layers": 6}
    blue = {**BULB, "color": [0, 0, 1], "layers": 1 << 31}
    expected = {1: [1, 0, 0], 4: [0, 1, 0], 8: 0, 1 << 31 | 3: [1, 1, 0] + diffuse(blue, POSITION, UP)}
    *pictures, per_vertex = studio.draw(
        *({"values": {"mg_RenderingLayers": layers}} for layers in expected), {"lights": [{**blue, "mode": "vertex"}]},
        path="single", lights=[red, green, blue])
    for picture, color in zip(pictures, expected.values()):
        assert_close(picture, color)
    assert_close(per_vertex, 0)


def test_one_pass_shades_64_lights_none_of_them_directional(studio):
    lights = [{"type": "point", "position": [i % 8 / 4 - 1, i // 8 / 4 - 1, 1], "color": [i / 64, 1, 0.1]} for i in range(64)]
    (picture,) = studio.draw(path="single", lights=lights, ambient=0.5)
    assert_close(picture, 0.5 + sum(diffuse(light, POSITION, UP) for light in lights), rtol=0.001)


def test_screen_space_occlusion_dims_indirect_light_fully_and_direct_light_partly(studio):
    occlusion, visible = quarters(0.2, 0.4, 0.6, 1)
    (picture,) = studio.draw(path="single", ambient=0.5, lights=[HEAD_ON, BULB], scale=3,
                             values={"mg_ScreenOcclusion": occlusion, "mg_OcclusionParams": [0.25, 0, 0, 0]})
    assert_close(picture, 0.5 * visible + (1 + diffuse(BULB, POSITION, UP)) * lerp(1, visible, 0.25))


def test_an_additive_pass_lands_on_exactly_the_pixels_of_the_base_pass(studio):
    studio.material("wavy", options="vertex:wave addshadow", state={"depth_test": "lequal"},
                    passes=["forward_base", {"name": "forward_add", "state": {"depth_test": "equal"}}],
                    code="void wave(inout appdata_full v) { v.vertex.xyz += v.normal * 0.07 * sin(v.vertex.y * 9.1 + _Time.y); }")
    placed = {"rotation": [31, 47, 11], "scale": [1.1, 0.93, 1.07], "position": [0.013, 0.027, -0.3]}
    sun = {"type": "directional", "direction": [0.1, 0.1, -1]}
    once, twice, instanced = studio.draw(
        {"lights": [sun], **placed}, {"lights": [sun, sun], **placed}, {"lights": [sun, sun], "instances": [placed]},
        material="wavy", mesh="sphere", size=96, time=0.7, camera={"position": [0.3, 0.4, 5], "near": 0.01})
    assert (once > 0.1).mean() > 0.3
    assert_close(twice, 2 * once)
    assert_close(instanced, 2 * once)
