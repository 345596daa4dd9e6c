"""What projects and materials put around a surface function: passes, levels, profiles and state."""

import itertools

import numpy as np
import pytest
import yaml

from support.formulas import MODELS, Surface, lerp, shade
from support.project import ROOT
from support.studio import EYE, HEAD_ON, POSITION, UP, X, Y, Studio, assert_close, shadow_shot


@pytest.fixture
def studio(project):
    return Studio(project)


def test_a_projects_own_pass_runs_the_surface_of_either_language(studio):
    studio.project.write("matgen.yaml", """
        pass_files: [engine/passes.yaml]
        globals:
          _Wetness: {type: float, scope: frame, default: 0.5}
          _Id: {type: float, scope: object}
        """)
    studio.project.write("engine/passes.yaml", """
        passes:
          normals:
            default: true
            source: normals.hlsl
            outputs: [color]
            keywords: [multi_compile: [_, SHOW_ID]]
        """)
    studio.project.write("engine/normals.hlsl", """
        void mg_fragment()
        {
            mg_evaluate_surface();
            mg_target0 = float4(mg_surface.Normal * _Wetness, 1.0);
            if (SHOW_ID)
                mg_target0.b = _Id;
        }
        """)
    for language, vector in ("hlsl", "float3"), ("glsl", "vec3"):
        studio.material(language, f"o.Normal = {vector}(3, 0, 4); o.Alpha = IN.worldPos.x;", "alphatest:_Cutoff addshadow",
                        inputs=f"{vector} worldPos;", language=language)
    hlsl, glsl, marked = studio.draw("hlsl", "glsl", {"material": "hlsl", "keywords": ["SHOW_ID"], "values": {"_Id": 7, "_Wetness": 1}},
                                     draw=["normals"])
    kept = (X > 0.5)[..., None]
    assert_close(hlsl, kept * np.array([0.3, 0, 0.4]))
    assert_close(glsl, hlsl)
    assert_close(marked, kept * np.array([0.6, 0, 7]))


def test_a_project_replaces_a_built_in_pass(studio):
    studio.project.write("matgen.yaml", "pass_files: [passes.yaml]\n")
    studio.project.write("passes.yaml", """
        passes:
          forward_add: {path: forward, role: additive, default: true, source: flat.hlsl, outputs: [color], include: [multi_compile_fwdadd]}
        """)
    studio.project.write("flat.hlsl", "void mg_fragment() { mg_target0 = float4(0.0, 0.25, 0.0, 0.0); }\n")
    studio.material("a")
    (picture,) = studio.draw(lights=[HEAD_ON] * 3)
    assert_close(picture, [1, 1.5, 1])


OUTLINES = {
    "hlsl": """
        struct V { float4 pos : SV_POSITION; float side : TEXCOORD0; };
        V inflate(appdata_base v) { V o; o.pos = UnityObjectToClipPos(v.vertex.xyz * _Width); o.side = v.normal.x; return o; }
        fixed4 ink(V i) : SV_Target { return fixed4(i.side > 0, 0, 0.5, 1); }""",
    "glsl": """
        struct V { vec4 position; float side; };
        V inflate(appdata_base v) { return V(UnityObjectToClipPos(v.vertex.xyz * _Width), v.normal.x); }
        vec4 ink(V i) { return vec4(i.side > 0.0, 0, 0.5, 1); }""",
}


@pytest.mark.parametrize("language", OUTLINES)
def test_a_hand_written_pass_outlines_the_surface(studio, language):
    outline = {"name": "outline", "vertex": "inflate", "fragment": "ink", "language": language, "code": OUTLINES[language],
               "state": {"cull": "front"}}
    studio.material("a", passes=["default", outline], properties={"_Width": {"type": "float", "default": 1.6}})
    (picture,) = studio.draw(mesh="sphere", scale=0.5, ambient=1)
    radius = np.hypot(X, Y)
    assert_close(picture, 1, where=radius < 0.48)
    assert_close(picture, np.dstack([X > 0, 0 * X, 0.5 + 0 * X]), where=(radius > 0.52) & (radius < 0.78))
    assert_close(picture, 0, where=radius > 0.82)


def test_a_hand_written_shadow_caster_takes_the_place_of_the_plain_one(studio):
    studio.material("ground")
    caster = {"name": "shadow_caster", "vertex": "shift", "fragment": "nothing", "keywords": ["multi_compile_shadowcaster"], "code": """
        float4 shift(float4 vertex : POSITION) : SV_POSITION { return UnityObjectToClipPos(vertex.xyz * float3(1, 9, 1)); }
        float4 nothing() : SV_Target { return 0; }"""}
    studio.material("a", passes=["default", caster])
    (picture,) = studio.draw(shadow_shot("ground", "a"))
    assert_close(picture, 0, where=abs(X) < 0.35)
    assert_close(picture, np.sqrt(0.5), where=abs(X) > 0.65)


def test_a_profile_takes_the_highest_level_within_its_max_lod(studio):
    studio.project.write("matgen.yaml", "profiles: {middle: {max_lod: 250}, low: {max_lod: 100}}\n")
    lods = [{"lod": 200, "keywords": ["noambient"]},
            {"lod": 100, "lighting": "Unlit", "properties": {"_Grey": {"default": 0.125}}}]
    studio.material("a", "o.Albedo = _Grey;", properties={"_Grey": {"type": "float", "default": 0.5}}, lod=300, lods=lods)
    for flags, expected in ((), 0.5 * 3), (("--profile", "middle"), 0.5), (("--profile", "low"), 0.125):
        assert_close(studio.draw(lights=[HEAD_ON], ambient=2, flags=flags)[0], expected)


def test_extends_keeps_the_code_and_overrides_defaults_options_and_state(studio):
    studio.material("base", "o.Albedo = _Color.rgb * _Gain; o.Alpha = 0.5;", "noambient",
                    properties={"_Color": {"type": "color", "default": [1, 0, 0]}, "_Gain": {"type": "float", "default": 2}})
    studio.project.write("child.mat.yaml", """
        extends: base.mat.yaml
        keywords: [alpha]
        properties: {_Color: {default: [0, 1, 1]}}
        state: {color_mask: rg}
        """)
    base, child = studio.draw("base", "child", lights=[HEAD_ON], ambient=5, background=0.25)
    assert_close(base, [2, 0, 0])
    assert_close(child, [0.125, 1.125, 0.25])


def test_a_profiles_lighting_swap_keeps_what_alpha_meant(studio):
    studio.project.write("matgen.yaml", "profiles: {mobile: {lighting: {Standard: MetallicBlinnPhong}, targets: [essl]}}\n")
    surf = "o.Albedo = float3(1, 0.5, 0.25); o.Metallic = 0.5; o.Smoothness = 0.5; o.Alpha = 0.25;"
    studio.material("swapped", surf, "alpha", "Standard")
    studio.material("written", surf, "alpha", "MetallicBlinnPhong")
    swapped, written = studio.draw("swapped", "written", lights=[HEAD_ON], background=1, flags=("--profile", "mobile"))
    model = MODELS["MetallicBlinnPhong"](Surface(np.array([1, 0.5, 0.25]), 0, 0.5, 0.5))
    assert_close(written, lerp(1, shade(model, POSITION, UP, EYE, [HEAD_ON]), 0.25))
    model.color = model.color * 0.25
    assert_close(swapped, shade(model, POSITION, UP, EYE, [HEAD_ON]) + 0.75 * (1 - model.reflectivity))


def test_keyword_sets_toggles_and_instances_choose_the_code(studio):
    studio.project.write("a.mat.yaml", """
        lighting: Unlit
        keywords: [multi_compile: [LOW, HIGH], shader_feature: GREEN, dynamic_branch: BLUE]
        properties:
          _Green: {type: bool, keyword: GREEN}
          _Level: {type: float, default: 1}
        instances:
          plain: {}
          fancy: {values: {_Green: true, _Level: 3}}
        code: |
          struct Input { float3 worldPos; };
          void surf(Input IN, inout SurfaceOutput o) {
          #if HIGH
              o.Albedo.r = _Level;
          #endif
          #ifdef GREEN
              o.Albedo.g = _Level;
          #endif
              if (BLUE) o.Albedo.b = _Level;
          }
        """)
    pictures = studio.draw({}, {"keywords": ["HIGH"]}, {"instance": "fancy"}, {"values": {"BLUE": 1}})
    for picture, expected in zip(pictures, [0, [1, 0, 0], [0, 3, 0], [0, 0, 1]]):
        assert_close(picture, expected)


@pytest.mark.unsanitized
def test_the_gallery_shows_every_example_and_each_looks_its_own_way(project):
    examples = ROOT / "examples"
    cells = yaml.safe_load((examples / "gallery.yaml").read_text())["sheet"]
    shown = {each["material"] for cell in cells for each in cell.get("objects", [cell])}
    assert shown == {yaml.safe_load(path.read_text())["name"] for path in examples.glob("materials/*.mat.yaml")}
    shots = [{"output": f"{i}.npy", **{k: v for k, v in cell.items() if k != "label"}} for i, cell in enumerate(cells)]
    project.write("scene.yaml", yaml.safe_dump({"size": 32, "shadow_map": {"size": 64}, "floor": None, "background": 0, "shots": shots}))
    result = project.run("preview", examples, "--scene", "scene.yaml", "--profile", "mobile", "--no-cache", "-j1")
    assert "warning" not in result.stderr
    pictures = [np.load(project.folder / shot["output"])[..., :3] for shot in shots]
    assert all(np.isfinite(picture).all() and picture.max() > 0.1 for picture in pictures)
    assert all(abs(a - b).max() > 0.05 for a, b in itertools.combinations(pictures, 2))
