# A lit decal: draw it on a copy of the surface below. The offset wins the depth test against that surface.
name: Hazard decal
language: glsl
lighting: Lambert
keywords:
  - decal: blend
  - nometa
state: {offset: [-1, -1]}
tags: {Queue: Geometry+1}
properties:
  _Color: {type: color, default: [0.95, 0.6, 0.01]}
  _Stripes: {type: float, default: 12}
  _Wear: {type: float, range: [0, 1], default: 0.33}
  _MainTex: {type: texture2d, default: white}
code: |
  #include "../include/noise.glsl"

  struct Input {
      vec2 uv_MainTex;
  };

  void surf(Input IN, inout SurfaceOutput o) {
      vec2 uv = IN.uv_MainTex;
      float stripe = smoothstep(-0.08, 0.08, sin((uv.x + uv.y * 0.5) * _Stripes * 2.0 * UNITY_PI));
      float band = 1.0 - smoothstep(0.2, 0.205, abs(uv.y - 0.5));
      float paint = smoothstep(0.0, 0.04, fractal_noise(uv * vec2(40.0, 24.0)) - _Wear);
      vec4 texel = texture(_MainTex, uv);
      o.Albedo = mix(vec3(0.015), _Color.rgb, stripe) * texel.rgb;
      o.Alpha = band * paint * texel.a * _Color.a;
  }
