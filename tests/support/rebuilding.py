"""A small project with includes, for the tests of what starts a build."""

import time

from support.packs import read_pack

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


POST_FILES = ["post/tool.sh", "post/version.sh", "post/level.txt", "post/lib/deep/a.h", "post/lib/deep/new.h"]


def add_post_step(project):
    """The step's result holds each of POST_FILES, of which the last is yet to be made."""
    project.write("post/tool.sh", '#!/bin/sh\ncat post/*.* post/lib/deep/* > "$2"\n').chmod(0o755)
    project.write("post/version.sh", "#!/bin/sh\ncat $0\n").chmod(0o755)
    project.write("post/level.txt", "")
    project.write("post/lib/deep/a.h", "")
    step = "{command: [post/tool.sh, '{input}', '{output}', --config=post/level.txt], version: [post/version.sh], inputs: post/lib}"
    settings = (project.folder / "matgen.yaml").read_text()
    project.write("matgen.yaml", f"{settings[:-1]}, emit: pack, post: {{glsl: {step}}}}}")


def mark_post_file(project, name):
    with open(project.folder / name, "a") as file:
        file.write("# edited\n")


def marks_in_pack(project, folder):
    (module, _) = read_pack(project.folder / folder / "glsl410.pack")["materials"]["a"]["modules"]
    return bytes.fromhex(module["content"]).count(b"# edited")
