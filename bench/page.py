"""Puts the results into docs/performance.md, and draws its chart."""

import re
from dataclasses import dataclass
from pathlib import Path

START, END = "<!-- make bench writes from here -->", "<!-- to here -->"


@dataclass
class Row:
    case: str
    measured: str
    result: str


def table(rows: list[Row]) -> str:
    lines = ["| Case | Measured | Result |", "|---|---|---|"]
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


def update(page: Path, text: str) -> None:
    page.write_text(re.sub(f"{START}.*{END}", lambda _: f"{START}\n{text}\n{END}", page.read_text(), flags=re.S))
