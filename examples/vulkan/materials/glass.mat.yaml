# Blended, so it has no shadow caster and ignores SHADOWS_SCREEN.
format: 1
lighting: Standard
keywords: [alpha: premul]
properties:
  _Color: {type: color, default: [0.1, 0.6, 0.3, 0.4]}
code: |
  struct Input {
      float3 worldPos;
  };

  void surf(Input IN, inout SurfaceOutputStandard o) {
      o.Albedo = _Color.rgb;
      o.Alpha = _Color.a;
      o.Smoothness = 0.7;
  }
