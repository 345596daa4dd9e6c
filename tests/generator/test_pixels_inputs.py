"""What a surface function is given, and what that costs."""

import re

import numpy as np
import pytest

from support import formulas
from support.formulas import reflect, unit
from support.project import FEW, find_modules
from support.studio import EYE, HEAD_ON, POSITION, UP, X, Y, Studio, assert_close

UV = np.stack([X + 1, Y + 1], axis=-1) / 2
MEMBERS = """float2 uv_MainTex; float2 uv2_Second; float2 uv3_Third; float2 uv4_Fourth; float3 worldPos; float3 worldNormal;
    float3 worldRefl; float3 viewDir; float4 screenPos; float4 color : COLOR; float facing : VFACE; float3 unfilled;"""
BUMP = unit([0.3, -0.4, 1])
WRITE_BUMP = "o.Normal = normalize(float3(0.3, -0.4, 1));"


@pytest.fixture
def studio(project):
    return Studio(project)


def in_language(language, text):
    return text if language == "hlsl" else re.sub(r" : \w+", "", re.sub(r"float(\d)", r"vec\1", text))


def show(studio, expressions, before="", language="hlsl", **scene):
    """A picture of each expression's value."""
    surf = before + "".join(f"if (_Shown == {i}) o.Emission = {text};" for i, text in enumerate(expressions))
    studio.material("a", in_language(language, surf), inputs=in_language(language, MEMBERS), language=language,
                    properties={"_Shown": "int"}, state={"cull": "off"})
    return studio.draw(*({"values": {"_Shown": i}} for i in range(len(expressions))), **scene)


def padded(pairs):
    return np.dstack([pairs, 0 * X])


@pytest.mark.parametrize("language", ["hlsl", "glsl"])
def test_each_input_member_has_its_value(studio, language):
    eye, fov = np.array([2, 1, 4]), 20
    position = formulas.seen_on_plane(eye, fov, len(X))
    view = unit(eye - position)
    expected = {
        "float3(IN.uv_MainTex, 0)": padded((position[..., :2] / 4 + 0.5) * [2, 3] + [0.25, 0.5]),
        "IN.worldPos": position,
        "IN.worldNormal": UP,
        "o.Normal": UP,
        "IN.viewDir": view,
        "IN.worldRefl": reflect(-view, UP),
        "float3(IN.screenPos.xy / IN.screenPos.w, IN.screenPos.w)": np.dstack([UV, formulas.dot(eye - position, unit(eye))]),
        "IN.color.gba": [0.2, 0.3, 0.4],
        "float3(IN.facing, 0, 0)": [1, 0, 0],
        "IN.unfilled + o.Albedo + o.Alpha + o.Gloss + o.Specular": 0,
    }
    pictures = show(studio, expected, language=language, camera={"position": eye.tolist(), "fov": fov}, scale=2,
                    vertex_color=[0.1, 0.2, 0.3, 0.4], values={"_MainTex_ST": [2, 3, 0.25, 0.5]})
    for picture, value in zip(pictures, expected.values()):
        assert_close(picture, value, atol=0.002)


def test_later_uv_sets_have_their_own_attribute_and_transform(studio):
    studio.material("a", "o.Emission = float3(IN.uv2_Second.x, IN.uv3_Third.x, IN.uv4_Fourth.x);", "vertex:mark addshadow", inputs=MEMBERS,
                    code="void mark(inout appdata_full v) { v.texcoord1 += 10; v.texcoord2 += 20; v.texcoord3 += 30; }")
    (picture,) = studio.draw(values={"_Second_ST": [2, 1, 0, 0], "_Third_ST": [1, 1, 5, 0]})
    assert_close(picture, (UV[..., :1] + [10, 20, 30]) * [2, 1, 1] + [0, 5, 0], rtol=1e-4)


def test_a_back_face_is_told_so(studio):
    facing, normal = show(studio, ["IN.facing", "IN.worldNormal"], rotation=[0, 180, 0])
    assert_close(facing, -1)
    assert_close(normal, -UP)


@pytest.mark.parametrize("language", ["hlsl", "glsl"])
@pytest.mark.parametrize(
    "placed, frame",
    [({"rotation": [0, 0, 90]}, [[0, 1, 0], [-1, 0, 0], [0, 0, 1]]), ({"scale": [-2, 3, 1]}, [[-1, 0, 0], [0, 1, 0], [0, 0, 1]])],
    ids=["turned", "mirrored"],
)
def test_writing_the_normal_moves_it_and_the_view_into_tangent_space(studio, language, placed, frame):
    frame, view = np.array(frame), unit(EYE - POSITION)
    expected = {
        "IN.viewDir": view @ frame.T,
        "WorldNormalVector(IN, o.Normal)": BUMP @ frame,
        "WorldReflectionVector(IN, o.Normal)": reflect(-view, BUMP @ frame),
    }
    for picture, value in zip(show(studio, expected, WRITE_BUMP, language, **placed), expected.values()):
        assert_close(picture, value)


def test_a_normal_that_is_written_in_a_roundabout_way_is_in_tangent_space_too(studio):
    helpers = f"""void bump(inout SurfaceOutput o) {{ {WRITE_BUMP} }}
        SurfaceOutput bumped(SurfaceOutput o) {{ bump(o); return o; }}
        #define SURFACE o"""
    ways = ["bump(o);", "o = bumped(o);", WRITE_BUMP.replace("o.", "(o).", 1), WRITE_BUMP.replace("o.", "SURFACE.", 1)]
    for index, way in enumerate([*ways, "{ SurfaceOutput o = (SurfaceOutput)0; bump(o); }"]):
        studio.material(f"m{index}", f"{way} o.Emission = IN.viewDir;", inputs=MEMBERS, code=helpers)
    *bumpy, flat = studio.draw(*(f"m{index}" for index in range(len(ways) + 1)), rotation=[0, 0, 180])
    view = unit(EYE - POSITION)
    assert_close(flat, view)
    for picture in bumpy:
        assert_close(picture, view * [-1, -1, 1])


def test_code_that_plainly_leaves_the_normal_alone_is_not_probed(studio, project):
    def compiles(body):
        studio.material("a", body, lighting="Unlit", passes=["forward_base"])
        return project.build("-t", "glsl", "--no-cache")["shaderc_calls"]

    assert [compiles("o.Albedo = 1;"), compiles("(o).Albedo = 1;")] == [2, 3]


def test_the_normals_space_is_decided_for_each_keyword(studio):
    studio.material("a", f"o.Albedo = 1; o.Emission = IN.viewDir;\n#ifdef BUMPY\n{WRITE_BUMP}\n#endif\n", "shader_feature BUMPY", inputs=MEMBERS)
    flat, bumpy = studio.draw({}, {"keywords": ["BUMPY"]}, rotation=[0, 0, 180], lights=[{"type": "directional", "direction": [1, 0, -1]}])
    view, to_light = unit(EYE - POSITION), unit([-1, 0, 1])
    assert_close(flat, view + to_light @ UP)
    assert_close(bumpy, view * [-1, -1, 1] + to_light @ (BUMP * [-1, -1, 1]))


def test_normals_stay_square_to_a_squashed_mesh(studio):
    studio.material("a", "o.Emission = IN.worldNormal;", inputs=MEMBERS)
    (picture,) = studio.draw(mesh="sphere", scale=[2, 1.5, 0.5])
    depth = 0.5 * np.sqrt(1 - (X / 2) ** 2 - (Y / 1.5) ** 2)
    assert_close(picture, unit(np.dstack([X / 2**2, Y / 1.5**2, depth / 0.5**2])), atol=0.01)


def test_normal_maps_unpack_from_rgb_and_from_alpha_and_green(studio):
    texels = ["UnpackNormal(float4(0.8, 0.5, 0.9, 1))", "UnpackNormal(float4(1, 0.5, 0, 0.8))", "UnpackScaleNormal(float4(0.65, 0.5, 0, 1), 2)"]
    for picture in show(studio, texels):
        assert_close(picture, [0.6, 0, 0.8])


def test_the_vertex_function_works_in_object_space_and_fills_members(studio):
    studio.material("a", "o.Albedo = 1; o.Emission = float3(IN.before, IN.time);", "vertex:move addshadow", inputs="float2 before; float time;", code="""
        struct Mine { float4 vertex : POSITION; float3 normal : NORMAL; };
        void move(inout Mine v, out Input o) {
            o.before = v.vertex.xy;
            o.time = _Time.y;
            v.vertex.x += 0.25;
            v.normal = float3(0, 0.6, 0.8);
        }""")
    (picture,) = studio.draw(scale=2, time=7, lights=[HEAD_ON])
    assert_close(picture, np.dstack([X / 2 - 0.25, Y / 2, 7 + 0 * X]) + 0.8)


def test_another_apis_y_direction_and_handedness_come_from_uniforms_alone(studio):
    studio.material("a", "o.Emission = float3(IN.screenPos.xy / IN.screenPos.w, 1);", inputs=MEMBERS, state={"cull": "off"})
    looking_along_z = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1, 0, 0, 0, 5, 1]
    (picture,) = studio.draw(fog={"mode": "linear", "start": 0, "end": 10, "color": 0},
                             values={"mg_ProjectionParams": [-1, 0.1, 100, 0.01], "mg_View": looking_along_z})
    assert_close(picture, np.dstack([UV[::-1], 1 + 0 * X]) / 2)


@pytest.mark.parametrize("language", ["hlsl", "glsl"])
def test_a_member_that_is_never_read_costs_no_varying(studio, language):
    members = in_language(language, MEMBERS + " float4 filled;")
    code = "void fill(inout appdata_full v, out Input o) { o.filled = v.tangent; }"
    keys = {"lighting": "Unlit", "language": language, "passes": ["forward_base"]}
    surf = "o.Albedo.xy = IN.uv_MainTex;\n#ifdef MORE\no.Emission = IN.filled.xyz + IN.screenPos.xyz;\n#endif\n"
    studio.material("lean", "o.Albedo.xy = IN.uv_MainTex;", FEW, inputs=members.split(";")[0] + ";", **keys)
    studio.material("full", surf, inputs=members, code=code, keywords=[FEW, "vertex:fill", "shader_feature MORE"], **keys)
    studio.project.build("-t", "glsl")
    output = studio.project.output()
    lean, full = (find_modules(output.materials[name], "forward_base") for name in ("lean", "full"))
    more = find_modules(output.materials["full"], "forward_base", "MORE")
    for modules, count in (lean, 1), (full, 1), (more, 3):
        assert [module["varyings"] for module in modules] == [count, count]
        assert len(re.findall(r"\bout vec\d ", output.text(modules[0]))) == count
    assert full[0]["attributes"] == ["position", "texcoord0"]
