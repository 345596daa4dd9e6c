# Burns away as `_Progress` goes from 0 to 1. Each instance can be at its own stage.
name: Dissolve
lighting: Standard
keywords: [addshadow, nolightmap]
state: {cull: off}
properties:
  _Progress: {type: float, range: [0, 1], default: 0.52, instanced: true}
  _Color: {type: color, default: [0.1, 0.11, 0.14]}
  _EmberColor: {type: color, default: [6, 1.2, 0.05], editor: {hdr: true}}
  _EmberWidth: {type: float, range: [0.01, 0.2], default: 0.07}
code: |
  #include "../include/noise.hlsl"

  struct Input {
      float3 worldPos;
      float facing : VFACE;
  };

  void surf(Input IN, inout SurfaceOutputStandard o) {
      float3 position = mul(unity_WorldToObject, float4(IN.worldPos, 1)).xyz;
      float left = fractal_noise(position * 2.2) - _Progress;
      clip(left);

      float ember = saturate(1 - left / _EmberWidth);
      o.Albedo = _Color.rgb * smoothstep(0, 2 * _EmberWidth, left);
      o.Emission = _EmberColor.rgb * (ember * ember * ember + (IN.facing < 0 ? 0.008 : 0));
      o.Normal = float3(0, 0, IN.facing);
      o.Smoothness = 0.6;
  }
