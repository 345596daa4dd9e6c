"""Inputs that grow or run away: the time that includes take, and the memory that a refusal takes."""

import json
import tempfile
from pathlib import Path
from typing import Callable

from measure import Run, run

HEAD = "lighting: Unlit\npasses: [forward_base]\nsource: a.h\nkeywords:\n  - nofog\n  - noinstancing\n"
SURF = "\nstruct Input { float3 worldPos; };\nvoid surf(Input IN, inout SurfaceOutput o) { o.Albedo = 1; }\n"
MANY = 1_990_000
Files = dict[str, str]


def code(text: str, **headers: str) -> Files:
    return {"a.mat.yaml": HEAD, "a.h": text + SURF, **{f"{name}.h": body for name, body in headers.items()}}


def functions(first: int, count: int) -> str:
    return "".join(f"float f{i}(float x) {{ return x + {i}; }}\n" for i in range(first, first + count))


def headers(count: int, spelt: str, head: str = "") -> Files:
    return code("".join(f'#include "{spelt}{i}.h"\n' for i in range(count)), **{f"h{i}": head + functions(i, 1) for i in range(count)})


INCLUDES: dict[str, Callable[[int], Files]] = {
    "one guarded header": lambda n: code('#include "h.h"\n' * n, h=f"#ifndef H\n#define H\n{functions(0, n)}#endif\n"),
    "different headers": lambda n: headers(n, "h"),
    "headers with #pragma once": lambda n: headers(n, "h", "#pragma once\n"),
    "headers in another letter case": lambda n: headers(n, "H"),
}
DOUBLING = "#define A0 1 +\n" + "".join(f"#define A{i + 1} A{i} A{i}\n" for i in range(60))
KEYWORDS = "".join(f"  - multi_compile: [_, K{i}]\n" for i in range(4))
RUNAWAYS: dict[str, Callable[[], Files]] = {
    "a file of 16 million tokens": lambda: code(";" * 16_000_000),
    "large files that include each other": lambda: code('#include "h0.h"', **{f"h{i}": f'#include "h{i + 1}.h"\n' + ";" * MANY for i in range(9)}),
    "a header without a guard": lambda: code('#include "h.h"\n' * 400, h=functions(0, 600)),
    "an #include on every line": lambda: code('#include "h.h"\n' * 600_000, h="#ifndef H\n#define H\n#endif\n"),
    "code, then macros that double": lambda: code(";" * MANY + "\n" + DOUBLING + "A60"),
    "macros that double, in 16 variants": lambda: {**code("".join(f"#if K{i}\n#endif\n" for i in range(4)) + DOUBLING + "A60"), "a.mat.yaml": HEAD + KEYWORDS},
    "arguments that double": lambda: code("#define D(x) x x\n" + "D(" * 60 + ";" + ")" * 60),
    "a million arguments": lambda: code("#define F(...)\nF(" + "a," * (MANY // 2) + ")"),
    "pasting": lambda: code("#define P(x) x##x\n" + "P(a) " * (MANY // 5)),
    "definitions": lambda: code("".join(f"#define M{i}\n" for i in range(MANY // 3)) + DOUBLING + "A60"),
    "a long #if": lambda: code("#if " + "1+" * (MANY // 2) + "1\n#endif"),
    "code, then deep brackets": lambda: code("void f() {" + "f();" * (MANY // 4 - 5000) + "}\nstatic float x = " + "(" * 5000 + "1" + ")" * 5000 + ";"),
    "the largest tree, then deep brackets": lambda: code("void f() {" + "".join(f"int a{i};" for i in range(195_000)) + "}\nstatic float x = " + "(" * 5000 + "1" + ")" * 5000 + ";"),
    "YAML values": lambda: {"a.mat.yaml": HEAD + "editor: {a: [" + "1," * 7_000_000 + "]}\n"},
    "ShaderLab words": lambda: {"a.shader": 'Shader "a" { SubShader {' + "Cull Off " * 1_700_000 + "CGPROGRAM\n#pragma surface surf Lambert\nENDCG } }"},
    "a long ShaderLab program": lambda: {"a.shader": 'Shader "a" { SubShader { CGPROGRAM\n#pragma surface surf Lambert\n' + ";\n" * 8_000_000 + "ENDCG } }"},
}


def check(matgen: Path, files: Files, status: int) -> Run:
    with tempfile.TemporaryDirectory(prefix="matgen-bench-") as work:
        for name, text in files.items():
            (Path(work) / name).write_text(text)
        return run([matgen, "build", "-j1", "-t", "glsl", "--json", "-q"], Path(work), watch_memory=True, expected_status=status)


def include_growth(matgen: Path, count: int = 1000) -> dict[str, tuple[float, float]]:
    """Seconds for `count` includes, and for eight times as many."""
    return {name: (check(matgen, make(count), 0).seconds, check(matgen, make(8 * count), 0).seconds) for name, make in INCLUDES.items()}


def refusal_memory(matgen: Path) -> dict[str, float]:
    """Megabytes at the peak."""
    peaks = {}
    for name, make in RUNAWAYS.items():
        done = check(matgen, make(), 1)
        assert "limit" in {diagnostic["id"] for diagnostic in json.loads(done.output)["diagnostics"]}, name
        peaks[name] = done.megabytes
    return peaks
