"""The rows of base/diag_table.h."""

import re
from collections import namedtuple

from support.project import ROOT

Row = namedtuple("Row", "constant id severities meaning")
SEVERITIES = {"E": "error", "W": "warning", "N": "note"}
TABLE = [
    Row(constant, name, [SEVERITIES[letter] for letter in letters], meaning)
    for constant, name, letters, meaning in re.findall(
        r'^DIAGNOSTIC\((\w+), "(.+?)", "(\w+)", "(.+)"\)$', (ROOT / "base/diag_table.h").read_text(), re.M
    )
]
