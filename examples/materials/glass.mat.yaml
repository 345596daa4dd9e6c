# Transparent: `alpha: premul` fades the body and keeps the reflections. `alpha: fade` would fade both.
name: Glass
language: glsl
lighting: StandardSpecular
keywords:
  - alpha: premul
properties:
  _Color: {type: color, default: [0.15, 0.65, 0.55, 0.04]}
  _Smoothness: {type: float, range: [0, 1], default: 0.93}
  _Flutes: {type: float, default: 22, label: Ribs around}
  _MainTex: {type: texture2d, default: white}
code: |
  struct Input {
      vec2 uv_MainTex;
      vec3 viewDir; // in tangent space, as this code writes Normal
  };

  void surf(Input IN, inout SurfaceOutputStandardSpecular o) {
      float rib = sin(IN.uv_MainTex.x * _Flutes * 2.0 * UNITY_PI) * sin(IN.uv_MainTex.y * UNITY_PI);
      o.Normal = normalize(vec3(rib * 0.16, 0.0, 1.0));

      // The eye looks through more glass near the edge.
      float edge = 1.0 - abs(dot(IN.viewDir, o.Normal));
      vec4 tint = _Color * texture(_MainTex, IN.uv_MainTex);
      o.Albedo = tint.rgb;
      o.Alpha = mix(tint.a, 0.9, edge * edge);
      o.Specular = vec3(0.1);
      o.Smoothness = _Smoothness;
  }
