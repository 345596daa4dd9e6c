"""The checks of tests/portable/base_checks.c."""

import re
import subprocess

from support.project import ROOT

BASE_CHECKS = re.findall(r"^    NAMED\((\w+)\),", (ROOT / "tests/portable/base_checks.c").read_text(), re.M)
assert BASE_CHECKS


def run(command, folder):
    """What it printed, with Unix's line ends."""
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=300)
    assert result.returncode == 0, result.stderr
    return result.stdout
