format: 1
lighting: Lambert
properties:
  _MainTex: {type: texture2d, default: white}
code: |
  struct Input {
      float2 uv_MainTex;
  };

  void surf(Input IN, inout SurfaceOutput o) {
      o.Albedo = tex2D(_MainTex, IN.uv_MainTex).rgb;
  }
