"""MSL output against reflection. Apple's compiler is not at hand, so the layout is worked out here."""

import re

import pytest

from support import tiny
from support.project import Project

# Words of C++14 and of Metal that HLSL lets a shader use as names.
RESERVED = """alignas and auto bitand catch compl constant constexpr decltype delete device explicit fragment friend
goto kernel metal mutable new noexcept not nullptr operator or private protected public signed threadgroup thread
throw try typeid union using vertex virtual xor""".split()
SHAPES = [
    "type: vec3",
    "type: float",
    "type: float, count: 3",
    "type: vec2",
    "type: vec3, count: 2",
    "type: mat3",
    "type: int",
    "type: vec3",
    "type: vec3",
    "type: bool",
    "type: vec2, count: 2",
    "type: mat4, count: 2",
    "type: uint",
    "type: vec3, instanced: true",
    "type: float, instanced: true",
]


def material(names):
    uniforms, textures, others = names[: len(SHAPES)], names[len(SHAPES) : len(SHAPES) + 2], names[len(SHAPES) + 2 :]
    reads = [
        name + "[1]" * ("count" in shape) + "[1]" * ("mat" in shape) + ".x" * ("vec" in shape or "mat" in shape)
        for name, shape in zip(uniforms, SHAPES)
    ]
    return "\n".join(
        [
            "passes: [forward_base, forward_add, forward_single, shadow_caster]",
            "keywords: [fullforwardshadows, nofog, novertexlights, nolightmap, noambient, addshadow, 'vertex: vert']",
            "properties:",
            *(f"  {name}: {{{shape}}}" for name, shape in zip(uniforms, SHAPES)),
            f"  {textures[0]}: {{type: texture2d}}",
            f"  {textures[1]}: {{type: cubemap}}",
            "code: |",
            f"  struct Input {{ float3 worldPos; float {others[0]}; }};",
            f"  float {others[1]}(float {others[2]}) {{ return sin({others[2]}); }}",
            f"  void vert(inout appdata_full v, out Input o) {{ o = (Input)0; o.{others[0]} = v.color.r * {reads[1]}; }}",
            "  void surf(Input IN, inout SurfaceOutputStandard o) {",
            f"    float {others[3]} = IN.{others[0]};",
            f"    for (int i = 0; i < {reads[6]}; i++) {others[3]} += {others[1]}({others[3]});",
            f"    o.Albedo = ({' + '.join(reads)}) * {others[3]} * tex2D({textures[0]}, IN.worldPos.xy).rgb;",
            f"    o.Emission = texCUBE({textures[1]}, IN.worldPos).rgb;",
            "  }",
            "",
        ]
    )


@pytest.fixture(scope="module")
def shaders(tmp_path_factory):
    """Each module's target, text and reflection, with the resources by name."""
    project = Project(tmp_path_factory.mktemp("metal"))
    size = len(SHAPES) + 6
    for number, names in enumerate([RESERVED[:size], RESERVED[-size:]]):
        project.write(f"m{number}.mat.yaml", material(names))
    project.build("-t", "msl21,msl21-ios")
    output = project.output()
    found = []
    for each in output.materials.values():
        resources = {r["name"]: r for owner in (output.interface, each) for r in owner["blocks"] + owner["textures"]}
        for module in each["modules"]:
            found += [(target, output.text(module, target), module, resources) for target in module["files"]]
    return output.interface, found


def size_and_alignment(name):
    """Metal Shading Language Specification, the tables of scalar, vector, packed and matrix types."""
    packed, scalar, first, second = re.fullmatch(r"(packed_)?(float|int|uint|char)([234])?(?:x([234]))?", name).groups()
    unit, rows = 1 if scalar == "char" else 4, int(second or first or 1)
    column = unit * (4 if rows == 3 and not packed else rows)
    return column * (int(first) if second else 1), unit if packed else column


def struct_layout(text, name):
    """Each member's offset and array stride."""
    body = re.search(rf"struct {name}\n{{(.*?)}};", text, re.S)[1]
    layout, end = {}, 0
    for line in body.split(";")[:-1]:
        type_name, member, count = re.fullmatch(r"\s*(\w+) (\w+)(?:\[(\d+)\])?", line).groups()
        size, alignment = size_and_alignment(type_name)
        offset = -(-end // alignment) * alignment
        end = offset + size * int(count or 1)
        if not re.fullmatch(r"_m\d+_pad", member):
            layout[member] = (offset, size if count else None)
    return layout


def test_blocks_have_the_slots_and_offsets_that_reflection_states(shaders):
    interface, modules = shaders
    seen = set()
    for target, text, module, resources in modules:
        bound = re.findall(r"constant (\w+)& (\w+) \[\[buffer\((\d+)\)\]\]", text)
        assert sorted(name for name, _, _ in bound) == sorted(module["blocks"])
        assert len(bound) == text.count("[[buffer(")
        for name, variable, slot in bound:
            block = resources[name]
            assert {"name": variable, "slot": int(slot)} == block["targets"][target]
            assert int(slot) < interface["targets"][target]["first_vertex_buffer"]
            assert struct_layout(text, name) == {m["shader_name"]: (m["offset"], m.get("stride")) for m in block["members"]}
            seen.add(name)
    assert seen == {b["name"] for b in interface["blocks"] if "Globals" not in b["name"]}


def test_textures_and_attributes_have_the_slots_that_reflection_states(shaders):
    interface, modules = shaders
    attributes = {a["name"]: (a["shader_name"], str(a["location"])) for a in interface["attributes"]}
    assert any(len(module["textures"]) > 3 for _, _, module, _ in modules)
    for target, text, module, resources in modules:
        textures = [resources[name]["targets"][target] for name in module["textures"]]
        for kind, key in [("texture", "name"), ("sampler", "sampler_name")]:
            assert set(re.findall(rf"(\w+) \[\[{kind}\((\d+)\)\]\]", text)) == {(t[key], str(t["slot"])) for t in textures}
        assert set(re.findall(r"(\w+) \[\[attribute\((\d+)\)\]\]", text)) == {attributes[a] for a in module.get("attributes", [])}
        assert re.search(rf"^{module['stage']} \w+ {interface['targets'][target]['entry_point']}\(", text, re.M)


def test_a_texture_is_not_named_as_the_sampler_of_another(project):
    names = ["_X", "_XSmplr", "_XSmplr0", "_XSmplr0Smplr"]
    properties = "".join(f"  {name}: texture2d\n" for name in names)
    project.write("a.mat.yaml", tiny.material(f"o.Albedo = {' + '.join(f'tex2D({name}, IN.uv_MainTex)' for name in names)};", head=f"properties:\n{properties}"))
    project.build("-t", "msl,glsl")
    output = project.output()
    (fragment,) = [module for module in output.material["modules"] if module["stage"] == "fragment"]
    declared = re.findall(r"(\w+) \[\[(?:texture|sampler)\(", output.text(fragment, "msl21"))
    textures = [texture["targets"] for texture in output.material["textures"] if texture["name"] in names]
    assert len(set(declared)) == 8 and set(declared) == {texture["msl21"][key] for texture in textures for key in ("name", "sampler_name")}
    assert [texture["glsl410"]["name"] for texture in textures] == names


def test_no_reserved_word_is_a_name(shaders):
    for _, text, _, _ in shaders[1]:
        # Every use that is right; any word that is left is a name.
        rest = re.sub(r"^#.*|using namespace metal;|^(vertex|fragment) \w+ main0|\b(constant|thread) (const )?\w+[& ]", "", text, flags=re.M)
        assert not set(re.findall(r"\w+", rest)) & set(RESERVED)
