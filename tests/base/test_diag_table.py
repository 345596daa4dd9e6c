"""The table of diagnostics agrees with the manual, and with the code that reports them."""

import re

from support.diagnostics import TABLE
from support.project import ROOT

REPORTERS = {"diag_warning": "warning", "diag_note": "note", "diag_error": "error", "diag_fail": "error", "reader_error": "error"}


def test_the_manual_lists_the_table():
    rows = re.findall(r"^\| `(.+?)` \| (.+?) \| (.+) \|$", (ROOT / "docs/diagnostics.md").read_text(), re.M)
    assert rows == [(row.id, ", ".join(row.severities), row.meaning) for row in TABLE]


def test_each_report_has_a_severity_that_its_row_allows():
    allowed = {row.constant: row.severities for row in TABLE}
    code = "".join(path.read_text() for path in ROOT.glob("*/**/*.c") if path.relative_to(ROOT).parts[0] != "build")
    calls = re.findall(rf"\b({'|'.join(REPORTERS)})\([^;]*?\b(ID_[A-Z_]+)", code)
    assert len(calls) > 200
    assert [(call, constant) for call, constant in calls if REPORTERS[call] not in allowed[constant]] == []
