"""`features: [skinning, morphing]` and the project's `vertex`, against meshes that numpy deformed."""

import numpy as np
import pytest

from support.bound_draw import BoundDraw, value_of
from support.gltf_files import still
from support.limb import NORMALS, POSITIONS, TRIANGLES, limb, posed_limb
from support.project import FEW, Project, find_modules, find_pass
from support.studio import X, Y, Studio, assert_close

UNITY_SURFACE = """
    Shader "unity" { SubShader {
        CGPROGRAM
        #pragma surface surf BlinnPhong %s
        struct Input { float3 worldPos; };
        void surf(Input IN, inout SurfaceOutput o) { o.Albedo = IN.worldPos * 0.2 + 0.5; o.Gloss = 1; o.Specular = 0.1; }
        ENDCG
    } Fallback "Diffuse" }"""
HAND_WRITTEN = """
    common: |
      struct v2f { float4 pos : SV_POSITION; float3 shown : TEXCOORD0; };
      v2f vert(appdata_tan v) { v2f o; o.pos = UnityObjectToClipPos(v.vertex); o.shown = v.normal + 2 * v.tangent.xyz + 4; return o; }
      fixed4 frag(v2f i) : SV_Target { return fixed4(i.shown, 1); }
    passes:
      - {name: flat, vertex: vert, fragment: frag, keywords: [%s]}
      - {name: shadow_caster, vertex: vert, fragment: frag, keywords: [multi_compile_shadowcaster]}
    """
KINDS = ["puffed", "glsl", "unity", "hand"]


@pytest.fixture(scope="module")
def posed(tmp_path_factory):
    """By material and view: the pictures of the shader's pose, of numpy's, and of the shader's with other data."""
    studio = Studio(Project(tmp_path_factory.mktemp("posed")))
    studio.project.write("matgen.yaml", "features: [skinning, morphing]\n")
    studio.material("puffed", "o.Albedo = 0.8; o.Normal = float3(0.5, 0.3, 1);", "vertex:puff addshadow",
                    code="void puff(inout appdata_full v) { v.vertex.xyz += 0.3 * v.normal + 0.1 * v.tangent.xyz; }")
    studio.material("glsl", "o.Albedo = vec3(0.7);", inputs="vec3 worldPos;", language="glsl")
    studio.project.write("unity.shader", UNITY_SURFACE % "")
    studio.project.write("hand.mat.yaml", HAND_WRITTEN % "")
    studio.project.write("limb.glb", limb().binary())
    studio.project.write("posed.gltf", posed_limb((0.2, -0.5, 0), 0.9, weights=(0.75, 0.25)).text())
    meshes = [{"mesh": "limb.glb"}, {"mesh": "posed.gltf"}, {"mesh": "limb.glb", "values": {"mg_Bones": [np.eye(4).tolist()] * 4}},
              {"mesh": "limb.glb", "values": {"mg_MorphParams": [0, 0, 0, 0]}}]
    shots = {}
    for kind in KINDS:
        for i, mesh in enumerate(meshes):
            shots[kind, "color", i] = {"material": kind, "receive_shadows": False, **mesh}
            shots[kind, "depth", i] = {"material": kind, "buffer": "depth", **mesh}
            shots[kind, "shadow", i] = {"objects": [{"material": "glsl", "cast_shadows": False}, {"material": kind, "position": [3, 0, 3], **mesh}]}
    light = {"type": "directional", "direction": [-1, 0, -1], "shadows": "hard"}
    return dict(zip(shots, studio.draw(*shots.values(), time=2.5, lights=[light])))


@pytest.mark.parametrize("view", ["color", "depth", "shadow"])
@pytest.mark.parametrize("kind", KINDS)
def test_a_mesh_that_the_shader_deforms_equals_one_deformed_beforehand(posed, kind, view):
    picture, expected, unskinned, unmorphed = (posed[kind, view, i] for i in range(4))
    np.testing.assert_allclose(picture, expected, atol=2e-3)
    for other in unskinned, unmorphed:
        assert (abs(other - expected) > 0.01).any(axis=-1).sum() > 10


def test_the_keywords_add_vertex_modules_only_and_a_material_can_opt_out(project):
    studio = Studio(project)
    studio.material("a", options=FEW + " noforwardadd")
    studio.material("rigid", options=FEW + " noforwardadd noskinning")
    project.write("unity.shader", UNITY_SURFACE % f"{FEW} noforwardadd nomorphing")
    project.write("hand.mat.yaml", HAND_WRITTEN % "noskinning")
    project.write("matgen.yaml", "targets: [spirv]\nprofiles: {actors: {features: [skinning, morphing]}}\n")
    project.build("-j1")
    project.build("-j1", "--profile", "actors")
    project.build("-j1", "--features", "skinning", "-o", "flag")
    plain, actors, flagged = (project.output(folder).materials for folder in ("matgen-out", "matgen-out/actors", "flag"))
    both = {"SKINNING_ON", "MORPHING_ON"}
    for name, added in {"a": both, "rigid": {"MORPHING_ON"}, "hand": {"MORPHING_ON"}, "unity": {"SKINNING_ON"}}.items():
        for old in plain[name]["passes"]:
            new = find_pass(actors[name], old["name"])
            assert set(new["keywords"]) == set(old["keywords"]) | added
            assert set(find_pass(flagged[name], old["name"])["keywords"]) == set(old["keywords"]) | added - {"MORPHING_ON"}
            assert len(new["variants"]) == len(old["variants"]) << len(added)
            for variant in new["variants"]:
                vertex, fragment = find_modules(actors[name], old["name"], *variant["keywords"])
                old_vertex, old_fragment = find_modules(plain[name], old["name"], *set(variant["keywords"]) - added)
                assert fragment["files"] == old_fragment["files"]
                assert (vertex["files"] == old_vertex["files"]) == added.isdisjoint(variant["keywords"])


def test_a_unity_pass_without_a_surface_gets_the_features_and_opts_out_by_a_pragma(project):
    project.write("a.shader", """
        Shader "a" { SubShader { Pass {
            CGPROGRAM
            #pragma vertex vert_img
            #pragma fragment frag
            #pragma nomorphing
            fixed4 frag() : SV_Target { return 1; }
            ENDCG
        } } }""")
    assert project.build("a.shader", "--features", "skinning,morphing,motion_vectors", "-t", "spirv", "-j1")["diagnostics"] == []
    material = project.output().material
    assert [set(each["keywords"]) for each in material["passes"]] == [{"SKINNING_ON"}, {"SKINNING_ON", "INSTANCING_ON"}]
    assert "MatgenPreviousBones" in find_modules(material, "motion_vectors", "SKINNING_ON")[0]["blocks"]


def test_each_instance_can_have_bones_of_its_own(project):
    studio = Studio(project)
    studio.material("a", "o.Emission = 1;", lighting="Unlit")
    bones = np.array([np.diag([0.25, 0.25, 1, 1])] * 4)
    bones[1, 3, 0], bones[3, 3, 0] = -0.5, 0.5  # by column
    (picture,) = studio.draw(flags=["--features", "skinning"], keywords=["SKINNING_ON"], instances=[{}, {}],
                             values={"mg_Bones": bones.tolist(), "mg_BoneParams": [1, 0, 2, 0]})
    assert_close(picture, (abs(abs(X) - 0.5) < 0.25) & (abs(Y) < 0.25))


def test_every_layout_draws_the_same_motion_from_bones_in_a_block_or_a_buffer(project):
    def values(name, kind, count=0):
        whole = {"mg_BoneParams": [1, 2, 3, 0], "mg_MorphParams": [2, 1, 0, 0]}
        return np.int32([[whole[name]]]) if name in whole else value_of(name, kind, count) * np.float32(0.1 if name == "mg_MorphWeights" else 1)

    project.write("matgen.yaml", "features: [skinning, morphing]\npasses: [motion_vectors]\nrequire: [SKINNING_ON and MORPHING_ON]\n")
    project.write("buffer.yaml", "extends: default\nbones: buffer\n")
    Studio(project).material("a", options="noinstancing")
    draw, pictures = BoundDraw(), []
    for layout, kind in ("default", "block"), ("buffer.yaml", "buffer"), ("sdl3", "buffer"), ("sokol", "block"):
        project.build("--bindings", layout, "-t", "glsl450", "-j1")
        output = project.output()
        modules = find_modules(output.material, "motion_vectors", "SKINNING_ON", "MORPHING_ON")
        buffers = {each["name"] for i in modules[0]["bindings"] if (each := output.material["bindings"][i])["kind"] == "buffer"}
        assert buffers == ({"mg_Bones", "mg_PreviousBones"} if kind == "buffer" else set())
        pictures.append(draw.picture(output, output.material, modules, "glsl450", values))
    assert len(np.unique(pictures[0][..., 0])) > 20
    for picture in pictures[1:]:
        np.testing.assert_allclose(picture, pictures[0], atol=1e-5)
    assert "glsl330" in project.build("--bindings", "buffer.yaml", "-t", "glsl330", "-j1", status=1)["diagnostics"][0]["message"]


# Positions come as two 16-bit numbers in one word. `wave` is also the name of a function in each material.
DECODERS = {
    "engine.hlsl": """
        struct Vertex { float4 vertex : POSITION; uint packed : PACKED; float4 color : COLOR; };
        float _Range;
        cbuffer MatgenObjectGlobals { float _Lift; };
        sampler2D _Tints;
        UNITY_DEFINE_INSTANCED_PROP(float, _Gain)
        float wave(uint bits) { return (bits / 65535.0 * 2 - 1) * _Range; }
        void mg_project_vertex(inout Vertex v, float2 shift) {
            v.vertex = float4(wave(v.packed & 0xFFFF) + shift.x, wave(v.packed >> 16) + shift.y + _Lift, 0, 1);
            v.color = tex2Dlod(_Tints, float4(0, 0, 0, 0)) * _Gain;
        }""",
    "engine.glsl": """
        struct Vertex { vec4 vertex; uint bits : PACKED; vec4 color; };
        uniform float _Range;
        uniform MatgenObjectGlobals { float _Lift; };
        uniform sampler2D _Tints;
        uniform UNITY_DEFINE_INSTANCED_PROP(float, _Gain)
        float wave(uint bits) { return (float(bits) / 65535.0 * 2.0 - 1.0) * _Range; }
        void mg_project_vertex(inout Vertex v, vec2 shift) {
            v.vertex = vec4(wave(v.bits & 0xFFFFu) + shift.x, wave(v.bits >> 16) + shift.y + _Lift, 0, 1);
            v.color = textureLod(_Tints, vec2(0), 0.0) * _Gain;
        }""",
}


@pytest.mark.parametrize("file, packed", [("engine.hlsl", "packed"), ("engine.glsl", "bits")])
def test_the_projects_function_decodes_vertices_before_skinning_and_the_materials_function(project, file, packed):
    studio = Studio(project)
    project.write("matgen.yaml", f"vertex: {file}\nfeatures: [skinning]\n")
    project.write(file, DECODERS[file])
    for language, vector in ("hlsl", "float4"), ("glsl", "vec4"):
        studio.material(language, "o.Emission = IN.color.rgb;", "vertex:widen addshadow", "Unlit", f"{vector} color : COLOR;", language=language,
                        code="float wave(uint k) { return float(k); }\nvoid widen(inout appdata_full v) { v.vertex.x *= wave(2u); }")
    project.write("nothing.gltf", still(TRIANGLES, POSITION=POSITIONS + 50, NORMAL=NORMALS).text())
    words = np.round((POSITIONS[:, :2] + 1) / 2 * 65535) @ [1, 65536]
    lowered = np.eye(4)
    lowered[3, 1] = -0.25
    values = {packed: words.astype(int).tolist(), "_Range": 0.125, "_Lift": 0.5, "_Tints": [1, 2, 3, 1], "mg_Bones": lowered.tolist()}
    instances = [{"values": {"shift": [-0.25, 0], "_Gain": 1}}, {"values": {"shift": [0.25, -0.5], "_Gain": 2}}]
    for picture in studio.draw("hlsl", "glsl", mesh="nothing.gltf", keywords=["SKINNING_ON"], values=values, instances=instances):
        left, right = ((abs(X - x) < 0.25) & (abs(Y - y) < 0.125) for x, y in ((-0.5, 0.25), (0.5, -0.25)))
        assert_close(picture, (left + 2 * right)[..., None] * [1, 2, 3])


def test_what_the_projects_function_declares_is_reflected_and_follows_edits(project):
    project.write("matgen.yaml", "vertex: engine.hlsl\npasses: [depth_only]\ntargets: [hlsl]\nemit: [files, header]\n")
    project.write("engine.hlsl", '#include "decode.hlsl"\n')
    project.write("decode.hlsl", DECODERS["engine.hlsl"])
    Studio(project).material("a")
    project.build("-j1")
    output = project.output()
    own = [(a["name"], a["type"], a["location"], a["semantic"], a["semantic_index"]) for a in output.interface["attributes"][14:]]
    assert own == [("packed", "uint", 14, "PACKED", 0), ("shift", "vec2", 15, "ATTRIBUTE", 1)]
    members = {block["name"]: [m["name"] for m in block["members"]] for block in output.interface["blocks"]}
    assert (members["MatgenFrameGlobals"], members["MatgenObjectGlobals"]) == (["_Range"], ["_Lift"])
    vertex, _ = find_modules(output.material, "depth_only")
    assert vertex["attributes"] == ["packed", "shift"]
    assert "mg_packed : PACKED0" in output.text(vertex, "hlsl50")
    assert "#define MATGEN_LOCATION_packed 14" in next(output.folder.glob("*.h")).read_text()

    project.write("decode.hlsl", "void mg_project_vertex(inout float4 vertex, float4x4 place : PLACE) { vertex = mul(place, vertex); }")
    project.build("-j1")
    edited = project.output()
    vertex, _ = find_modules(edited.material, "depth_only")
    fed = [b for b in (edited.material["bindings"][i] for i in vertex["bindings"]) if b["kind"] == "attribute"]
    assert [b["name"] for b in fed] == ["position", "place0", "place1", "place2", "place3"]
    assert len({b["slot"] for b in fed}) == 5 and max(b["slot"] for b in fed) < 16
    assert edited.interface["layout_hash"] != output.interface["layout_hash"]


@pytest.mark.parametrize("code, line, id", [
    ("void vert(inout appdata_full v) {}", 1, "missing-function"),
    ("\nvoid mg_project_vertex(appdata_full v) {}", 2, "signature"),
    ("void mg_project_vertex(inout appdata_full v,\nfloat3 normal : PACKED) {}", 2, "reserved-name"),
    ("void mg_project_vertex(inout appdata_full v,\nuint face : SV_PrimitiveID) {}", 2, "unsupported"),
    ("void mg_project_vertex(inout appdata_full v,\nfloat4 many[19]) {}", 2, "limit"),
    ("void mg_project_vertex(inout appdata_full v) {\n\nv.vertex.x += nothing; }", 3, "compile"),
])
def test_a_fault_in_the_projects_function_is_one_error_at_its_line(project, code, line, id):
    project.write("matgen.yaml", "vertex: engine.hlsl\npasses: [depth_only]\ntargets: [spirv]\n")
    project.write("engine.hlsl", code.encode())
    for name in "ab":
        Studio(project).material(name)
    error = project.error("-j1")
    assert (error["file"], error["line"], error["id"]) == ("engine.hlsl", line, id)
