"""Reading Unity's .shader files."""

import json
import subprocess
import sys

import pytest

from support.project import FEW, MATGEN, ROOT, find_modules, find_pass
from support.shader_values import read_picture
from support.shaderlab import STAGES, SURF, built, hand_written, place, shader, surface

BARK_CODE = """
sampler2D _MainTex; // the bark
struct Input { float2 uv_MainTex; };
void surf(Input IN, inout SurfaceOutput o) {
    fixed4 c = tex2D(_MainTex, IN.uv_MainTex) * _Tint;
#if MOSS
    c.g += _Moss;
#endif
    o.Albedo = c.rgb;
    o.Alpha = c.a;
}
"""
BARK = f"""Shader "Wood/Bark" {{
    Properties {{
        _MainTex ("Bark", 2D) = "white" {{}}
        _Tint ("Tint", Color) = (1, .5, 0.25)
        _Moss ("Moss", Range(0, 2)) = 0.5
    }}
    SubShader {{
        Tags {{ "Queue" = "AlphaTest" }}
        LOD 150
        Cull Off
        CGPROGRAM
        #pragma surface surf BlinnPhong alphatest:_Cut addshadow {FEW}
        #pragma shader_feature MOSS
        {BARK_CODE}
        ENDCG
    }}
    Fallback "Diffuse"
}}
"""
BARK_TWIN = {
    "name": "Wood/Bark",
    "lighting": "BlinnPhong",
    "keywords": [{"alphatest": "_Cut"}, "addshadow", FEW, {"shader_feature": "MOSS"}],
    "properties": {
        "_MainTex": {"type": "texture2d", "default": "white", "label": "Bark"},
        "_Tint": {"type": "color", "default": [1, 0.2140411, 0.05087609, 1], "label": "Tint"},
        "_Moss": {"type": "float", "range": [0, 2], "default": 0.5, "label": "Moss"},
    },
    "tags": {"Queue": "AlphaTest"},
    "lod": 150,
    "state": {"cull": "off"},
    "fallback": "Diffuse",
    "code": BARK_CODE,
}


def load(project, text, *flags):
    """The material's JSON and the build's diagnostics."""
    project.write("a.shader", text)
    diagnostics = project.build("a.shader", "-t", "glsl", *flags)["diagnostics"]
    return project.output().material, diagnostics


def names(material):
    return [each["name"] for each in material["passes"]]


def keyword_sets(material, name):
    return {frozenset(variant["keywords"]) for variant in find_pass(material, name)["variants"]}


def test_a_shader_builds_exactly_as_its_yaml_twin(project):
    project.write("a.shader", BARK)
    project.write("b.mat.yaml", json.dumps(BARK_TWIN))
    assert built(project, "a.shader", output="a") == built(project, "b.mat.yaml", output="b")


def test_files_as_people_save_them_build_alike(project):
    clean = BARK.encode()
    shouted = clean
    for word in b"Shader Properties Tags LOD Cull Off Fallback Color Range 2D CGPROGRAM ENDCG".split():
        shouted = shouted.replace(b" " + word, b" " + word.swapcase())
    forms = {
        "bom and crlf.shader": b"\xef\xbb\xbf" + clean.replace(b"\n", b"\r\n"),
        "cr.shader": clean.replace(b"\n", b"\r").rstrip(),
        "\u00e9t\u00e9/CASE.SHADER": shouted.replace(b"SubShader", b"subshader"),
        "bytes.shader": b"/* \xff\x00 \" */" + clean.replace(b"the bark", b"\xc4\xe3\x00 ENDCG \" /*"),
        "tabs.shader": clean.replace(b"    ", b"\t").replace(b"LOD ", b"LOD\xc2\xa0"),
        "pragmas.shader": clean.replace(b"#pragma shader", b"// #pragma multi_compile A B\n# pragma shader").replace(
            b"alphatest:_Cut", b"alphatest : _Cut /* alpha */ \\\n"
        ),
    }
    project.write("clean.shader", clean)
    expected = built(project, "clean.shader")
    for name, content in forms.items():
        project.write(name, content)
        assert built(project, name) == expected, name


def test_old_and_rare_forms_build_as_the_plain_ones(project):
    plain = shader("ZTest LEqual Cull Back Blend Off\n" + surface(), around='Fallback "Diffuse"')
    forms = {
        "fallback": plain.replace('"Diffuse"', '"Diffuse", 1'),
        "nested": plain.replace("ZTest", "/* a /* b */ c /* /**/ */ */ ZTest"),
        "unnested": plain.replace("ZTest", "/* a /* b */ ZTest").replace("Cull", "/* c */ Cull"),
        "lines": '#line 1 "a"\n' + plain.replace("Cull", "\n  # LINE 7\nCull"),
        "switches": plain.replace("LEqual", "On").replace("Back", "True").replace("Blend Off", "Blend False"),
    }
    project.write("plain.shader", plain)
    expected = built(project, "plain.shader")
    for name, text in forms.items():
        project.write(f"{name}.shader", text)
        assert built(project, f"{name}.shader") == expected, name


def test_a_warning_or_error_outside_a_program_is_passed_on(project):
    text = shader("#warning it's \"old\n" + surface())
    _, (warning,) = load(project, text)
    assert (warning["severity"], warning["message"]) == ("warning", "#warning it's \"old")
    assert (warning["line"], warning["column"]) == place(text, "#warning")
    project.write("a.shader", text.replace("#warning", "#error"))
    assert project.error("a.shader")["message"] == "#error it's \"old"


def test_properties_keep_their_types_hints_and_keywords(project):
    properties = """
        [Header(Wind, and rain)] [Space] [Space(8)] [PowerSlider(3)] _A ("A // b", Range(-1, 1e1)) = -.5f
        [Toggle] _Wet ("", Float) = 1
        [Toggle(SNOW)] _Snow ("", Int) = 0
        [ToggleOff] _Shine ("", Float) = 1
        [KeywordEnum(None, Two Sided)] _Mode ("", Float) = 0
        [Enum(Off, 0, On, 1)] [MyDrawer(a[0])] _Count ("two
lines", Integer) = 3
        [HDR] [HideInInspector] _V ("", Vector) = (1, 2, 3, 4)
        [NoScaleOffset] _Sky ("", Cube) = "" { TexGen CubeReflect }
        _Volume ("", 3D) = "black" {}
        _Pages ("", 2DArray) = "" {}
        _Wet ("again", Color) = (0, 0, 0, 0)
        _Old ("caf\xe9", Float) = 2
    """
    pragmas = "".join(f"#pragma multi_compile {name}\n" for name in "_WET_ON SNOW _SHINE_OFF _MODE_NONE".split())
    material, diagnostics = load(project, shader(surface(pragmas=pragmas), properties).encode("latin-1"))
    found = {each["name"]: each for each in material["properties"]}
    assert [each["type"] for each in found.values()] == (
        "float float float float float int vec4 cubemap texture3d texture2d_array float".split()
    )
    assert (found["_A"]["default"], found["_A"]["range"], found["_A"]["label"]) == (-0.5, [-1, 10], "A // b")
    assert found["_A"]["editor"] == {"header": "Wind, and rain", "space": True, "space_2": 8, "power_slider": 3}
    assert found["_Count"]["editor"] == {"enum": ["Off", 0, "On", 1], "my_drawer": "a[0]"}
    assert found["_V"]["editor"] == {"hdr": True, "hide_in_inspector": True}
    assert (found["_Count"]["label"], found["_Old"]["label"]) == ("two lines", "caf\xe9")
    assert {name: each["keywords"] for name, each in found.items() if "keywords" in each} == {
        "_Wet": ["_", "_WET_ON"],
        "_Snow": ["_", "SNOW"],
        "_Shine": ["_SHINE_OFF", "_"],
        "_Mode": ["_MODE_NONE", "_MODE_TWO_SIDED"],
    }
    assert [d["id"] for d in diagnostics] == ["repeated-key", "encoding"]


def test_a_toggle_makes_variants_only_where_a_pragma_declares_its_keyword(project):
    levels = "LOD 200\n" + surface("noshadow", pragmas="#pragma shader_feature _A_ON")
    project.write("a.shader", shader(levels, '[Toggle] _A ("", Float) = 1 [Toggle] _B ("", Float) = 1',
                                     around=f"SubShader {{ {surface('noshadow')} }}"))
    for max_lod, driven, variants in [(200, [["_", "_A_ON"], None], 2), (100, [None, None], 1)]:
        project.write("matgen.yaml", f"profiles: {{p: {{max_lod: {max_lod}}}}}\n")
        project.build("--profile", "p", "-t", "glsl")
        material = project.output("matgen-out/p").material
        assert [each.get("keywords") for each in material["properties"]] == driven
        assert len(keyword_sets(material, "forward_base")) == variants


def test_render_state_reaches_the_pass(project):
    commands = """
        Cull [_Cull] ZWrite Off ZTest GEqual Offset -1, [_Units] ColorMask RB AlphaToMask On
        Blend SrcAlpha OneMinusSrcAlpha, Zero One BlendOp RevSub, Max
        Stencil { Ref 2 ReadMask 3 WriteMask 4 Comp NotEqual Pass IncrSat Fail Invert ZFailFront DecrWrap }
    """
    properties = '_Cull ("", Float) = 1 _Units ("", Float) = 2'
    project.write("a.shader", shader(commands + surface(), properties))
    state = {
        "cull": "_Cull", "depth_write": False, "depth_test": "gequal", "offset": [-1, "_Units"],
        "color_mask": "rb", "alpha_to_coverage": True, "blend_op": ["rev_sub", "max"],
        "blend": ["src_alpha", "one_minus_src_alpha", "zero", "one"],
        "stencil": {"ref": 2, "read_mask": 3, "write_mask": 4, "compare": "not_equal", "pass": "incr_sat",
                    "fail": "invert", "depth_fail": "decr_wrap"},
    }
    twin = {"lighting": "Lambert", "keywords": FEW, "state": state, "code": SURF,
            "properties": {"_Cull": {"type": "float", "default": 1}, "_Units": {"type": "float", "default": 2}}}
    project.write("b.mat.yaml", json.dumps(twin))
    ours, twins = (find_pass(built(project, name, output=name[0])[0], "forward_base")["state"]
                   for name in ("a.shader", "b.mat.yaml"))
    assert ours == twins and ours["stencil_depth_fail"] == "decr_wrap"


def test_passes_come_in_draw_order_each_with_the_state_before_it(project):
    body = (
        "Pass { ColorMask 0 }\nCull Front\n" + surface("alpha:fade") + "Cull Back\n" + surface("alpha:fade")
        + hand_written('Name "Rim light" Tags { "LightMode" = "ForwardAdd" "A" = "b" } Cull Off') + "ZTest Less\n"
    )
    material, _ = load(project, shader(body))
    assert [(p["name"], p["kind"], p["state"]["cull"]) for p in material["passes"]] == [
        ("pass_1", None, "back"),
        ("forward_base", "forward_base", "front"),
        ("forward_base_2", "forward_base", "back"),
        ("Rim_light", "forward_add", "off"),
    ]
    assert {p["state"]["depth_test"] for p in material["passes"]} == {"less"}
    assert material["editor"]["pass_tags"] == {"Rim_light": {"LightMode": "ForwardAdd", "A": "b"}}
    assert "gl_Position" in project.output().text(find_modules(material, "pass_1")[0])


def test_a_pass_without_a_program_or_commands_draws_white(project):
    project.write("a.shader", shader("Pass { ColorMask RB }"))
    project.run("preview", "a.shader", "--preset", "empty", "--mesh", "quad", "--size", 1, "-o", "a.pfm")
    assert read_picture(project.folder / "a.pfm") == [[(1, 0, 1)]]


def test_a_hand_written_caster_replaces_the_plain_one_and_skips_only_its_own_variants(project):
    pragmas = "#pragma multi_compile __ A\n#pragma multi_compile_local_fragment _ B"
    caster = hand_written(
        'Tags { "LightMode" = "ShadowCaster" }', pragmas + "\n#pragma multi_compile_shadowcaster\n#pragma skip_variants A"
    )
    material, _ = load(project, shader(surface("noshadow", pragmas=pragmas + "\n#pragma skip_variants B") + caster))
    assert names(material) == ["forward_base", "shadow_caster"]
    assert keyword_sets(material, "forward_base") == {frozenset({"DIRECTIONAL"}), frozenset({"DIRECTIONAL", "A"})}
    assert keyword_sets(material, "shadow_caster") == {
        frozenset({shadow, *b}) for shadow in ("SHADOWS_DEPTH", "SHADOWS_CUBE") for b in ([], ["B"])
    }


def test_include_blocks_and_categories_reach_the_programs_inside(project):
    text = f"""Shader "Test" {{
        HLSLINCLUDE
        #error only for HLSLPROGRAM
        ENDHLSL
        Category {{
            Tags {{ "Queue" = "Overlay" Kind = Outer }} Cull Off
            SubShader {{
                Tags {{ "Kind" = "Inner" }}
                {surface(code="")}
                {hand_written("CGINCLUDE" + STAGES + "ENDCG", code="")}
                {hand_written(code="")}
            }}
        }}
        CGINCLUDE
        #pragma multi_compile ONE TWO
        {SURF}
        ENDCG
    }}"""
    material, _ = load(project, text)
    assert material["tags"] == {"Queue": "Overlay", "Kind": "Inner"}
    assert find_pass(material, "forward_base")["state"]["cull"] == "off"
    assert keyword_sets(material, "pass_3") == {frozenset({"ONE"}), frozenset({"TWO"})}


def test_the_first_subshader_that_can_work_within_the_lod_is_built(project):
    levels = [(600, surface("tessellate:edges")), (300, surface()), (300, surface()), (400, surface()),
              (100, surface()), (50, "Pass { SetTexture [_MainTex] { combine texture } }")]
    text = 'Shader "Test" {' + "".join(
        f'SubShader {{ LOD {lod} Tags {{ "N" = "n{i}" }}\n{body}}}\n' for i, (lod, body) in enumerate(levels)
    ) + "}"
    material, diagnostics = load(project, text)
    assert (material["lod"], material["tags"]) == (300, {"N": "n1"})
    assert sorted(d["line"] for d in diagnostics if d["id"] == "subshader") == [
        place(text, word)[0] for word in ("tessellate", "LOD 400", "SetTexture")
    ]
    project.write("matgen.yaml", "profiles: {low: {max_lod: 200}}\n")
    project.build("--profile", "low", "-t", "glsl")
    assert project.output("matgen-out/low").material["tags"] == {"N": "n4"}


def test_what_the_engine_must_do_itself_is_recorded_and_said(project):
    body = 'GrabPass { "_Behind" } ZClip Off Lighting Off\n' + surface(pragmas="#pragma only_renderers d3d11")
    material, diagnostics = load(
        project, shader(body + 'UsePass "Other/OUTLINE" GrabPass {}', around='CustomEditor "Gui" Dependency "A" = "B"')
    )
    assert material["editor"] == {
        "custom_editor": "Gui",
        "dependencies": {"A": "B"},
        "grab_passes": [{"texture": "_Behind", "position": 0}, {"texture": "_GrabTexture", "position": 1}],
        "use_passes": [{"pass": "Other/OUTLINE", "position": 1}],
        "commands": ["ZClip Off"],
        "pragmas": ["only_renderers d3d11"],
    }
    assert sorted(d["id"] for d in diagnostics) == ["ignored"] + ["recorded"] * 4


def test_what_is_harmless_in_unity_is_no_error(project):
    options = "noshadw exclude_path:defferred noshadow fullforwardshadows alpha:premul alpha:fade"
    pragmas = "#pragma multi_compile_instancing\n#pragma multi_compile_fog\n#pragma multi_compile __\n#pragma whatever"
    text = shader("ZTest [_Global]\n" + surface(options, pragmas=pragmas)) + "}"
    material, diagnostics = load(project, text)
    assert material["blending"] == "fade"
    assert keyword_sets(material, "forward_base") == {frozenset({"DIRECTIONAL"})}
    said = {(d["line"], d["column"]): d["message"] for d in diagnostics}
    assert "did you mean 'noshadow'" in said[place(text, "noshadw")]
    assert "did you mean 'deferred'" in said[place(text, "exclude_path:deff")]
    for word in ("fullforward", "alpha:fade", "multi_compile_inst", "multi_compile_fog", "whatever", "_Global"):
        assert place(text, word) in said, word


BAD = {
    "tessellation": (shader(surface("tessellate:f tessphong:_P")), "tessellate", "unsupported", "tessellation"),
    "ray tracing": (shader(surface() + "Pass { HLSLPROGRAM\n#pragma raytracing main\nENDHLSL }"), "raytracing", "unsupported", "ray tracing"),
    "geometry": (shader(surface() + hand_written(pragmas="#pragma geometry g")), "geometry", "unsupported", "geometry"),
    "fixed": (shader(surface() + "Pass { Color (1,0,0,1) Material { } }"), "Pass {", "unsupported", "fixed-function"),
    "terrain": (shader(surface(code='#include "TerrainEngine.cginc"' + SURF)), '"Terrain', "unsupported", "terrain"),
    "trees": (shader(surface(code='#include "SpeedTreeCommon.cginc"' + SURF)), '"Speed', "unsupported", "trees"),
    "glsl": (shader(surface() + "Pass { GLSLPROGRAM ENDGLSL }"), "GLSLPROGRAM", "unsupported", "GLSLPROGRAM"),
    "command": (shader("ZWrit Off\n" + surface()), "ZWrit", "shaderlab", "did you mean 'ZWrite'"),
    "value": (shader("Cull Bak\n" + surface()), "Bak", "unknown-value", "did you mean 'back'"),
    "type": (shader(properties='_A ("", Colour) = 1'), "Colour", "shaderlab", "property type"),
    "quote": (shader(properties='_A ("a, Float) = 1\n_B ("b", Float) = 1'), '"a, F', "shaderlab", "not closed"),
    "endcg": (shader().replace("ENDCG", ""), "CGPROGRAM", "shaderlab", "no ENDCG"),
    "brace": (shader()[:-2], "Shader", "shaderlab", "closing '}'"),
    "model": (shader("CGPROGRAM\n#pragma surface surf\nENDCG"), "surface", "shaderlab", "lighting model"),
    "code": (shader(surface(code=SURF.replace("0.5", "\n\t\t  missing"))), "missing", None, "missing"),
    "common": (shader("CGINCLUDE\n\t#error here\nENDCG\n" + surface()), "error", "preprocessor", "here"),
}


@pytest.mark.parametrize("case", BAD)
def test_what_cannot_work_gets_one_error_at_its_place(project, case):
    text, word, identifier, phrase = BAD[case]
    project.write("a.shader", text.replace("\n", "\r\n").encode())
    error = project.error("a.shader", "-t", "glsl")
    assert (error["file"], error["line"], error["column"]) == ("a.shader", *place(text, word))
    assert phrase in error["message"] and identifier in (None, error["id"])


def test_huge_input_meets_a_limit(project):
    many = range(3000)
    texts = {
        "nested": shader(around="Category {" * 3000),
        "passes": shader(surface() + "Pass { ColorMask 0 }" * 3000),
        "tags": shader("Tags {" + "".join(f'"t{i}" = "v"' for i in many) + "}" + surface()),
        "words": shader("Cull Off " * 100000 + surface()),
        "keywords": shader(surface(pragmas="#pragma multi_compile " + " ".join(f"K{i}" for i in many))),
        "code": shader("CGINCLUDE\n" + "float x;\n" * 20000 + "ENDCG\n" + surface() * 200),
        "attributes": shader(properties="[A]" * 3000 + '_A ("", Float) = 0'),
    }
    for name, text in texts.items():
        project.write(f"{name}.shader", text)
    errors = {d["file"]: d["id"] for d in project.build(status=1)["diagnostics"]}
    assert errors == {f"{name}.shader": "limit" for name in texts}


def test_every_truncation_of_a_file_is_an_error(project):
    ends = range(BARK.index("surface surf") + 7, len(BARK) - 2, 3)
    for end in ends:
        project.write(f"{end}.shader", BARK[:end])
    failed = {d["file"] for d in project.build(status=1)["diagnostics"] if d["severity"] == "error"}
    assert failed == {f"{end}.shader" for end in ends}


def test_a_folder_skips_shaders_without_a_surface_but_a_named_one_builds(project):
    project.write("a.shader", shader())
    project.write("b.shader", shader("// #pragma surface surf Lambert\n" + hand_written(), name="Plain"))
    project.write("c.shader", "not ShaderLab at all")
    result = project.build("-t", "glsl")
    assert result["materials"] == 1 and [d["id"] for d in result["diagnostics"]] == ["skipped"] * 2
    assert names(built(project, "b.shader")[0]) == ["pass_1"]


def test_the_measuring_command_counts_and_groups(project):
    project.write("good.shader", shader())
    project.write("plain.shader", shader("// #pragma surface\n" + hand_written()))
    for name in ("x", "y"):
        project.write(f"{name}.shader", shader(surface(code=f'#include "{name}.cginc"' + SURF)))
    command = [sys.executable, ROOT / "tools/measure_unity.py", project.folder, "--matgen", MATGEN, "-j1"]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    assert lines[0].startswith("2 x check: cannot find")
    assert lines[-1] == "1 of 3 surface shaders pass (33.3%); crashes: 0, hangs: 0"
