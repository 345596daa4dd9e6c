"""The text that SPIRV-Cross writes for constants."""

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
