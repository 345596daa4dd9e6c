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


def tint(value):
    return f"#define TINT {value}\n"


def write_project(project, folder="."):
    """`materials/a` includes second/tint.hlsl, after a look beside itself and in first/."""
    project.write(f"{folder}/matgen.yaml", "{materials: [materials], targets: [glsl], include_dirs: [first, second]}")
    project.write(f"{folder}/materials/a.mat.yaml", MATERIAL)
    project.write(f"{folder}/first/other.hlsl", "")
    project.write(f"{folder}/second/tint.hlsl", tint(0.125))


def fragment_text(output, name="a"):
    (module,) = [m for m in output.materials[name]["modules"] if m["stage"] == "fragment"]
    return output.text(module)


def next_tick():
    """File times move in steps of a few milliseconds, and an edit must come after the stamp."""
    time.sleep(0.03)
