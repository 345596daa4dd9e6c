"""Reads packs through the loader, and holds a material that uses most of what a pack can say."""

import json
import subprocess

from support.project import BUILD, FEW

STONE = f"""
name: Stone
lighting: Lambert
passes: [forward_base, shadow_caster]
keywords:
{"".join(f"  - {option}{chr(10)}" for option in FEW.split() if option != "noinstancing")}
  - multi_compile: [LOW, HIGH]
  - shader_feature: [_, CRACKED, MOSSY]
  - dynamic_branch: [SMOOTH, WORN]
exclude: [HIGH and SHADOWS_SCREEN and pass == forward_base]
tags: {{Queue: Geometry+1}}
lod: 200
properties:
  _Gloss: {{type: float, default: 0.25}}
  _Tint: {{type: vec3, default: [1, 0.5, 0.25], instanced: true}}
  _Steps: {{type: int, default: -3}}
  _Weights: {{type: float, count: 2, default: [7, 8]}}
  _Cull: {{type: float, default: 1}}
  _Wet: {{type: bool, default: true, keyword: WET}}
  _MainTex: {{type: texture2d, default: grey}}
state: {{cull: _Cull, color_mask: rg, offset: [-1, -2.5], stencil: {{ref: 9, depth_fail: invert}}}}
instances:
  dry: {{values: {{_Wet: false, _Gloss: 0, _Cull: 0, _MainTex: sand, _MainTex_ST: [2, 3, 0, 0]}}}}
  old: {{keywords: [CRACKED, WORN], state: {{depth_write: false, blend: [src_alpha, one]}}}}
code: |
  struct Input {{ float2 uv_MainTex; }};
  void surf(Input IN, inout SurfaceOutput o) {{
      o.Albedo = tex2D(_MainTex, IN.uv_MainTex).rgb * _Tint * _Gloss + _Weights[1] * _Steps;
      if (WORN && !SMOOTH) o.Albedo.r = 1;
  #if defined(WET)
      o.Albedo *= 0.5;
  #endif
  #if defined(CRACKED) || defined(MOSSY) || defined(HIGH) && !defined(LOW)
      clip(o.Albedo.r - 0.1);
  #endif
  }}
"""


def plain(name, shade=0.5, extra=""):
    """A material with one variant."""
    return (
        f"name: {json.dumps(name, ensure_ascii=False)}\nlighting: Unlit\npasses: [forward_base]\n"
        f"keywords: [nofog, noinstancing]\n{extra}\n"
        "code: |\n  struct Input { float3 worldPos; };\n"
        f"  void surf(Input IN, inout SurfaceOutput o) {{ o.Albedo = IN.worldPos * {shade}; }}\n"
    )


def read_pack(path, *arguments):
    result = subprocess.run([BUILD / "tests/pack_reader", path, *arguments], capture_output=True)
    assert not result.stderr, result.stderr.decode()
    return json.loads(result.stdout)


def look_up(path, usage, *queries):
    """Each query is a material, a pass and keywords. They are recorded in the file `usage`."""
    return read_pack(path, usage, *[word for query in queries for word in query])


def stamps(folder):
    """What changes when a file is written, even with the same bytes."""
    return {p: (p.stat().st_ino, p.stat().st_mtime_ns) for p in folder.rglob("*") if p.is_file()}
