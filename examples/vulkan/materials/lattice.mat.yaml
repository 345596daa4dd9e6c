# Alpha-tested and two-sided, with a shadow that has the same holes.
format: 1
lighting: Lambert
keywords: [addshadow, alphatest: _Cutoff]
state: {cull: off}
properties:
  _Color: {type: color, default: [0.1, 0.3, 0.7, 1]}
  _Cutoff: {type: float, range: [0, 1], default: 0.6}
code: |
  struct Input {
      float3 worldPos;
  };

  void surf(Input IN, inout SurfaceOutput o) {
      float2 cell = abs(frac(IN.worldPos.xy * 2.0) * 2.0 - 1.0);
      o.Albedo = _Color.rgb;
      o.Alpha = max(cell.x, cell.y);
  }
