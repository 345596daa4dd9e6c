"""HLSL has Direct3D's meaning. tests/windows/test_fxc_values.py holds the expected values against fxc."""

import pytest

from support import hlsl_cases
from support.hlsl_cases import DECLARATIONS, PROPERTIES
from support.project import Project
from support.shader_values import as_float4, evaluate

CASES = hlsl_cases.CASES | hlsl_cases.BEYOND_FXC


@pytest.fixture(scope="module")
def values(tmp_path_factory):
    return evaluate(Project(tmp_path_factory.mktemp("hlsl")), list(CASES), DECLARATIONS, PROPERTIES)


@pytest.mark.parametrize("case", CASES)
def test_gives_direct3ds_value(values, case):
    assert values[case] == pytest.approx(as_float4(CASES[case]), rel=1e-4, abs=1e-5)
