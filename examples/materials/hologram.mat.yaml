# Light added to whatever is behind, with no lighting: a handful of variants.
name: Hologram
language: glsl
lighting: Unlit
keywords:
  - decal: add
  - nometa
  - nofog
state: {cull: off}
properties:
  _Color: {type: color, default: [0.02, 0.8, 1.5], editor: {hdr: true}}
  _Lines: {type: float, default: 10, label: Scan lines to a unit}
code: |
  struct Input {
      vec3 worldPos;
      vec3 worldNormal;
      vec3 viewDir;
  };

  void surf(Input IN, inout SurfaceOutput o) {
      float rim = pow(1.0 - min(abs(dot(IN.viewDir, IN.worldNormal)), 1.0), 3.0);
      float line = smoothstep(0.7, 1.0, sin((IN.worldPos.y * _Lines - _Time.y) * 2.0 * UNITY_PI));
      o.Albedo = _Color.rgb * (0.02 + rim + line * 0.25);
  }
