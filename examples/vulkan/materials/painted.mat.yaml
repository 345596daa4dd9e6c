format: 1
lighting: Standard
keywords:
  - shader_feature: RIBBED
properties:
  _Color: {type: color, default: [0.7, 0.7, 0.7, 1]}
  _MainTex: {type: texture2d, default: white}
  _Smoothness: {type: float, range: [0, 1], default: 0.3}
code: |
  struct Input {
      float2 uv_MainTex;
  };

  void surf(Input IN, inout SurfaceOutputStandard o) {
      o.Albedo = tex2D(_MainTex, IN.uv_MainTex).rgb * _Color.rgb;
      o.Smoothness = _Smoothness;
  #ifdef RIBBED
      o.Normal = normalize(float3(0.4 * sin(IN.uv_MainTex.x * 100.0), 0, 1));
  #endif
  }
