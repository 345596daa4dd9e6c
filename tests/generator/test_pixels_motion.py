"""The motion_vectors pass, against the reprojection of each pixel's point."""

import numpy as np
import pytest

from support.gltf_files import Document, grid, transform
from support.project import Project, find_modules, find_pass
from support.studio import EYE, POSITION, SIZE, X, Y, Studio, assert_close

TIME, BEFORE = 2.0, 1.5
ALPHA = "o.Alpha = IN.worldPos.x + 0.75;"
# Each moves a vertex by 0.2 t along x, and would go wrong if anything were left from the other frame.
WINDS = {
    "hlsl": """
        static float gust = _Time.y * 0.1, calls;
        float _Gain = 1;
        void wind(inout appdata_full v) { static float t = mg_Time.y; _Gain *= 0.5; calls++; v.vertex.x += gust * calls + t * 0.2 * _Gain; }""",
    "glsl": """
        float gust = _Time.y * 0.1, calls[1] = {0.0};
        uniform float _Gain = 1.0;
        void wind(inout appdata_full v) { _Gain *= 0.5; calls[0]++; v.vertex.x += gust * calls[0] + mg_Time.y * 0.2 * _Gain; }""",
}
HAND_WRITTEN = """
    common: |
      struct V { float4 pos : SV_POSITION; float x : TEXCOORD0; };
      V outline(float4 vertex : POSITION) { V o = {UnityObjectToClipPos(0), 1}; return o; }
      V vert(float4 vertex : POSITION) { vertex.x += 0.2 * _Time.y; V o = {mul(UNITY_MATRIX_MVP, vertex), vertex.y}; return o; }
      float4 frag(V i) : SV_Target { clip(i.x); return 7; }
    passes:
      - {name: outline, vertex: outline, fragment: frag, state: {cull: front}}
      - {name: body, vertex: vert, fragment: frag, keywords: [multi_compile_fwdbase]}
    """


def swaying():
    """One joint that rises by 0.4 a second, and a morph target that slides by 0.3 a second."""
    document, (positions, triangles) = Document(), grid(1)
    primitive = document.primitive(triangles, [{"POSITION": [[1, 0, 0]] * 4}], POSITION=positions * 4, JOINTS_0=[[0] * 4] * 4, WEIGHTS_0=[[1, 0, 0, 0]] * 4)
    document.json.update(meshes=[{"primitives": [primitive]}], nodes=[{"mesh": 0, "skin": 0}, {"name": "joint"}], scenes=[{"nodes": [0, 1]}],
                         skins=[{"joints": [1], "inverseBindMatrices": document.accessor([np.eye(4)])}])
    document.animation("sway", (1, "translation", [0, 3], [[0, 0, 0], [0, 1.2, 0]]), (0, "weights", [0, 3], [0, 0.9]))
    return document


def seen_from(eye, target, fov, points):
    """The screen uv of world positions, by gluLookAt and gluPerspective."""
    back = (eye - np.array(target)) / np.linalg.norm(eye - np.array(target))
    right = np.cross([0, 1, 0], back) / np.linalg.norm(np.cross([0, 1, 0], back))
    view = (points - eye) @ np.array([right, np.cross(back, right), back]).T
    return view[..., :2] / -view[..., 2:] / np.tan(np.radians(fov / 2)) * 0.5 + 0.5


FLYING = {"camera": {"position": EYE.tolist(), "fov": 40, "height": None, "jitter": [0.25, -0.4]}, "scale": 4,
          "previous": {"camera": {"position": [1, -0.5, 6], "target": [0.2, 0, 0], "fov": 50, "jitter": [-0.3, 0.1]},
                       "position": [0.3, 0.1, -0.5], "rotation": [0, 20, 0], "scale": 5}}
SHOTS = {
    "still": {"material": "plain", "camera": {"jitter": [0.3, 0.2]}, "previous": {"camera": {"jitter": [-0.1, 0.4]}}, "scale": 2},
    "flying": {"material": "plain", **FLYING},
    "instances": {"material": "plain", "instances": [
        {"position": [x, 0, 0], "scale": [0.5, 1, 1], "previous": {"position": [x, y, 0]}} for x, y in ((-0.5, 0.2), (0.5, -0.6))]},
    "animated": {"material": "plain", "mesh": "swaying.glb"},
    "billboard": {"material": "billboard", "previous": {"position": [0, 0.5, 0], "camera": {"position": [1, 0, 5], "target": [1, 0, 0]}}},
    **{name: {"material": name, "scale": 2} for name in (*WINDS, "hand")},
}


@pytest.fixture(scope="module")
def motion(tmp_path_factory):
    studio = Studio(Project(tmp_path_factory.mktemp("motion")))
    studio.project.write("matgen.yaml", "features: [skinning, morphing]\npasses: [motion_vectors]\n")
    studio.material("plain")
    studio.material("billboard", options="vertex:follow",
                    code="void follow(inout appdata_full v) { v.vertex.xy += mul(unity_WorldToObject, float4(_WorldSpaceCameraPos, 1)).xy; }")
    for language, code in WINDS.items():
        studio.material(language, ALPHA, "vertex:wind alphatest:_Cutoff", code=code, language=language,
                        inputs="vec3 worldPos;" if language == "glsl" else "float3 worldPos;")
    studio.project.write("hand.mat.yaml", HAND_WRITTEN)
    studio.project.write("swaying.glb", swaying().binary())
    return dict(zip(SHOTS, studio.draw(*SHOTS.values(), draw=["motion_vectors"], time=TIME, previous={"time": BEFORE}, background=9)))


def test_jitter_alone_is_no_motion(motion):
    assert_close(motion["still"], 0, atol=1e-6)


def test_a_moving_object_under_a_moving_camera_equals_the_reprojection(motion):
    unjittered = POSITION - np.array([0.25, -0.4, 0]) * 2 / SIZE
    now = unjittered * 5 * np.tan(np.radians(20))
    matrix = transform([0.3, 0.1, -0.5], [0, 1, 0], np.radians(20), [5 / 4] * 3)
    expected = seen_from(EYE, [0, 0, 0], 40, now) - seen_from(np.array([1, -0.5, 6]), [0.2, 0, 0], 50, now @ matrix[:3, :3].T + matrix[:3, 3])
    assert_close(motion["flying"][..., :2], expected, rtol=0, atol=1e-4)


def test_each_instance_has_its_own_last_transform(motion):
    assert_close(motion["instances"], np.where(X < 0, -0.1, 0.3)[..., None] * [0, 1, 0])


def test_bones_and_morph_weights_are_the_last_frames(motion):
    assert_close(motion["animated"], np.array([0.3, 0.4, 0]) * (TIME - BEFORE) / 2)


def test_a_vertex_function_sees_the_last_frames_camera_and_inverse_matrix(motion):
    assert_close(motion["billboard"], 0)


@pytest.mark.parametrize("name, kept", [("hlsl", X > -0.25), ("glsl", X > -0.25), ("hand", Y > 0)])
def test_wind_moves_and_cut_outs_write_nothing(motion, name, kept):
    assert_close(motion[name], [2 * 0.2 * (TIME - BEFORE) / 2, 0, 0], where=kept)
    assert_close(motion[name], 9, where=~kept)


def test_only_a_pass_that_asks_reads_the_last_frame_and_a_flag_keeps_the_layout(project):
    project.write("matgen.yaml", "passes: [depth_only, motion_vectors]\ntargets: [spirv]\n")
    Studio(project).material("a", options="vertex:wind", code=WINDS["hlsl"])
    project.write("hand.mat.yaml", HAND_WRITTEN)
    project.build("-j1")
    project.build("-j1", "--pass", "depth_only", "-o", "depth")
    output = project.output()
    blocks = {name: set(find_modules(output.materials["a"], name)[0]["blocks"]) for name in ("depth_only", "motion_vectors")}
    assert blocks["depth_only"] == {"MatgenFrame", "MatgenMaterial", "MatgenObject"}
    assert blocks["motion_vectors"] - blocks["depth_only"] == {"MatgenPreviousFrame", "MatgenPreviousObject"}
    assert find_pass(output.materials["hand"], "motion_vectors")["keywords"] == ["INSTANCING_ON"]
    assert project.output("depth").interface["layout_hash"] == output.interface["layout_hash"]
