"""Generates projects of a given size, in which no two materials share a lit module."""

import random
from pathlib import Path

MODELS = {
    "Standard": ("SurfaceOutputStandard", ("Metallic", "Smoothness")),
    "StandardSpecular": ("SurfaceOutputStandardSpecular", ("Smoothness", "Occlusion")),
    "Lambert": ("SurfaceOutput", ("Alpha",)),
    "BlinnPhong": ("SurfaceOutput", ("Specular", "Gloss")),
}
# By the design of the default passes: 208 + 52 + 44 + 4 + 1.
VARIANTS_PER_MATERIAL = 309
SMALL = """\
lighting: Unlit
passes: [forward_base]
keywords: [nofog]
properties: {_Color: color, _MainTex: texture2d}
code: |
  struct Input { float2 uv_MainTex; };
  void surf(Input IN, inout SurfaceOutput o) { o.Albedo = tex2D(_MainTex, IN.uv_MainTex).rgb * _Color.rgb; }
"""


def expression(chosen: random.Random, depth: int) -> str:
    if not depth:
        return chosen.choice(["t.r", "t.g", "t.a", "_Amount", "IN.worldPos.y", "IN.uv_MainTex.x", f"{chosen.random():.4f}"])
    a, b = expression(chosen, depth - 1), expression(chosen, depth - 1)
    return chosen.choice([f"({a} * {b})", f"({a} + {b})", f"sin({a} - {b})", f"max({a}, {b})", f"lerp({a}, {b}, _Amount)"])


def material(seed: int, edit: int = 0) -> str:
    """Another `edit` gives the same material with one constant changed."""
    chosen = random.Random(seed)
    model = chosen.choice(sorted(MODELS))
    output, members = MODELS[model]
    lines = [
        "float4 t = tex2D(_MainTex, IN.uv_MainTex);",
        f"o.Albedo = t.rgb * _Color.rgb * saturate({expression(chosen, 2)}) + {seed + 1}e-6 + {edit}e-3;",
        *(f"o.{member} = saturate({expression(chosen, 2)});" for member in members),
    ]
    if chosen.random() < 0.5:
        lines.append("o.Normal = UnpackNormal(tex2D(_BumpMap, IN.uv_MainTex));")
    moves = chosen.random() < 0.3
    return f"""\
lighting: {model}
keywords: [fullforwardshadows{", addshadow, vertex: bend" if moves else ""}]
properties: {{_Color: color, _MainTex: texture2d, _BumpMap: texture2d, _Amount: float}}
code: |
  struct Input {{ float2 uv_MainTex; float3 worldPos; }};
  void bend(inout appdata_full v) {{ v.vertex.xyz += v.normal * sin(_Time.y + v.vertex.x * {seed + 2}.0) * _Amount; }}
  void surf(Input IN, inout {output} o) {{
      {" ".join(lines)}
  }}
"""


def write_project(folder: Path, variants: int) -> None:
    folder.mkdir(parents=True)
    (folder / "matgen.yaml").write_text("format: 1\n")
    for seed in range(-(-variants // VARIANTS_PER_MATERIAL)):
        (folder / f"m{seed}.mat.yaml").write_text(material(seed))


def toggles(count: int, rules: list[str]) -> str:
    """A material with one pass of `count` toggles, K0 onwards, each of which changes the code."""
    sets = "".join(f"  - shader_feature: K{i}\n" for i in range(count))
    tests = " ".join(f"if (K{i}) o.Albedo += {i + 1}e-2;" for i in range(count))
    return (
        f"passes: [meta]\nkeywords:\n{sets}exclude: {rules}\ncode: |\n  struct Input {{ float2 uv_T; }};\n"
        f"  void surf(Input IN, inout SurfaceOutputStandard o) {{ {tests} }}\n"
    )


def chained_toggles() -> str:
    """40 toggles, no two neighbours on together."""
    return toggles(40, [f"K{i} and K{i + 1}" for i in range(39)])


def hundred_survivors() -> str:
    """Of 2^30: three runs of toggles that can be on only from the left (10 x 5 x 2), and 16 that are off."""
    runs = [i for i in range(1, 13) if i != 9]
    return toggles(30, [f"K{i} and not K{i - 1}" for i in runs] + [f"K{i}" for i in range(14, 30)])
