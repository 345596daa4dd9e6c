"""The values that tests/language expects of matgen are those that fxc's bytecode draws."""

import numpy as np
import pytest

from support.hlsl_cases import CASES, DECLARATIONS
from support.shader_values import as_float4


@pytest.mark.parametrize("case", CASES)
def test_fxc_draws_the_expected_value(windows, case):
    windows.block(0, np.float32([-1.5, 0.5, np.int32(3).view(np.float32), 0, 0.1, 0.2, 0.3, 0.4]))
    drawn = windows.fill(f"cbuffer Block {{ float _A, _B; int _N; float4 _V; }};{DECLARATIONS}float4 main() : SV_Target {{ {case} }}", 1)
    assert tuple(drawn[0, 0]) == pytest.approx(as_float4(CASES[case]), rel=1e-4, abs=1e-5)
