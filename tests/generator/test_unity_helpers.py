"""Unity's helpers: every one compiles, and they give the values that their formulas do."""

import json
import math
import re

import pytest

from support import gl
from support.project import FEW, ROOT, Project, find_modules
from support.shader_values import as_float4, draw, evaluate, read_picture
from support.shaderlab import STAGES, hand_written, shader

LIBRARY = "\n".join(path.read_text() for path in sorted((ROOT / "generator/shaders/unity").glob("*.hlsl")) if path.stem != "sprites")

SRGB_HALF = ((0.5 + 0.055) / 1.055) ** 2.4
ROOT_HALF = math.sqrt(0.5)
NEAR, FAR = 1, 9

# The quad is moved to z = 1 and doubled, before a camera at z = 5 whose square view it just fills.
SCENE = {
    "camera": {"position": [0, 0, 5], "fov": math.degrees(2 * math.atan(2 / 4)), "near": NEAR, "far": FAR},
    "position": [0, 0, 1],
    "scale": 2,
    "time": 2,
    "ambient": [0.1, 0.2, 0.3],
    "lights": [{"direction": [0, -1, 0], "color": [1, 0.5, 0.25]}],
    "values": {"mg_ReflectionProbe": [0.5, 0.25, 0.125, 1], "mg_ReflectionParams": [2, 0, 0, 0]},
}

CASES = {
    "float4(UnpackHeightmap(PackHeightmap(0.3)), DecodeLightmapRGBM(float4(0.5, 1, 0, 0.5), float4(8, 2, 0, 0)))": (0.3, 1, 2, 0),
    "float4(PerturbNormal(float3(0, 0, 1), float3(2, 0, 0), float3(1, 3, 0), 2, 1), 0)": (-ROOT_HALF, 0, ROOT_HALF, 0),
    "_SinTime": tuple(math.sin(2 / n) for n in (8, 4, 2, 1)),
    "_CosTime": tuple(math.cos(2 / n) for n in (8, 4, 2, 1)),
    "float4(UNITY_TWO_PI, UNITY_INV_PI, UNITY_HALF_PI, UNITY_INV_FOUR_PI)": (2 * math.pi, 1 / math.pi, math.pi / 2, 0.25 / math.pi),
    "float4(UNITY_LIGHTMODEL_AMBIENT.rgb, 0)": (0.1, 0.2, 0.3, 0),
    "mul(UNITY_MATRIX_MV, float4(1, 2, 0, 1))": (2, 4, -4, 1),
    "float4(UnityObjectToViewPos(float4(1, 2, 0, 1)), 0)": (2, 4, -4, 0),
    "mul(UNITY_MATRIX_MVP, float4(1, 2, 0, 1)) - UnityViewToClipPos(float3(2, 4, -4))": 0,
    "float4(mul((float3x3)UNITY_MATRIX_IT_MV, float3(0, 0, 1)), 0)": (0, 0, 0.5, 0),
    "mul(unity_WorldToCamera, float4(1, 2, 0, 1))": (1, 2, 5, 1),
    "mul(unity_CameraToWorld, float4(1, 2, 5, 1))": (1, 2, 0, 1),
    "unity_CameraWorldClipPlanes[4]": (0, 0, -1, 5 - NEAR),
    "unity_CameraWorldClipPlanes[5]": (0, 0, 1, FAR - 5),
    "float4(ObjSpaceViewDir(float4(1, 0, 0, 1)), 0)": (-1, 0, 2, 0),
    "float4(WorldSpaceViewDir(float4(1, 0, 0, 1)), 0)": (-2, 0, 4, 0),
    "float4(ObjSpaceLightDir(float4(1, 0, 0, 1)), 0)": (0, 0.5, 0, 0),
    "float4(UnityWorldToObjectDir(float3(3, 0, 3)), unity_WorldTransformParams.w)": (ROOT_HALF, 0, ROOT_HALF, 1),
    "float4(LinearEyeDepth(0), LinearEyeDepth(1), Linear01Depth(1), UNITY_NEAR_CLIP_VALUE)": (NEAR, FAR, 1, -1),
    "appdata_base v = (appdata_base)0; float d; COMPUTE_EYEDEPTH(d); return float4(d, COMPUTE_DEPTH_01, 0, 0);": (4, 4 / FAR, 0, 0),
    "appdata_tan v = {(float4)0, float4(0, 1, 0, -1), float3(0, 0, 1), (float4)0}; TANGENT_SPACE_ROTATION;"
    " return float4(mul(rotation, float3(1, 2, 3)), 0);": (2, 1, 3, 0),
    "float4(GammaToLinearSpace(float3(0.5, 0.02, 1)), LinearToGammaSpaceExact(%r))" % SRGB_HALF: (SRGB_HALF, 0.02 / 12.92, 1, 0.5),
    "float4(unity_ColorSpaceGrey.r, unity_ColorSpaceDouble.r, 0, 0)": (SRGB_HALF, 2**2.2, 0, 0),
    "float4(EncodeFloatRG(0.5), DecodeFloatRG(float2(0.2, 0.51)), DecodeFloatRGBA(EncodeFloatRGBA(0.3)))": (127 / 255, 0.5, 0.202, 0.3),
    "float d; float3 n; DecodeDepthNormal(EncodeDepthNormal(0.7, float3(0.6, 0, 0.8)), d, n); return float4(n, d);": (0.6, 0, 0.8, 0.7),
    "float4(DecodeHDR(UnityEncodeRGBM(float3(3, 2, 1), 8), float4(8, 1, 0, 1)), 0)": (3, 2, 1, 0),
    "float4(DecodeHDR(UNITY_SAMPLE_TEXCUBE_LOD(unity_SpecCube0, float3(0, 0, 1), 0), unity_SpecCube0_HDR), 0)": (1, 0.5, 0.25, 0),
    "Unity_GlossyEnvironmentData g = {0.5, float3(0, 1, 0)};"
    " return float4(Unity_GlossyEnvironment(UNITY_PASS_TEXCUBE(unity_SpecCube0), unity_SpecCube0_HDR, g), 0);": (1, 0.5, 0.25, 0),
    "float4(UnpackNormalDXT5nm(float4(0, 0.5, 0, 0.8)), 0)": (0.6, 0, 0.8, 0),
    "float4(BlendNormals(float3(0.6, 0, 0.8), float3(0, 0, 1)), 0)": (0.6, 0, 0.8, 0),
    "float4(ParallaxOffset(1, 0.2, float3(3, 0, 4)), 0, 0)": (0.1 * 0.6 / 1.22, 0, 0, 0),
    "float4(BoxProjectedCubemapDirection(float3(1, 1, 0), float3(1, 0, 0), float4(0, 0, 0, 1), -2, 2), 0)": (2, 1, 0, 0),
    "float4(LerpWhiteTo(float3(0, 0.5, 1), 0.5), LerpOneTo(3, 0.25))": (0.5, 0.75, 1, 1.5),
    "float4(Pow4(2), Pow5(float2(2, 3)), SmoothnessToRoughness(0.75))": (16, 32, 243, 0.0625),
    "float4(PerceptualRoughnessToSpecPower(0.5), NDFBlinnPhongNormalizedTerm(1, 2), DotClamped(1, -1), 0)": (30, 2 / math.pi, 0, 0),
    "float4(Shade4PointLights(0, float4(2, -2, 0, 0), float4(0, 0, 1, 1), float3(1, 2, 3), 1, 1, 1, 0.25, 0, float3(0, 1, 0)), 0)": (0.5, 1, 1.5, 0),
    "float4(UnityGet2DClipping(0.5, float4(0, 0, 1, 1)), UnityGet2DClipping(float2(0.5, 2), float4(0, 0, 1, 1)), 0, 0)": (1, 0, 0, 0),
    "UnityFlipSprite(float3(1, 2, 3), float2(-1, 1))": (-1, 2, 3, 1),
}


@pytest.fixture(scope="module")
def values(tmp_path_factory):
    scene = {**SCENE, "size": [len(CASES)] * 2}
    return evaluate(Project(tmp_path_factory.mktemp("helpers")), list(CASES), scene=scene)


@pytest.mark.parametrize("case", CASES)
def test_a_helper_gives_its_formulas_value(values, case):
    assert values[case] == pytest.approx(as_float4(CASES[case]), rel=1e-3, abs=1e-4)


def call_of(name, parameters):
    """Statements that call a library function with uniform arguments, and keep what it gives."""
    textures = {"Texture2D": "_Flat", "Texture3D": "_Volume", "TextureCube": "_Cube", "SamplerState": "mg_sampler", "mg_LightTexture": "_LightTexture0"}
    types = [parameter.split()[-2] for parameter in parameters.split(",") if parameter.strip()]
    locals_ = "".join(f"{t} a{i} = ({t})_Seed; " for i, t in enumerate(types) if t not in textures)
    return locals_, f"{name}({', '.join(textures.get(t, f'a{i}') for i, t in enumerate(types))})"


def test_every_function_and_variable_compiles_and_links(project):
    body = []
    for result, name, parameters in re.findall(r"^(\w+) (\w+)\(([^)]*)\)\s*\{", LIBRARY, re.M):
        locals_, call = call_of(name, parameters)
        body.append(f"{{ {locals_} {'sum += (float)' if result.startswith('float') else ''}{call}; }}")
    for name, array in re.findall(r"^static (?:const )?\w+ (\w+)(\[?)", LIBRARY, re.M):
        body.append(f"sum += (float){name}{'[1]' if array else ''};")
    body += [f"sum += (float){name};" for name in re.findall(r"^#define (UNITY_MATRIX_\w+|unity_\w+(?= (?:float4|bool4|1)))", LIBRARY, re.M)]
    assert len(body) > 150
    code = """
        float _Seed; sampler2D _Flat; sampler3D _Volume; samplerCUBE _Cube;
        struct Input { float2 uv_Flat; };
        void surf(Input IN, inout SurfaceOutput o) { float sum = 0; %s o.Albedo = sum; }
    """ % "\n".join(body)
    project.write("all.mat.yaml", json.dumps({"lighting": "Unlit", "keywords": FEW.split(), "code": code}))
    assert project.build("--pass", "forward_base", "-t", "glsl,essl,hlsl,msl")["diagnostics"] == []
    assert gl.link_all(project.output(), "glsl410") == 1


def test_every_texture_macro_compiles(project):
    kinds = {"TEX2D": "_Flat", "TEX3D": "_Volume", "TEXCUBE": "_Cube", "TEX2DARRAY": "_Layers", "SHADOWMAP": "_Shadow"}
    lines = []
    for name, parameters in re.findall(r"^#define ((?:UNITY_)?SAMPLE_\w+)\((name[^)]*)\)", LIBRARY, re.M):
        texture = next((t for kind, t in kinds.items() if re.search(kind + "(_|$)", name)), "_Cube" if "CUBE" in name else "_Shadow" if "SHADOW" in name else "_Flat")
        given = {"name": texture, "owner": texture, "level": "1", "dx": "IN.worldPos.xy", "dy": "IN.worldPos.yz"}
        lines.append(f"o.Albedo += {name}({', '.join(given.get(p, 'IN.worldPos.xyzz') for p in parameters.split(', '))});")
    assert len(lines) > 20
    code = "".join(f"UNITY_DECLARE_{kind}({texture});\n" for kind, texture in kinds.items())
    code += "struct Input { float3 worldPos; };\nvoid surf(Input IN, inout SurfaceOutput o) {\n%s\n}" % "\n".join(lines)
    project.write("all.mat.yaml", json.dumps({"lighting": "Unlit", "keywords": FEW.split(), "code": code}))
    assert project.build("--pass", "forward_base")["diagnostics"] == []
    assert gl.link_all(project.output(), "glsl410") == 1


def test_unused_helpers_are_not_in_the_source(project):
    project.write("plain.mat.yaml", f"""
        lighting: Unlit
        keywords: [{", ".join(FEW.split())}]
        code: |
          #include "UnityCG.cginc"
          struct Input {{ float3 worldPos; }};
          void surf(Input IN, inout SurfaceOutput o) {{ o.Albedo = GammaToLinearSpace(IN.worldPos); }}
    """)
    project.build("--pass", "forward_base", "--emit", "files,source")
    source = "".join(path.read_text() for path in (project.folder / "matgen-out/source").iterdir())
    offered = set(re.findall(r"^(?:static (?:const )?)?\w+ (\w+)(?:\(| =)", LIBRARY, re.M))
    assert offered & set(re.findall(r"\w+", source)) == {"GammaToLinearSpace", "GammaToLinearSpaceExact"}


LIT_BY_HAND = """
Shader "ByHand" {
    CGINCLUDE
    #include "UnityCG.cginc"
    #include "AutoLight.cginc"
    struct v2f {
        float4 pos : SV_POSITION;
        float3 normal : TEXCOORD0;
        float3 world : TEXCOORD1;
        LIGHTING_COORDS(2, 3);
        UNITY_FOG_COORDS(4)
        UNITY_VERTEX_OUTPUT_STEREO
    };
    v2f vert(appdata_base v) {
        v2f o;
        UNITY_SETUP_INSTANCE_ID(v);
        UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(o);
        o.pos = UnityObjectToClipPos(v.vertex);
        o.normal = UnityObjectToWorldNormal(v.normal);
        o.world = mul(unity_ObjectToWorld, v.vertex);
        TRANSFER_VERTEX_TO_FRAGMENT(o);
        UNITY_TRANSFER_FOG(o, o.pos);
        return o;
    }
    fixed4 frag(v2f i) : SV_Target {
    #ifdef USING_DIRECTIONAL_LIGHT
        float3 toLight = _WorldSpaceLightPos0.xyz;
        float atten = LIGHT_ATTENUATION(i);
    #else
        float3 toLight = normalize(UnityWorldSpaceLightDir(i.world));
        UNITY_LIGHT_ATTENUATION(atten, i, i.world)
    #endif
        fixed4 color = _LightColor0 * atten * DotClamped(normalize(i.normal), toLight);
        UNITY_APPLY_FOG(i.fogCoord, color);
        return color;
    }
    ENDCG
    SubShader {
        Pass {
            Tags { "LightMode" = "ForwardBase" }
            CGPROGRAM
            #pragma vertex vert
            #pragma fragment frag
            #pragma multi_compile_fwdbase
            #pragma multi_compile_fog
            ENDCG
        }
        Pass {
            Tags { "LightMode" = "ForwardAdd" }
            Blend One One
            ZWrite Off
            CGPROGRAM
            #pragma vertex vert
            #pragma fragment frag
            #pragma multi_compile_fwdadd_fullshadows
            #pragma multi_compile_fog
            ENDCG
        }
        Pass {
            Tags { "LightMode" = "ShadowCaster" }
            CGPROGRAM
            #pragma vertex cast
            #pragma fragment depth
            #pragma multi_compile_shadowcaster
            struct caster { V2F_SHADOW_CASTER; };
            caster cast(appdata_base v) { caster o; TRANSFER_SHADOW_CASTER_NORMALOFFSET(o) return o; }
            float4 depth(caster i) : SV_Target { SHADOW_CASTER_FRAGMENT(i) }
            ENDCG
        }
    }
}
"""


def test_passes_written_with_the_macros_match_the_generated_ones(project):
    lights = [
        {"direction": [1, -2, 0], "shadows": "hard", "color": [1, 0, 0]},
        {"type": "point", "position": [1, 3, 0], "intensity": 9, "shadows": "hard", "color": [0, 1, 0]},
        {"type": "spot", "position": [0, 3, -2], "direction": [0, -3, 2], "angle": 90, "intensity": 9, "shadows": "hard", "color": [0, 0, 1]},
    ]
    scene = {
        "size": 32,
        "camera": {"position": [0, 5, 5], "fov": 50},
        "lights": lights,
        "shadow_map": {"size": 128, "splits": [20]},
        "fog": {"mode": "exp", "density": 0.05, "color": [0.1, 0.1, 0.1]},
        "objects": [{"mesh": "cube", "scale": 0.6, "position": [0, 0.5, 0]}, {"mesh": "plane", "position": [0, -1, 0], "scale": 4}],
    }
    code = "struct Input { float3 worldPos; };\nvoid surf(Input IN, inout SurfaceOutput o) { o.Albedo = 1; }"
    generated, _ = draw(project, {"lighting": "Lambert", "keywords": ["fullforwardshadows"], "code": code}, scene)
    project.write("hand.shader", LIT_BY_HAND)
    project.run("preview", "hand.shader", "--scene", "scene.yaml", "-o", "hand.pfm")
    by_hand = read_picture(project.folder / "hand.pfm")
    pairs = [pair for rows in zip(generated, by_hand) for pair in zip(*rows)]
    assert sum(a != pytest.approx(b, abs=0.01) for a, b in pairs) <= 2  # a shadow's edge may round the other way
    for channel in range(3):
        shadowed = [a for a, _ in pairs if a[channel] < 0.05 and max(a) > 0.2]
        assert len(shadowed) > 5


ATTENUATION_BY_HAND = """
    float4 at = mul(unity_WorldToLight, float4(i.world, 1));
    float squared = dot(at.xyz, at.xyz), atten = 1;
#if defined(POINT)
    atten = tex2D(_LightTexture0, squared.rr).UNITY_ATTEN_CHANNEL;
#elif defined(POINT_COOKIE)
    atten = tex2D(_LightTextureB0, squared.rr).r * texCUBE(_LightTexture0, at.xyz).w;
#elif defined(SPOT)
    atten = (at.z > 0) * tex2D(_LightTexture0, at.xy / at.w + 0.5).w * UnitySpotAttenuate(at.xyz);
#elif defined(DIRECTIONAL_COOKIE)
    atten = tex2D(_LightTexture0, at.xy).w;
#endif
#if defined(SHADOWS_DEPTH)
    atten *= UnitySampleShadowmap(mul(unity_WorldToShadow[0], float4(i.world, 1)));
#elif defined(SHADOWS_CUBE)
    atten *= UnitySampleShadowmap(i.world - _LightPositionRange.xyz);
#endif
"""


def test_the_light_textures_give_the_attenuation_that_the_macro_does(project):
    cookie = {"pixels": [[[1, 1, 1, 0.2], 1], [[1, 1, 1, 0.6], [1, 1, 1, 0.4]]]}
    point = {"type": "point", "position": [1, 2, 0], "range": 5, "intensity": 4}
    lights = [
        {**point, "shadows": "hard"},
        {**point, "cookie": {"faces": [[1, 1, 1, share / 6] for share in range(1, 7)]}},
        {**point, "type": "spot", "direction": [-1, -3, 1], "angle": 80, "inner_angle": 30, "cookie": cookie, "shadows": "hard"},
        {"direction": [1, -2, 0], "cookie": cookie},
    ]
    objects = [{"mesh": "cube", "scale": 0.3, "position": [0.5, 0.5, 0]}, {"mesh": "plane", "position": [0, -1, 0], "scale": 4}]
    scene = {"preset": "empty", "size": 24, "camera": {"position": [0, 5, 5], "fov": 50}, "shadow_map": {"size": 64}, "objects": objects}
    by_hand = LIT_BY_HAND.replace("UNITY_LIGHT_ATTENUATION(atten, i, i.world)", "").replace("float atten = LIGHT_ATTENUATION(i);", "")
    texts = {"macro": LIT_BY_HAND, "hand": by_hand.replace("fixed4 color =", ATTENUATION_BY_HAND + "fixed4 color =")}
    for name, text in texts.items():
        project.write(f"{name}.shader", text)
        project.write("scene.yaml", json.dumps({**scene, "shots": [{"lights": [light], "output": f"{name}{i}.pfm"} for i, light in enumerate(lights)]}))
        project.run("preview", f"{name}.shader", "--scene", "scene.yaml")
    for i, light in enumerate(lights):
        expected, found = ([pixel[0] for row in read_picture(project.folder / f"{name}{i}.pfm") for pixel in row] for name in texts)
        assert len({round(value, 2) for value in expected}) > 10
        assert found == pytest.approx(expected, abs=1e-3), light


def test_a_light_texture_that_the_code_declares_is_its_own(project):
    code = "sampler2D _LightTexture0;\n" + STAGES.replace("0.25", "tex2D(_LightTexture0, float2(0, 0))")
    project.write("a.shader", shader(hand_written(code=code)))
    project.build("a.shader", "-t", "glsl")
    assert [texture["name"] for texture in project.output().material["textures"]] == ["_LightTexture0"]


def test_the_sprite_header_brings_its_stages(project):
    program = """Cull Off Pass { CGPROGRAM
        #pragma vertex SpriteVert
        #pragma fragment SpriteFrag
        #pragma multi_compile _ ETC1_EXTERNAL_ALPHA
        #include "UnitySprites.cginc"
        #include "UnitySprites.cginc"
        ENDCG }"""
    project.write("a.shader", shader(program, '_MainTex ("", 2D) = "white" {} _Color ("", Color) = (1, 1, 0, 0.5)'))
    values = {"_MainTex": {"pixels": [[[1, 0, 1, 1], [0, 1, 1, 0.5]]], "filter": "nearest"}, "_Flip": [-1, 1], "_AlphaTex": [0.25] * 4, "_EnableExternalAlpha": 1}
    project.write("scene.yaml", json.dumps({"preset": "empty", "mesh": "quad", "size": [2, 1], "values": values}))
    for keyword, expected in [("_", [(0, 0.25, 0), (0.5, 0, 0)]), ("ETC1_EXTERNAL_ALPHA", [(0, 0.125, 0), (0.125, 0, 0)])]:
        project.run("preview", "a.shader", "--scene", "scene.yaml", "-k", keyword, "-o", "a.pfm")
        assert read_picture(project.folder / "a.pfm") == [expected]


def test_old_keywords_for_no_lightmap_are_defined_without_one(project):
    code = """
        struct Input { float3 worldPos; };
        void surf(Input IN, inout SurfaceOutput o) {
        #ifdef LIGHTMAP_OFF
            o.Albedo.r = 1;
        #endif
        #if DIRLIGHTMAP_OFF && defined(DYNAMICLIGHTMAP_OFF)
            o.Albedo.g = 1;
        #endif
            o.Emission = o.Albedo;
        }"""
    for values, expected in [({}, (1, 1, 0)), ({"mg_Lightmap": [0, 0, 0, 1]}, (0, 1, 0))]:
        rows, _ = draw(project, {"lighting": "Lambert", "code": code}, {"size": 1, "values": values})
        assert rows == [[expected]]


def test_code_for_unitys_editor_is_never_compiled(project):
    pragmas = "#pragma shader_feature EDITOR_VISUALIZATION\n#ifdef EDITOR_VISUALIZATION\n#error for the editor\n#endif"
    project.write("a.shader", shader(hand_written(pragmas=pragmas)))
    assert project.build("a.shader", "-t", "glsl")["variants"] == 2


def test_fog_and_the_tangent_frame_can_share_their_varyings(project):
    declarations = """
        struct Packed { float4 tSpace0, tSpace1, tSpace2; };
        float4 unpacked() {
            Packed p = {float4(0, 9, 0, 0), float4(1, 9, 0, 0), float4(0, 9, 1, 0)};
            float tangentSign = -1;
            UNITY_TRANSFER_FOG_COMBINED_WITH_TSPACE(p, UnityWorldToClipPos(float3(0, 0, 2)));
            UNITY_EXTRACT_FOG_FROM_TSPACE(p);
            UNITY_RECONSTRUCT_TBN(p);
            return float4(_unity_tbn_0.y, _unity_tbn_1.y, _unity_tbn_2.y, _unity_fogCoord);
        }"""
    # The bitangent is -cross(z, y), and the camera is at z = 5.
    assert evaluate(project, ["unpacked()"], declarations, scene=SCENE)["unpacked()"] == pytest.approx((1, 0, 0, 3), abs=1e-3)


def test_a_pass_without_fog_keywords_needs_no_fog_coordinate(project):
    project.write("leftover.shader", """
        Shader "Leftover" { SubShader { Pass {
            CGPROGRAM
            #pragma vertex vert_img
            #pragma fragment frag
            fixed4 frag(v2f_img i) : COLOR { fixed4 c = i.uv.xyxy; UNITY_APPLY_FOG(i.fogCoord, c); return c; }
            ENDCG
        } } }
    """)
    assert project.build("leftover.shader")["variants"] == 1


def test_instanced_properties_take_both_forms_of_access(project):
    project.write("tinted.mat.yaml", """
        lighting: Unlit
        keywords: [nofog]
        code: |
          UNITY_INSTANCING_BUFFER_START(Props)
              UNITY_DEFINE_INSTANCED_PROP(fixed4, _Tint)
          UNITY_INSTANCING_BUFFER_END(Props)
          struct Input { float3 worldPos; UNITY_VERTEX_INPUT_INSTANCE_ID };
          void surf(Input IN, inout SurfaceOutput o) {
              o.Albedo = UNITY_ACCESS_INSTANCED_PROP(Props, _Tint) * UNITY_ACCESS_INSTANCED_PROP(_Tint).a;
          #ifdef UNITY_INSTANCING_ENABLED
              o.Albedo *= 0.375;
          #endif
          }
    """)
    project.build("--pass", "forward_base", "-t", "glsl")
    output = project.output()
    for keywords in ([], ["INSTANCING_ON"]):
        text = output.text(find_modules(output.material, "forward_base", *keywords)[1])
        assert ("_Tint_instances" in text, "0.375" in text) == (bool(keywords), bool(keywords))
