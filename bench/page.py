"""Puts the results into docs/performance.md, and draws its chart."""

import re
from pathlib import Path

from rig import Row

CHART = "images/performance.svg"


def table(heading: str, rows: list[Row]) -> str:
    lines = [f"| {heading} | Measured | Result |", "|---|---|---|"]
    return "\n".join(lines + [f"| {row.case} | {row.measured} | {row.result} |" for row in rows])


def chart(title: str, bars: list[tuple[str, float]]) -> str:
    longest = max(seconds for _, seconds in bars)
    parts = [f'<text x="16" y="28" font-weight="bold">{title}</text>']
    for index, (label, seconds) in enumerate(bars):
        top, width = 46 + 32 * index, max(2.0, 420 * seconds / longest)
        parts += [
            f'<text x="184" y="{top + 16}" text-anchor="end">{label}</text>',
            f'<rect x="194" y="{top}" width="{width:.1f}" height="22" fill="{"#1a7f5a" if "matgen" in label else "#8c959f"}"/>',
            f'<text x="{202 + width:.1f}" y="{top + 16}">{seconds:.3g} s</text>',
        ]
    height = 58 + 32 * len(bars)
    head = f'<svg xmlns="http://www.w3.org/2000/svg" width="690" height="{height}" font-family="sans-serif" font-size="14" fill="#1f2328">'
    return "\n".join([head, '<rect width="100%" height="100%" rx="6" fill="#fff"/>', *parts, "</svg>\n"])


def update(docs: Path, name: str, text: str) -> None:
    """`name` is a case, whose place in the page is marked, or CHART."""
    if name == CHART:
        (docs / CHART).write_text(text)
        return
    page, start = docs / "performance.md", f"<!-- bench: {name} -->"
    updated, places = re.subn(f"{start}.*?<!-- end -->", lambda _: f"{start}\n{text}\n<!-- end -->", page.read_text(), flags=re.S)
    assert places == 1, f"{page} has no {start}"
    page.write_text(updated)
