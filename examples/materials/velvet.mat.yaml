# A custom model in the form that takes indirect light too, with an output struct of its own.
name: Velvet
lighting: Velvet
keywords: [nodynlightmap, nodirlightmap]
properties:
  _Color: {type: color, default: [0.16, 0.003, 0.03]}
  _SheenColor: {type: color, default: [1, 0.22, 0.3]}
code: |
  #include "../include/noise.hlsl"

  struct Input {
      float3 worldPos;
  };

  struct Cloth {
      half3 Albedo;
      half3 Normal;
      half3 Emission;
      half3 Sheen;
      half Alpha;
  };

  half4 LightingVelvet(Cloth s, half3 viewDir, UnityGI gi) {
      half wrapped = saturate(dot(s.Normal, gi.light.dir) * 0.8 + 0.2);
      half grazing = pow(1 - saturate(dot(s.Normal, viewDir)), 2.5);
      return half4((s.Albedo + s.Sheen * grazing) * (gi.light.color * wrapped + gi.indirect.diffuse), s.Alpha);
  }

  void LightingVelvet_GI(Cloth s, UnityGIInput data, inout UnityGI gi) {
      gi = UnityGlobalIllumination(data, 1, s.Normal);
  }

  void surf(Input IN, inout Cloth o) {
      half pile = fractal_noise(mul(unity_WorldToObject, float4(IN.worldPos, 1)).xyz * 6);
      o.Albedo = _Color.rgb * (0.6 + 0.8 * pile);
      o.Sheen = _SheenColor.rgb * (0.3 + 1.4 * pile);
  }
