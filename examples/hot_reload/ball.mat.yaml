lighting: BlinnPhong
keywords:
  - shader_feature: STRIPED
properties:
  _Color: {type: color, default: [0.9, 0.25, 0.1, 1]}
  _SpecColor: {type: color, default: [0.5, 0.5, 0.5, 1]}
code: |
  #include "stripes.hlsl"

  struct Input { float3 worldPos; };

  void surf(Input IN, inout SurfaceOutput o) {
      o.Albedo = _Color.rgb;
      if (STRIPED)
          o.Albedo = lerp(o.Albedo, 0.9, stripes(IN.worldPos.y));
      o.Specular = 0.4;
      o.Gloss = 1;
  }
