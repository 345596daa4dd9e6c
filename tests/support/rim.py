"""A Unity shader of one lit variant, written with halves, functions and a loop."""

import subprocess

from support.project import FEW

SHADER = f"""Shader "Rim" {{
  Properties {{
    _MainTex ("Texture", 2D) = "white" {{}}
    _BumpMap ("Normals", 2D) = "bump" {{}}
    _Color ("Tint", Color) = (0.9, 0.7, 0.5, 1)
    _RimColor ("Rim", Color) = (0.3, 0.5, 0.9, 0)
    _RimPower ("Power", Float) = 2.5
    _Turns ("Turns", Float) = 3
  }}
  SubShader {{
    CGPROGRAM
    #pragma surface surf Standard vertex:vert noshadow noforwardadd {FEW}
    struct Input {{ half2 uv_MainTex; float3 viewDir; fixed4 tint; float3 worldPos; }};
    sampler2D _MainTex, _BumpMap;
    fixed4 _Color, _RimColor;
    half _RimPower, _Turns;
    void vert(inout appdata_full v, out Input o) {{
      UNITY_INITIALIZE_OUTPUT(Input, o);
      half sway = sin(_RimPower) * 0.1;
      v.vertex.x += sway * v.vertex.y;
      o.tint = (fixed4)v.color * _Color;
    }}
    min16float rimLight(half3 view, half3 normal) {{
      half facing = saturate(dot(normalize(view), normal));
      if (facing > 1.5) return 0;
      return pow(1.0 - facing, _RimPower);
    }}
    void surf(Input IN, inout SurfaceOutputStandard o) {{
      fixed4 textureColor = tex2D(_MainTex, IN.uv_MainTex * 2) * IN.tint * 0.3f;
      for (int turn = 0; turn < _Turns; turn++)
        textureColor.rgb += tex2D(_MainTex, IN.uv_MainTex * turn).rgb * _Color.rgb * 0.1;
      half3x3 swap = half3x3(_Color.rgb, _RimColor.rgb, _Color.bgr);
      o.Albedo = mul(swap, textureColor.rgb);
      o.Normal = UnpackNormal(tex2D(_BumpMap, IN.uv_MainTex));
      o.Emission = _RimColor.rgb * rimLight(IN.viewDir, o.Normal);
      o.Smoothness = 0.6;
    }}
    ENDCG
  }}
}}
"""
SCENE = {"mesh": "sphere", "camera": {"position": [0, 0, 5], "fov": 25}, "lights": [{"type": "directional", "direction": [-1, -1, -2]}]}


def build(project, folder, targets, *flags):
    """Gives the output, and the modules of its one variant by stage."""
    project.write("rim.shader", SHADER)
    project.build("rim.shader", "--pass", "forward_base", "-t", targets, "-j1", "-o", folder, *flags)
    output = project.output(folder)
    return output, {module["stage"]: module for module in output.material["modules"]}


def validate(binary):
    result = subprocess.run(["spirv-val", "--target-env", "vulkan1.0", "-"], input=binary, capture_output=True)
    assert result.returncode == 0, result.stderr.decode()


def disassemble(binary):
    return subprocess.run(["spirv-dis", "-"], input=binary, capture_output=True, check=True).stdout.decode(errors="replace")


def binary(output, module):
    return (output.folder / module["files"]["spirv"]).read_bytes()
