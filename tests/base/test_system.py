"""Files, locks, tools and workers on this system."""

import pytest

from support.portable import BASE_CHECKS, run
from support.project import BUILD


@pytest.mark.parametrize("name", BASE_CHECKS)
def test_base(name, tmp_path):
    run([BUILD / "tests/base_checks", name], tmp_path)
