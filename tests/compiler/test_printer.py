"""The text that SPIRV-Cross writes for constants and blocks."""

import json
import re

import numpy
import pytest
from support.project import find_modules
from support.tiny import material

# 7.038531e-26 is the float whose shortest digits give its neighbour when read as a double first.
CONSTANTS = [0.1, 1 / 3, -2.5, 1e-5, 123456.789, 16777216.0, 1e10, 3.4028234e38, 1.17549435e-38, 7.038530691851209e-26]
FLOAT = r"(?<![\w.])-?\d+(?:\.\d+(?:e[-+]?\d+)?|e[-+]?\d+)"


@pytest.mark.parametrize("target", ["glsl410", "essl300", "hlsl50", "msl21"])
def test_a_float_is_printed_with_the_fewest_digits_that_keep_its_value(project, target):
    lines = [f"o.Albedo.r = atan2(o.Albedo.r + IN.uv_MainTex.x, {value!r});" for value in CONSTANTS]
    project.write("a.mat.yaml", material("\n".join(lines)))
    project.build("-j1", "-t", target)
    output = project.output()
    text = output.text(find_modules(output.material, "forward_base")[1], target)
    printed = {numpy.float32(float(literal)): literal for literal in re.findall(FLOAT, text)}
    for value in map(numpy.float32, CONSTANTS):
        assert value in printed, text
    for value in map(numpy.float32, CONSTANTS[:-1]):
        assert float(printed[value]) == float(str(value)), text


@pytest.mark.parametrize("target, word", [("glsl410", "uniform"), ("essl300", "uniform"), ("hlsl50", "cbuffer"), ("msl21", "struct")])
def test_a_block_is_declared_whole_whichever_members_are_read(project, target, word):
    members = {f"_G{i}": kind for i, kind in enumerate(["vec4", "mat4", "vec3", "float", "vec4", "vec3", "vec4", "vec2", "mat4", "vec4", "vec4"])}
    read = ["_G0.x", "_G2.z + _G3", "_G5.y", "_G7.y + _G10.w", " + ".join(f"_G{i}[0][0]" if kind == "mat4" else f"_G{i}.x" for i, kind in enumerate(members.values()))]
    project.write("matgen.yaml", json.dumps({"globals": members}))
    for index, expression in enumerate(read):
        project.write(f"m{index}.mat.yaml", material(f"o.Albedo = {expression};"))
    project.build("-j1", "-t", target)
    output = project.output()
    (block,) = [each["name"] for each in output.interface["blocks"] if "_G0" in [member["name"] for member in each["members"]]]
    texts = [output.text(find_modules(output.materials[f"m{index}"], "forward_base")[1], target) for index in range(len(read))]
    declarations = [re.search(rf"{word} {block}\b[^}}]*}}", text)[0] for text in texts]
    assert set(declarations) == {declarations[-1]}  # the last reads them all, so nothing was left out of it
    assert re.findall(r"_G\d+", declarations[-1]) == list(members)
    for text, declaration, expression in zip(texts, declarations, read):
        assert set(re.findall(r"_G\d+", text.replace(declaration, ""))) == set(re.findall(r"_G\d+", expression))
