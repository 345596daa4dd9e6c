format: 1
lighting: Standard
keywords: [fullforwardshadows]
properties:
  _Color: {type: color, default: [0.8, 0.25, 0.1, 1]}
  _MainTex: {type: texture2d, default: white}
  _Smoothness: {type: float, range: [0, 1], default: 0.6}
  _Metallic: {type: float, range: [0, 1], default: 0}
code: |
  struct Input {
      float2 uv_MainTex;
  };

  void surf(Input IN, inout SurfaceOutputStandard o) {
      o.Albedo = tex2D(_MainTex, IN.uv_MainTex).rgb * _Color.rgb;
      o.Metallic = _Metallic;
      o.Smoothness = _Smoothness;
  }
