"""A small project with includes, for the tests of what starts a build."""

import time

MATERIAL = """
    lighting: Unlit
    passes: [forward_base]
    keywords: [nofog, noinstancing]
    code: |
      #include "tint.hlsl"
      struct Input { float3 worldPos; };
      void surf(Input IN, inout SurfaceOutput o) { o.Emission = TINT; }
"""


# It lends its shadow caster to a material with `fallback: lender`.
LENDER = """
    lighting: Unlit
    passes: [shadow_caster]
    keywords: [addshadow, noinstancing]
    code: |
      struct Input { float3 worldPos; };
      void surf(Input IN, inout SurfaceOutput o) { clip(IN.worldPos.x - 0.4375); }
"""
BORROWER = MATERIAL.replace("passes: [forward_base]", "passes: [shadow_caster]\n    fallback: lender")


def tint(value):
    return f"#define TINT {value}\n"


def write_project(project, folder="."):
    """`materials/a` includes second/tint.hlsl, after a look beside itself and in first/."""
    project.write(f"{folder}/matgen.yaml", "{materials: [materials], targets: [glsl], include_dirs: [first, second]}")
    project.write(f"{folder}/materials/a.mat.yaml", MATERIAL)
    project.write(f"{folder}/first/other.hlsl", "")
    project.write(f"{folder}/second/tint.hlsl", tint(0.125))


def fragment_text(output, name="a"):
    return "".join(output.text(m) for m in output.materials[name]["modules"] if m["stage"] == "fragment")


def next_tick():
    """File times move in steps of a few milliseconds, and an edit must come after the stamp."""
    time.sleep(0.03)
