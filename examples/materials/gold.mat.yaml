# Physically based metal. The mobile profile shades it with MetallicBlinnPhong, with no edit here.
name: Hammered gold
lighting: Standard
keywords: [fullforwardshadows]
properties:
  _Color: {type: color, default: [1, 0.62, 0.17], instanced: true}
  _Smoothness: {type: float, range: [0, 1], default: 0.78}
  _Dents: {type: float, default: 7, label: Dents to a unit}
  _Depth: {type: float, range: [0, 1], default: 0.45}
  _PatinaColor: {type: color, default: [0.06, 0.27, 0.21]}
  _Patina: {type: float, range: [0, 1], default: 0}
code: |
  #include "../include/noise.hlsl"

  struct Input {
      float3 worldPos;
      float3 worldNormal;
      INTERNAL_DATA
  };

  void surf(Input IN, inout SurfaceOutputStandard o) {
      float3 position = mul(unity_WorldToObject, float4(IN.worldPos, 1)).xyz;
      float patina = smoothstep(0, 0.16, _Patina - fractal_noise(position * 4));

      // A dent's normals lean towards its middle.
      float3 lean = mul((float3x3)unity_ObjectToWorld, nearest_point(position * _Dents)) * _Depth;
      o.Normal = normalize(float3(dot(lean, WorldNormalVector(IN, float3(1, 0, 0))),
                                  dot(lean, WorldNormalVector(IN, float3(0, 1, 0))), 1));

      o.Albedo = lerp(_Color.rgb, _PatinaColor.rgb, patina);
      o.Metallic = 1 - patina;
      o.Smoothness = lerp(_Smoothness, 0.15, patina);
  }
