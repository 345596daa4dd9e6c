"""A project that uses every engine setting at once. After each edit, a cached build is a clean one."""

import shutil

import pytest
from support.project import FEW, tree

SURFACE = f"""\
lighting: Lambert
keywords: [{FEW.replace(" ", ", ")}, multi_compile: [_, SNOW]]
properties: {{_MainTex: texture2d}}
code: |
  #include "tint.hlsl"
  struct Input {{ float2 uv_MainTex; }};
  void surf(Input i, inout SurfaceOutput o) {{
      half3 c = tex2D(_MainTex, i.uv_MainTex).rgb * tint();
      o.Albedo = SNOW ? c * c : c * 0.25;
  }}
"""
FILES = {
    "matgen.yaml": """\
materials: [m, "m/*.compute"]
targets: [essl310, spirv]
emit: [files, pack, header]
include_dirs: [first, second]
passes: [flat]
pass_files: [engine/passes.yaml]
vertex: engine/vertex.hlsl
bindings: engine/layout.yaml
features: [skinning]
late: [SNOW]
precision: half
debug: false
globals: {_Items: {type: buffer, element: {a: vec4, b: vec4}}}
blocks:
  camera: {members: {vp: mat4, eye: vec4}, supplies: {mg_ViewProjection: vp, mg_CameraPosition: eye}}
  MatgenObject: builtin
  MatgenBones: builtin
  MatgenDeformation: builtin
""",
    "engine/layout.yaml": "extends: base.yaml\nnames: {_MainTex: albedo}\n",
    "engine/base.yaml": "extends: sokol\narrays: {MatgenBones: 32}\n",
    "engine/passes.yaml": "passes:\n  flat: {default: true, source: flat.hlsl, outputs: [color], defines: [BRIGHT], state: {cull: back}}\n",
    "engine/flat.hlsl": """\
#include "gain.hlsl"
float _Gain;
Texture2D _Ramp;
SamplerState sampler_point_clamp;
void mg_fragment()
{
    mg_evaluate_surface();
    mg_target0 = float4(mg_surface.Albedo * _Gain * GAIN, BRIGHT ? 1 : 0.5) + _Ramp.Sample(sampler_point_clamp, mg_world_position.xy) + _Items[1].b;
}
""",
    "engine/vertex.hlsl": '#include "shift.hlsl"\nvoid mg_project_vertex(inout appdata_full v, float3 offset : OFFSET) { v.vertex.xyz += offset * shift(); }\n',
    "second/gain.hlsl": "#define GAIN 2\n",
    "second/shift.hlsl": "float shift() { return 3; }\n",
    "second/tint.hlsl": "half tint() { return 0.75; }\n",
    "second/step.hlsl": "uint stride() { return 5; }\n",
    "m/a.mat.yaml": SURFACE,
    "m/b.mat.yaml": SURFACE.replace("0.25", "0.5"),
    "m/c.compute": '#pragma kernel Run N=7\n#include "step.hlsl"\nRWStructuredBuffer<uint> _Out;\n[numthreads(8, 1, 1)] void Run(uint i : SV_DispatchThreadID) { _Out[i] = stride() * N; }\n',
}


def replace(name, old, new):
    def edit(project):
        text = (project.folder / name).read_text()
        assert old in text
        project.write(name, text.replace(old, new))
    return edit


def setting(old, new):
    return replace("matgen.yaml", old, new)


def lower(name):
    return lambda project: project.write(name, "# moved\n" * name.endswith(".yaml") + "// moved\n" * (not name.endswith(".yaml")) + (project.folder / name).read_text())


def rename(old, new, *users):
    def edit(project):
        (project.folder / new).parent.mkdir(exist_ok=True)
        (project.folder / old).rename(project.folder / new)
        for user in users:
            replace(user, old.split("/")[-1], new.split("/")[-1])(project)
    return edit


EDITS = {
    "one material": replace("m/a.mat.yaml", "0.25", "0.125"),
    "a layout": replace("engine/layout.yaml", "albedo", "base"),
    "what it extends": replace("engine/base.yaml", "32", "16"),
    "the vertex file": replace("engine/vertex.hlsl", "+=", "-="),
    "its attribute": replace("engine/vertex.hlsl", "OFFSET", "SHIFT"),
    "its include": replace("second/shift.hlsl", "3", "4"),
    "an include that hides that": lambda project: project.write("first/step.hlsl", "uint stride() { return 8; }\n"),
    "a pass's defines": replace("engine/passes.yaml", "[BRIGHT]", "[BRIGHT, OTHER]"),
    "a pass's state": replace("engine/passes.yaml", "back", "front"),
    "a pass's outputs": replace("engine/passes.yaml", "[color]", "[light]"),
    "a pass's uniform": replace("engine/flat.hlsl", "float _Gain", "float3 _Gain"),
    "a pass's sampler": replace("engine/flat.hlsl", "point_clamp", "linear_repeat"),
    "a pass's include": replace("second/gain.hlsl", "2", "3"),
    "a kernel's macro": replace("m/c.compute", "N=7", "N=9"),
    "a kernel's group": replace("m/c.compute", "(8,", "(4,"),
    "a kernel's include": replace("first/step.hlsl", "8", "6"),
    "a buffer's element": setting("a: vec4, b: vec4", "b: vec4, a: vec4"),
    "a block's members": setting("vp: mat4, eye: vec4", "eye: vec4, vp: mat4"),
    "a block's supplies": setting("Projection: vp", "Projection: transpose(vp)"),
    "a block's rate": setting("{members", "{rate: pass, members"),
    "late": setting("late: [SNOW]", "late: none"),
    "late again": setting("late: none", "late: all"),
    "precision": setting("half", "full"),
    "features": setting("[skinning]", "[skinning, morphing]"),
    "debug": setting("debug: false", "debug: true"),
    **{f"the lines of {name}": lower(name) for name in ("m/a.mat.yaml", "m/c.compute", "engine/flat.hlsl", "engine/vertex.hlsl", "second/shift.hlsl", "second/tint.hlsl", "matgen.yaml")},
    "a comment": replace("second/tint.hlsl", "moved", "other"),
    "a material's folder": rename("m/a.mat.yaml", "m/sub/a.mat.yaml"),
    "an include's folder": rename("second/tint.hlsl", "first/tint.hlsl"),
    "the folder of the vertex file's include": rename("second/shift.hlsl", "engine/shift.hlsl"),
    "the vertex file's name": rename("engine/vertex.hlsl", "engine/decode.hlsl", "matgen.yaml"),
    "the name of a pass's source": rename("engine/flat.hlsl", "engine/plain.hlsl", "engine/passes.yaml"),
    "the layout's name": rename("engine/layout.yaml", "engine/other.yaml", "matgen.yaml"),
    "no debug": setting("debug: true", "debug: false"),
    "no kernels": setting(', "m/*.compute"', ""),
}


@pytest.mark.unsanitized
def test_every_edit_reaches_the_output_as_in_a_clean_build(project):
    for name, text in FILES.items():
        project.write(name, text)
    assert project.build("--depfile", ".make/inputs.d")["diagnostics"] == []
    assert set(FILES) <= set((project.folder / ".make/inputs.d").read_text().split())
    last = tree(project.folder / "matgen-out")
    for name, edit in EDITS.items():
        edit(project)
        project.build("m/b.mat.yaml", "-j1")
        project.build("-j1")
        project.build("--no-cache", "-o", ".clean", "-j1")
        clean = tree(project.folder / ".clean")
        shutil.rmtree(project.folder / ".clean")
        assert clean != last, name
        assert tree(project.folder / "matgen-out") == clean, name
        last = clean
