format: 1
lighting: Standard
properties:
  _Color: {type: color, default: [1, 1, 1, 1], instanced: true}
  _Smoothness: {type: float, range: [0, 1], default: 0.55}
code: |
  struct Input {
      float3 worldPos;
  };

  void surf(Input IN, inout SurfaceOutputStandard o) {
      o.Albedo = _Color.rgb;
      o.Smoothness = _Smoothness;
  }
