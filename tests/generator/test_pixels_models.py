"""Each lighting model's pixels against its formula."""

import itertools
import json

import numpy as np
import pytest

from support import formulas
from support.formulas import MODELS, Surface, arriving, cosine, lerp, shade, unit
from support.studio import EYE, HEAD_ON, POSITION, UP, X, Studio, assert_close

ALBEDO, SPECULAR, EMISSION = np.array([0.8, 0.45, 0.2]), np.array([0.2, 0.35, 0.5]), np.array([0.003, 0.002, 0.001])
AMBIENT, REFLECTED = [0.02, 0.03, 0.05], [0.09, 0.06, 0.04]
LEANING = unit([0.12, -0.2, 1])
PROPERTIES = {
    "_Albedo": {"type": "vec3", "default": ALBEDO.tolist()},
    "_Emission": {"type": "vec3", "default": EMISSION.tolist()},
    "_Normal": {"type": "vec3", "default": (2 * LEANING).tolist()},
    "_SpecColor": {"type": "color", "default": SPECULAR.tolist()},
    "_Smoothness": {"type": "float", "default": 0.6},
    "_Metallic": {"type": "float", "default": 0.3},
    "_Alpha": {"type": "float", "default": 0.25},
    "_FresnelStrength": {"type": "float", "default": 0.7},
}
METALLIC = "o.Metallic = _Metallic; o.Smoothness = _Smoothness; o.Occlusion = 0.6;"
OWN_INPUTS = {
    "Lambert": "",
    "BlinnPhong": "o.Specular = _Smoothness; o.Gloss = 0.9;",
    "Standard": METALLIC,
    "StandardSpecular": "o.Specular = _SpecColor.rgb; o.Smoothness = _Smoothness; o.Occlusion = 0.6;",
    "Lit": METALLIC,
    "MetallicBlinnPhong": METALLIC,
}
SUN = {"type": "directional", "direction": [0.3, 0.1, -1], "color": [1, 0.9, 0.7]}
LOW_SUN = {"type": "directional", "direction": [1, 0, -0.3], "intensity": 2}
BULB = {"type": "point", "position": [-0.8, 0.3, 1.2], "range": 5, "color": [0.5, 1, 2]}
TORCH = {"type": "spot", "position": [0, -2, 2], "direction": [0, 1, -1], "angle": 70, "inner_angle": 20, "intensity": 6}
CAMERAS = [([0, 0, 3], 60), ([2, 1.5, 2], 40), ([4, 0, 1], 12)]


@pytest.fixture
def studio(project):
    return Studio(project)


def add_model(studio, name, model, options="", **keys):
    surf = "o.Albedo = _Albedo; o.Emission = _Emission; o.Normal = _Normal; o.Alpha = _Alpha;" + OWN_INPUTS[model]
    studio.material(name, surf, options, model, properties=PROPERTIES, **keys)


def formula(model, smoothness=0.6, metallic=0.3, albedo=ALBEDO):
    return MODELS[model](Surface(albedo, SPECULAR, smoothness, metallic, gloss=0.9, occlusion=0.6, fresnel=0.7))


@pytest.mark.parametrize("model", MODELS)
def test_a_model_matches_its_formula_over_lights_views_and_roughness(studio, model):
    add_model(studio, "a", model)
    finishes = [(0.05, 0), (0.3, 1), (0.55, 0.5), (0.75, 0), (0.88, 1)]
    grid = list(itertools.product([SUN, LOW_SUN, BULB, TORCH], CAMERAS, finishes))
    shots = [
        {"lights": [light], "camera": {"position": eye, "fov": fov}, "values": {"_Smoothness": s, "_Metallic": m}}
        for light, (eye, fov), (s, m) in grid
    ]
    pictures = studio.draw(*shots, camera={}, scale=3, ambient=AMBIENT, values={"mg_ReflectionProbe": REFLECTED + [1]})
    for picture, (light, (eye, fov), finish) in zip(pictures, grid):
        position = formulas.seen_on_plane(eye, fov, len(picture))
        expected = shade(formula(model, *finish), position, LEANING, eye, [light], AMBIENT, REFLECTED) + EMISSION
        assert_close(picture, expected, where=abs(position).max(axis=-1) < 2.9)


@pytest.mark.parametrize(
    "model, paths",
    [
        ("Lambert", "forward single deferred prepass"),
        ("BlinnPhong", "forward single deferred"),
        ("Standard", "forward single deferred"),
        ("StandardSpecular", "forward single deferred"),
        ("Lit", "forward single deferred"),
        ("MetallicBlinnPhong", "forward single"),
    ],
)
def test_every_path_sums_four_lights_to_the_formula(studio, model, paths):
    passes = {"forward": ["forward_base", "forward_add"], "single": ["forward_single"], "deferred": ["deferred"],
              "prepass": ["prepass_base", "prepass_final"]}
    for path in paths.split():  # with no other pass, so that no path can fall back on forward
        add_model(studio, path, model, passes=passes[path])
    lights = [SUN, LOW_SUN, BULB, TORCH]
    pictures = studio.draw(*({"material": path, "path": path} for path in paths.split()),
                           lights=lights, ambient=AMBIENT, values={"mg_ReflectionProbe": REFLECTED + [1]})
    for picture in pictures:
        assert_close(picture, shade(formula(model), POSITION, LEANING, EYE, lights, AMBIENT, REFLECTED) + EMISSION)


def test_blinn_phong_in_the_prepass_tints_its_highlight_by_the_diffuse_light(studio):
    add_model(studio, "a", "BlinnPhong")
    light = {**SUN, "color": [1, 1, 1]}
    (picture,) = studio.draw(path="prepass", lights=[light], values={"_Smoothness": 0.1})
    to_light = arriving(light, POSITION)[0]
    highlight = cosine(LEANING, unit(to_light + unit(EYE - POSITION))) ** 12.8 * 0.9
    assert_close(picture, cosine(LEANING, to_light) * (ALBEDO + SPECULAR * highlight) + EMISSION)


@pytest.mark.parametrize("model", ["BlinnPhong", "Standard", "StandardSpecular", "Lit", "MetallicBlinnPhong"])
def test_transparent_keeps_the_highlight_that_fade_loses(studio, model):
    add_model(studio, "fade", model, "alpha:fade")
    add_model(studio, "premul", model, "alpha:premul")
    add_model(studio, "auto", model, "alpha")
    lights, background = [SUN, BULB], np.array([0.1, 0.2, 0.3])
    clear = {"values": {"_Alpha": 0}}
    fade, premul, auto, clear_fade, clear_premul = studio.draw(
        "fade", "premul", "auto", {"material": "fade", **clear}, {"material": "premul", **clear},
        lights=lights, ambient=AMBIENT, background=background.tolist())

    def lit(diffuse_share):
        shaded = formula(model, albedo=ALBEDO * (diffuse_share if model == "BlinnPhong" else 1))
        if model != "BlinnPhong":
            shaded.color = shaded.color * diffuse_share
        return shade(shaded, POSITION, LEANING, EYE, lights, AMBIENT) + EMISSION

    reflectivity = 0 if model in ("BlinnPhong", "Lit") else formula(model).reflectivity
    assert_close(fade, lerp(background, lit(1), 0.25))
    assert_close(premul, lit(0.25) + background * 0.75 * (1 - reflectivity))
    assert_close(auto, fade if "BlinnPhong" in model else premul)
    assert_close(clear_fade, background)
    assert_close(clear_premul, lit(0) + background * (1 - reflectivity))
    assert lit(0).max() > 0.1


def test_optional_properties_default_to_white_highlights_and_full_fresnel(studio):
    studio.material("phong", "o.Specular = 0.1; o.Gloss = 1;", lighting="BlinnPhong")
    studio.material("lit", "o.Smoothness = 0.5; o.Normal = float3(3, 0, 1);", lighting="Lit")
    phong, lit = studio.draw({"material": "phong", "lights": [SUN]},
                             {"material": "lit", "values": {"mg_ReflectionProbe": [1, 1, 1, 1]}})
    assert_close(phong, shade(formulas.BlinnPhong(Surface(0, 1, 0.1, 0)), POSITION, UP, EYE, [SUN]))
    assert_close(lit, shade(formulas.Lit(Surface(0, 0, 0.5, 0)), POSITION, unit([3, 0, 1]), EYE, [], reflected=1))


def test_unlit_shows_albedo_and_emission_whatever_the_light(studio):
    studio.material("a", "o.Albedo = float3(0.1, 0.2, 0.3); o.Emission = 2;", lighting="Unlit")
    for picture in studio.draw({}, {"lights": [SUN, BULB]}, {"lights": [SUN, BULB], "path": "single"}, ambient=0.5):
        assert_close(picture, [2.1, 2.2, 2.3])


WRAPPED = "s.Albedo * (dot(s.Normal, {0}) * 0.5 + 0.5)"
CUSTOM_GI = """
    void LightingOwn_GI(SurfaceOutput s, UnityGIInput data, inout UnityGI gi) {
        gi = UnityGlobalIllumination(data, 0.5, s.Normal);
    }"""
CUSTOM_FORMS = {
    "light": "half4 LightingOwn(SurfaceOutput s, half3 l, half atten) {"
    f" return half4({WRAPPED.format('l')} * _LightColor0.rgb * atten, 1); }}",
    "light_view": "half4 LightingOwn(SurfaceOutput s, half3 l, half3 v, half atten) {"
    f" return half4({WRAPPED.format('l')} * dot(l, v) * _LightColor0.rgb * atten, 1); }}",
    "gi": "half4 LightingOwn(SurfaceOutput s, UnityGI gi) {"
    f" return half4({WRAPPED.format('gi.light.dir')} * gi.light.color + s.Albedo * gi.indirect.diffuse, 1); }}" + CUSTOM_GI,
    "gi_view": "half4 LightingOwn(SurfaceOutput s, half3 v, UnityGI gi) {"
    f" return half4({WRAPPED.format('gi.light.dir')} * dot(gi.light.dir, v) * gi.light.color"
    " + s.Albedo * gi.indirect.diffuse, 1); }" + CUSTOM_GI,
}


@pytest.mark.parametrize("form", CUSTOM_FORMS)
def test_a_custom_model_gets_each_light_and_the_ambient_once(studio, form):
    studio.material("a", "o.Albedo = _Albedo; o.Normal = _Normal;", lighting="Own", code=CUSTOM_FORMS[form], properties=PROPERTIES)
    expected = ALBEDO * AMBIENT * (0.5 if form.startswith("gi") else 1)
    for light in SUN, BULB, TORCH:
        to_light, color = arriving(light, POSITION)
        by_view = formulas.dot(to_light, unit(EYE - POSITION)) if form.endswith("view") else 1
        expected = expected + ALBEDO * (formulas.dot(LEANING, to_light) * 0.5 + 0.5) * by_view * color
    for picture in studio.draw({}, {"path": "single"}, lights=[SUN, BULB, TORCH], ambient=AMBIENT):
        assert_close(picture, expected)


def test_a_custom_model_brings_its_own_struct_and_deferred_and_prepass_functions(studio):
    studio.project.write("a.mat.yaml", """
        lighting: Own
        code: |
          struct Input { float3 worldPos; };
          struct Own { half3 Albedo, Normal, Emission; half Alpha, Gain; };
          half4 LightingOwn(Own s, UnityGI gi) { return half4(s.Gain * gi.light.color, 1); }
          void LightingOwn_GI(Own s, UnityGIInput data, inout UnityGI gi) { gi = UnityGlobalIllumination(data, 1, s.Normal); }
          half4 LightingOwn_Deferred(Own s, UnityGI gi, out half4 diffuse, out half4 specular, out half4 normal) {
              diffuse = half4(s.Gain, 0, 0, 1);
              specular = 0;
              normal = half4(s.Normal * 0.5 + 0.5, 1.0 / 3);
              return half4(0, gi.indirect.diffuse.g, 0, 1);
          }
          half4 LightingOwn_PrePass(Own s, half4 light) { return half4(0, 0, light.b * s.Gain, 1); }
          void surf(Input IN, inout Own o) { o.Gain += 0.5; }
        """)
    forward, deferred, prepass = studio.draw({}, {"path": "deferred"}, {"path": "prepass"}, lights=[HEAD_ON], ambient=0.2)
    assert_close(forward, 0.5)
    assert_close(deferred, [0.5, 0.2, 0])
    assert_close(prepass, [0, 0, 0.6])


def test_the_g_buffer_holds_what_the_engine_page_says(studio):
    for model in "Standard", "Lit", "BlinnPhong":
        add_model(studio, model, model)
    shots = [{"buffer": f"gbuffer{i}", "channel": channel} for i in range(3) for channel in ("rgb", "alpha")]
    shots += [{"material": model, "buffer": "gbuffer2", "channel": "alpha"} for model in ("Lit", "BlinnPhong")]
    standard = formula("Standard")
    expected = [standard.color, 0.6, standard.f0, 0.6, LEANING * 0.5 + 0.5, 1, 2 / 3, 1 / 3]
    for picture, value in zip(studio.draw(*shots, material="Standard", path="deferred"), expected):
        assert_close(picture, value)


def test_half_and_fixed_have_full_precision_and_range(studio):
    surf = "half big = _Big + IN.worldPos.x; fixed wide = big; o.Albedo = wide - _Big;"
    studio.material("a", surf, lighting="Unlit", properties={"_Big": {"type": "float", "default": 70000}})
    (picture,) = studio.draw(flags=("-t", "essl"))
    assert_close(picture, X, atol=0.01)


IN_HLSL = """
    struct Input { float2 uv_MainTex; float3 viewDir; float3 worldPos; float4 tint : COLOR; float lift; };
    void bend(inout appdata_full v, out Input o) {
        UNITY_INITIALIZE_OUTPUT(Input, o);
        o.lift = sin(v.vertex.y * 5 + _Time.y);
        v.vertex.xyz += v.normal * o.lift * 0.1 + mul(_Skew, v.vertex).xyz;
    }
    void surf(Input IN, inout SurfaceOutputStandard o) {
        fixed4 texel = tex2D(_MainTex, IN.uv_MainTex);
        o.Albedo = lerp(texel.rgb, IN.tint.rgb, frac(IN.worldPos.x));
        o.Normal = UnpackNormal(float4(0.5 + 0.2 * IN.lift, 0.6, 1, 1));
        o.Emission = saturate(IN.viewDir) * 0.1;
        o.Metallic = texel.g;
        o.Smoothness = 0.6;
    }"""
IN_GLSL = """
    struct Input { vec2 uv_MainTex; vec3 viewDir; vec3 worldPos; vec4 tint; float lift; };
    void bend(inout appdata_full v, out Input o) {
        o.tint = v.color;
        o.lift = sin(v.vertex.y * 5.0 + _Time.y);
        v.vertex.xyz += v.normal * o.lift * 0.1 + (_Skew * v.vertex).xyz;
    }
    void surf(Input IN, inout SurfaceOutputStandard o) {
        vec4 texel = texture(_MainTex, IN.uv_MainTex);
        o.Albedo = mix(texel.rgb, IN.tint.rgb, fract(IN.worldPos.x));
        o.Normal = UnpackNormal(vec4(0.5 + 0.2 * IN.lift, 0.6, 1, 1));
        o.Emission = clamp(IN.viewDir, 0.0, 1.0) * 0.1;
        o.Metallic = texel.g;
        o.Smoothness = 0.6;
    }"""


def test_one_material_written_in_both_languages_gives_one_picture(studio):
    properties = {"_MainTex": {"type": "texture2d"}, "_Skew": {"type": "mat4", "default": [0, 0.2] + [0] * 14}}
    for language, code in ("hlsl", IN_HLSL), ("glsl", IN_GLSL):
        keys = {"language": language, "keywords": ["vertex:bend addshadow fullforwardshadows"], "properties": properties, "code": code}
        studio.project.write(f"{language}.mat.yaml", json.dumps(keys))
    shots = [{"material": language, "path": path} for path in ("forward", "single", "deferred") for language in ("hlsl", "glsl")]
    pictures = studio.draw(
        *shots, size=48, mesh="sphere", rotation=[20, 30, 0], scale=[1, 0.8, 1], time=1, vertex_color=[0.2, 0.9, 0.4, 1],
        camera={}, lights=[{**SUN, "shadows": "hard"}, {**TORCH, "shadows": "soft"}],
        ambient={"sky": [0.2, 0.3, 0.4], "equator": 0.1, "ground": [0.1, 0, 0]}, fog={"mode": "exp2", "density": 0.1},
        values={"_MainTex": "checker", "_MainTex_ST": [2, 1, 0.1, 0], "mg_ReflectionProbe": REFLECTED + [1]})
    for hlsl, glsl in zip(pictures[::2], pictures[1::2]):
        assert hlsl.std() > 0.05
        assert_close(glsl, hlsl, rtol=0.002)
